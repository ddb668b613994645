"""The base class of the two components: spaCy's pipe interface and serialization."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config

from ..batching import batch_by_size
from ..data import check_format, pack_arrays, unpack_arrays
from ..errors import PersonCorefError
from ..linking.resolver import Models
from ..types import Annotations
from .analysis_cache import get_analyzed_text
from .extensions import clear_assigned_chains, register_extensions
from .native_annotations import set_person_entities
from .storage.doc_storage import write_annotations
from .tokenizer_guard import guard_tokenizer

PIPELINE_FORMAT = 1
STATE_FILE = "state.msgpack"
# Larger batches are no faster, and only hold more in memory.
_BATCH_DOCS, _BATCH_TOKENS = 64, 10_000


def unescape_dollars(value: Any) -> Any:
    """Return a config value with each `$$` in its strings replaced by `$`."""
    if isinstance(value, dict):
        return {name: unescape_dollars(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(unescape_dollars, value))
    return value.replace("$$", "$") if isinstance(value, str) else value


class Component(Pipe):
    """A pipe that predicts `Annotations`, stores them on the Doc, and saves its fitted weights."""

    def __init__(self, nlp: Language, name: str, scorer: Callable | None, *, set_ents: bool) -> None:
        self.nlp, self.name, self.scorer, self.set_ents = nlp, name, scorer, set_ents
        self.models = Models()
        register_extensions()
        guard_tokenizer(nlp)

    def __reduce__(self) -> tuple[Any, ...]:
        """Replaces `Pipe.__reduce__`, so that a spawned worker also registers the extensions."""
        return type(self).__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        """Annotate one document.

        doc (Doc): The document to process.
        RETURNS (Doc): The same document.
        """
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = _BATCH_DOCS) -> Iterator[Doc]:
        """Annotate a stream of documents. One that fails goes to the error handler alone, without its batch.

        stream (Iterable[Doc]): The documents to process.
        batch_size (int): The maximum number of documents in a batch.
        YIELDS (Doc): The documents, in order.
        """
        for docs in batch_by_size(stream, min(batch_size, _BATCH_DOCS), _BATCH_TOKENS, len):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception:
                yield from super().pipe(docs)
            else:
                yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Annotations]:
        """Compute the annotations without modifying the documents.

        docs (Sequence[Doc]): The documents. No result depends on the other documents.
        RETURNS (list): The annotations of each document, for `set_annotations`.
        """
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Annotations]) -> None:
        """Store the annotations on the documents, replacing any earlier result.

        docs (Sequence[Doc]): The documents to modify.
        predictions (Sequence): What `predict` returned for them.
        """
        for doc, annotations in zip(docs, predictions, strict=True):
            clear_assigned_chains(doc)
            self._set_native_annotations(doc, annotations)  # first, as the stored result notes the Doc's span groups
            write_annotations(doc, get_analyzed_text(doc).text, annotations)

    def _set_native_annotations(self, doc: Doc, annotations: Annotations) -> None:
        if self.set_ents:
            set_person_entities(doc, annotations)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, fit: Any = None
    ) -> None:
        """Keep the current weights, or fit new ones if `fit` is given.

        get_examples (Callable[[], Iterable[Example]]): Returns the training examples.
        nlp (Language | None): The pipeline that the component is part of.
        fit (Callable | None): A fitting function, from the config's `initialize` block.
        """
        if fit is not None:
            self.models.fitted.update(fit((example.reference for example in get_examples()), self))

    def _get_settings(self) -> dict[str, Any]:
        """Return the settings that were added after construction, and so are not in the pipeline's config."""
        return {}

    def _restore_settings(self, settings: dict[str, Any], saved_config: Mapping[str, Any]) -> None:
        """Restore what `Component._get_settings` returned. `saved_config` is the saved config, without overrides."""

    def _unescape_settings(self) -> None:
        """Apply `unescape_dollars` to the settings that hold the user's strings."""

    def _unescape_config(self) -> None:
        """spaCy writes `$` to a config file as `$$`, and reads that back unchanged."""
        if any(component is self for _, component in self.nlp.components) and self.name in self.nlp.component_names:
            config = self.nlp.get_pipe_config(self.name)
            if (unescaped := unescape_dollars(dict(config))) != config:
                config.update(unescaped)
                self._unescape_settings()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialize the settings and the fitted weights. Bundled weights are never copied.

        exclude (Iterable[str]): What to omit: "settings" or "models".
        RETURNS (bytes): The serialized component.
        """
        fitted = {} if {"model", "models"} & set(exclude) else self.models.fitted
        settings = {} if "settings" in exclude else self._get_settings()
        models = {name: pack_arrays(arrays) for name, arrays in fitted.items()}
        return srsly.msgpack_dumps({"format": PIPELINE_FORMAT, "settings": settings, "models": models})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Component:
        """Load what `to_bytes` returned.

        data (bytes): The serialized component.
        exclude (Iterable[str]): What to omit: "settings" or "models".
        RETURNS (Component): The component itself.
        """
        return self._load_state(data, f"the component {self.name!r}", set(exclude), {})

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the component.

        path (str | Path): A directory, which is created if needed.
        exclude (Iterable[str]): What to omit: "settings" or "models".
        """
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / STATE_FILE).write_bytes(self.to_bytes(exclude=exclude))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        """Load what `to_disk` saved.

        path (str | Path): The component's directory.
        exclude (Iterable[str]): What to omit: "settings" or "models".
        RETURNS (Component): The component itself.
        """
        state_path = Path(path) / STATE_FILE
        config_path = Path(path).parent / "config.cfg"
        components = load_config(config_path).get("components", {}) if config_path.is_file() else {}
        saved_config = unescape_dollars(components.get(Path(path).name, {}))
        if saved_config:
            self._unescape_config()
        return self._load_state(
            state_path.read_bytes() if state_path.exists() else b"", str(state_path), set(exclude), saved_config
        )

    def _load_state(self, data: bytes, source: str, exclude: set[str], saved_config: Mapping[str, Any]) -> Component:
        guard_tokenizer(self.nlp)  # loading a pipeline has replaced the tokenizer's settings
        try:
            state = srsly.msgpack_loads(data)
            check_format(int(state["format"]), PIPELINE_FORMAT, f"The model in {source}")
            if exclude.isdisjoint(("model", "models")):
                self.models = Models({name: unpack_arrays(arrays, source) for name, arrays in state["models"].items()})
            if "settings" not in exclude and state["settings"]:
                self._restore_settings(state["settings"], saved_config)
        except PersonCorefError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise PersonCorefError(f"The model in {source} is damaged or missing: save or copy it again.") from error
        return self
