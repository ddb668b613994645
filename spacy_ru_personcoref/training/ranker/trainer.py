"""Trains the ranker inside spaCy's training loop, with the settings of the config's `[training]` block."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...coref.ranker.adapter import Adapter
from ...coref.ranker.ranker import Ranker
from ...coref.ranker.transformer import Transformer
from ...data import Arrays
from ...errors import PersonCorefError
from ...pipeline.gold import NO_CHAINS_MESSAGE, get_cluster_groups
from .examples import Window
from .export import export_network
from .network import Network
from .optimization import INFERENCE_DROPOUT, NetworkConfig, OptimizerSettings, TrainingState, create_network
from .tuned_encoder import TunedEncoder, add_encoder_states
from .weights import add_pointers, load_network, remove_context_input
from .windows import build_subword_windows, build_windows

_MAX_SAMPLE_DOCS = 100  # for the mean and standard deviation of the pretrained encoder's states


class Trainer:
    """The training backend of the `person_coref` component.

    fine_tune: Start from the component's current weights.
    config: The architecture of a network that is trained from scratch, and the weight of the auxiliary tasks.
    checkpoint_path: A file that is written at each evaluation, and from which an interrupted run resumes.
    start_path: A saved pipeline whose network provides the initial weights, without its pretrained encoder.
    teacher_path: A saved pipeline whose network is distilled.
    """

    def __init__(
        self,
        fine_tune: bool,
        config: NetworkConfig,
        checkpoint_path: str | None,
        start_path: str | None,
        teacher_path: str | None,
    ) -> None:
        self._fine_tune, self._config = fine_tune, config
        self._start_path, self._teacher_path = start_path, teacher_path
        self._checkpoint_path = Path(checkpoint_path) if checkpoint_path else None
        self._window_cache: WeakKeyDictionary[Doc, list[Window]] = WeakKeyDictionary()
        self._token_count = self._step_count = 0
        self._is_exported = False

    def initialize(self, component: Any, nlp: Language, docs: Iterable[Doc]) -> None:
        """Create the network and its optimizer. `docs` is the whole training corpus."""
        if not isinstance(component.resolver, Ranker):
            raise PersonCorefError(
                "This resolver has no network to train. Set `resolver` to ranker, ranker_open or transformer."
            )
        self._component, settings = component, nlp.config.interpolate()["training"]
        sample_docs: list[Doc] = []
        tokens_per_epoch = 0
        for doc in docs:
            tokens_per_epoch += len(doc)
            if len(sample_docs) < _MAX_SAMPLE_DOCS and get_cluster_groups(doc):
                sample_docs.append(doc)
        if not sample_docs:
            raise PersonCorefError(NO_CHAINS_MESSAGE)
        self._max_tokens, self._max_steps = tokens_per_epoch * settings["max_epochs"], settings["max_steps"]
        teacher = _load_component(self._teacher_path) if self._teacher_path else None
        self._encoder = (teacher or component).resolver.encoder
        # A frozen encoder keeps the updates that its network was trained with.
        adapter_source = teacher or (component if self._fine_tune else None)
        self._adapter = Adapter(_get_model_arrays(adapter_source) if adapter_source else {})
        self._tuned_encoder = self._create_tuned_encoder() if self._config.tuned_layer_count else None
        network = self._create_initial_network(sample_docs, settings["dropout"])
        teacher_network = _load_component_network(teacher, INFERENCE_DROPOUT) if teacher else None
        self._state = TrainingState(network, self._config, settings["seed"] or 0, teacher_network, self._tuned_encoder)
        if self._checkpoint_path and self._checkpoint_path.exists():
            self._state.load_checkpoint(self._checkpoint_path)

    def _create_tuned_encoder(self) -> TunedEncoder:
        if not isinstance(self._encoder, Transformer) or self._fine_tune or self._start_path or self._teacher_path:
            raise PersonCorefError(
                f"`tuned_layers` is {self._config.tuned_layer_count}, which is only for training the resolver "
                '"transformer" from scratch. Set it to 0, or remove `fine_tune`, `start` and `teacher`.'
            )
        return TunedEncoder(self._encoder.copy_model(), self._config.tuned_layer_count, self._encoder.cache)

    def _create_initial_network(self, sample_docs: list[Doc], dropout: float) -> Network:
        if self._fine_tune:
            network = _load_component_network(self._component, dropout)
            return add_pointers(network, dropout) if self._config.has_pointers else network
        if self._start_path:
            return remove_context_input(_load_component_network(_load_component(self._start_path), dropout), dropout)
        encoder = self._component.resolver.encoder
        windows = [window for doc in sample_docs for window in self._build_windows(doc, encoder)]
        if self._tuned_encoder:
            windows = [add_encoder_states(window, self._tuned_encoder) for window in windows]
        return create_network(windows, self._config, dropout)

    def _build_windows(self, doc: Doc, encoder: Any) -> Iterator[Window]:
        passage = self._component.make_training_passage(doc)
        if self._tuned_encoder:
            return build_subword_windows(passage, encoder)
        return build_windows(passage, encoder, self._adapter)

    def _get_windows(self, doc: Doc) -> list[Window]:
        if doc not in self._window_cache:
            windows = self._build_windows(doc, self._encoder)
            distiller = self._state.distiller
            self._window_cache[doc] = list(map(distiller.add_teacher_states, windows) if distiller else windows)
        return self._window_cache[doc]

    def _compute_progress(self) -> float:
        """Return the completed fraction of the run, by whichever of max_epochs and max_steps is reached first.

        Without either limit, the value stays below 0.5, where the learning rate does not decay.
        """
        counts_and_limits = (self._token_count, self._max_tokens), (self._step_count + 1, self._max_steps)
        fractions = [count / limit for count, limit in counts_and_limits if limit > 0]
        return max(fractions, default=0.5 * self._token_count / (self._token_count + 1e5))

    def update(self, docs: list[Doc]) -> float:
        """Accumulate the gradients of the gold `docs`, and return their loss."""
        self._token_count += sum(map(len, docs))
        if self._compute_progress() <= self._state.progress:  # the checkpoint already includes this batch
            return 0.0
        return self._state.accumulate_gradients([window for doc in docs for window in self._get_windows(doc)])

    def finish_update(self, optimizer: Any) -> None:
        """Apply the accumulated gradients, with the hyperparameters of the thinc `optimizer`."""
        progress = self._compute_progress()
        if progress > self._state.progress:
            betas = optimizer.b1, optimizer.b2
            settings = OptimizerSettings(optimizer.learn_rate, optimizer.L2, betas, optimizer.grad_clip)
            self._state.apply_gradients(settings, progress)
            self._is_exported = False
        self._step_count += 1

    def export_weights(self) -> None:
        """Export the averaged weights to the component, for evaluation or saving, and write the checkpoint."""
        if not self._is_exported:
            network = self._state.build_averaged_network()
            arrays = export_network(network)
            if network.dimensions.context_size:
                arrays |= (self._state.build_averaged_adapter() or self._adapter).arrays
            self._component.models.fitted[self._component.resolver.model] = arrays
            self._is_exported = True
            if self._checkpoint_path:
                self._state.save_checkpoint(self._checkpoint_path)


def _load_component(pipeline_path: str) -> Any:
    return spacy.load(pipeline_path).get_pipe("person_coref")


def _get_model_arrays(component: Any) -> Arrays:
    return component.models[component.resolver.model]


def _load_component_network(component: Any, dropout: float) -> Network:
    return load_network(_get_model_arrays(component), dropout)
