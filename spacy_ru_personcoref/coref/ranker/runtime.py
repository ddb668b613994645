"""Run the exported network with onnxruntime, on one window or on several concatenated short texts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...data import Arrays
from ...text.vectors import decode_vectors
from .adapter import Adapter
from .feature_schema import Column, Features, MentionMode
from .onnx_runtime import onnxruntime


class EncodedTokens(NamedTuple):
    """The output of the token encoder graph and the inputs of the later graphs, with a row for each token."""

    states: np.ndarray
    logits: np.ndarray
    vectors: np.ndarray
    flags: np.ndarray
    match_ids: np.ndarray


class Links(NamedTuple):
    """The output of the linking graph.

    The first two fields have a row for each memory mention and each new mention; the others, for each new mention.
    """

    mention_vectors: np.ndarray
    mention_features: np.ndarray
    antecedents: np.ndarray
    probabilities: np.ndarray  # of no antecedent, then of each
    members: np.ndarray
    member_logits: np.ndarray

    def slice_mentions(self, start: int, stop: int) -> Links:
        """Return one text's rows of a pack. Indexes outside that text have probability 0, and are clipped."""
        sliced = Links(*(array[start:stop] for array in self))
        antecedents, members = (
            (array - start).clip(0, stop - start - 1) for array in (sliced.antecedents, sliced.members)
        )
        return sliced._replace(antecedents=antecedents, members=members)


def pack_texts(texts: Sequence[EncodedTokens]) -> EncodedTokens:
    """Concatenate `texts`, and give each a distinct id in the TEXT column."""
    if len(texts) == 1:
        return texts[0]
    packed = EncodedTokens(*map(np.concatenate, zip(*texts, strict=True)))
    packed.match_ids[:, Column.TEXT] = np.repeat(np.arange(1, len(texts) + 1), [len(text.match_ids) for text in texts])
    return packed


class _Graph:
    def __init__(self, data: np.ndarray) -> None:
        options = onnxruntime.SessionOptions()
        # The matrices are too small to parallelize, and without a thread pool a session is safe to fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            data.tobytes(),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # its kernel is ten times slower than the two that it replaces
        )
        self.widths: dict[str, Any] = {
            graph_input.name: graph_input.shape[2] if len(graph_input.shape) == 3 else None
            for graph_input in self._session.get_inputs()
        }

    def __call__(self, **inputs: np.ndarray) -> list[np.ndarray]:
        """Run the graph on the inputs, and the leading columns of each, that the model was trained with."""
        feed = {
            name: inputs[name][None, ..., :width] if width else inputs[name][None]
            for name, width in self.widths.items()
        }
        return [array[0] for array in self._session.run(None, feed)]


class Runtime:
    """The network's ONNX graphs.

    The encoder graph quantizes by the range of its whole input, so it takes one text at a time. The others are
    exact.
    """

    def __init__(self, weights: Arrays) -> None:
        self._encode, self._find_spans, self._link = (_Graph(weights[name]) for name in ("encode", "reach", "link"))
        self.has_pointers = "name_pointer" in weights
        if self.has_pointers:
            self._name_pointer, self._turn_pointer = _Graph(weights["name_pointer"]), _Graph(weights["turn_pointer"])
        self.adapter = Adapter(weights)
        self.can_pack = "keys" in self._find_spans.widths

    def encode(self, features: Features, encoder_states: np.ndarray, mode: MentionMode) -> EncodedTokens:
        """Return the token states and head logits for `features` and the contextual encoder's `encoder_states`."""
        vectors = decode_vectors(features.codes)
        ids, flags = features.ids.astype(np.int32), features.flags
        states, logits = self._encode(
            ids=ids,
            vectors=vectors,
            flags=flags,
            mode=np.array(mode, np.int64),
            context=encoder_states.astype(np.float32),
        )
        return EncodedTokens(states, logits, vectors, flags, features.match_ids)

    def find_spans(self, encoded: EncodedTokens, head_indexes: np.ndarray) -> np.ndarray:
        """Return a row of head, first and last token index for each of `head_indexes`."""
        left, right = self._find_spans(states=encoded.states, keys=encoded.match_ids, anchors=head_indexes)
        return np.stack([head_indexes, head_indexes - left, head_indexes + right], axis=1)

    def make_empty_memory(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the memory for the first window: no mention vectors and no mention features."""
        widths = self._link.widths
        return np.zeros((0, widths["known"]), np.float32), np.zeros((0, widths["known_facts"]), np.int64)

    def link(
        self, encoded: EncodedTokens, spans: np.ndarray, memory_vectors: np.ndarray, memory_features: np.ndarray
    ) -> Links:
        """Score the antecedents and plural members of `spans`, among themselves and the memory mentions."""
        anaphors = np.arange(len(memory_vectors), len(memory_vectors) + len(spans), dtype=np.int64)
        inputs = {**encoded._asdict(), "keys": encoded.match_ids}  # the name of the match ids in the stored graph
        return Links(
            *self._link(known=memory_vectors, known_facts=memory_features, anaphors=anaphors, spans=spans, **inputs)
        )

    def point_to_names(self, links: Links, query_rows: np.ndarray, name_rows: np.ndarray) -> np.ndarray:
        """Return [query, 1, candidate] probabilities: of no named person, then of the `name_rows` of `links`."""
        (probabilities,) = self._name_pointer(
            query_vectors=links.mention_vectors[query_rows],
            query_features=links.mention_features[query_rows],
            mention_vectors=links.mention_vectors[name_rows],
            mention_features=links.mention_features[name_rows],
        )
        return probabilities

    def point_to_participants(
        self, encoded: EncodedTokens, turn_spans: np.ndarray, links: Links, rows: np.ndarray
    ) -> np.ndarray:
        """Return [turn, speaker or addressee, candidate] probabilities: of nobody, then of the `rows` of `links`."""
        (probabilities,) = self._turn_pointer(
            states=encoded.states,
            match_ids=encoded.match_ids,
            turns=turn_spans,
            mention_vectors=links.mention_vectors[rows],
            mention_features=links.mention_features[rows],
        )
        return probabilities


class _IdentityKey:
    def __init__(self, weights: Arrays) -> None:
        self.weights = weights

    def __hash__(self) -> int:
        return id(self.weights)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _IdentityKey) and other.weights is self.weights


@lru_cache(maxsize=4)
def _create_runtime(key: _IdentityKey) -> Runtime:
    return Runtime(key.weights)


def get_runtime(weights: Arrays) -> Runtime:
    """Return the cached runtime for `weights`. Sessions cannot be pickled, so a component does not hold them."""
    return _create_runtime(_IdentityKey(weights))
