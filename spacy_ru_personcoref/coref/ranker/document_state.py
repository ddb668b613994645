"""The state of one text while the ranker processes its windows."""

from bisect import bisect_left

import numpy as np

from ...linking.resolver import Passage, link_names
from ..cataphora import link_cataphora
from ..cluster_merging import merge_unnamed_clusters
from ..clusters import Cluster, MentionCandidate
from ..document_context import DocumentContext
from ..pointer_probabilities import PointerProbabilities
from ..resolution import Resolution
from .candidates import FORCED_LOGIT, NON_PERSON_PENALTY, build_detected_candidates, build_given_candidates
from .decoding import Decoder
from .encoders import Encoder
from .feature_schema import MentionMode, get_weight_names, mask_non_person_words
from .features import extract_features
from .pointers import WindowPointers
from .runtime import EncodedTokens, Links, Runtime
from .windows import split_windows

_RECENT_MEMORY_SIZE, _OLDER_MEMORY_SIZE = 64, 32  # the latest mentions, and one of each older cluster


class DocumentState:
    """Holds a text's features, its decoder, and the memory of mentions that is carried between windows."""

    def __init__(self, passage: Passage, runtime: Runtime, encoder: Encoder) -> None:
        self.passage, self.runtime = passage, runtime
        name_chains = link_names(passage)
        self.context = context = DocumentContext.from_names(passage.words, passage.names)
        self.decoder = Decoder(context, name_chains)
        self.features = extract_features(context, name_chains)
        self.given_candidates = (
            None if passage.given is None else build_given_candidates(context, passage.given, name_chains)
        )
        self.windows = list(split_windows(passage.words))
        self.memory = runtime.make_empty_memory()
        self._encoder_states = encoder.encode_windows(passage.words, self.windows, runtime.adapter)
        self._memory_mentions: list[int] = []
        self._pointers = PointerProbabilities()
        self._head_bias = self._compute_head_bias()

    def _compute_head_bias(self) -> np.ndarray:
        """Return what the rules add to each token's head logit."""
        bias = self.features.bias.copy()
        outside_names = bias == 0
        for label in self.context.speaker_labels.values():
            bias[label.start : label.stop] = np.where(
                outside_names[label.start : label.stop], -1, bias[label.start : label.stop]
            )
        forced_indexes = np.fromiter(self.context.forced_head_indexes, int)
        bias[forced_indexes[outside_names[forced_indexes]]] = 1
        return FORCED_LOGIT * bias - NON_PERSON_PENALTY * mask_non_person_words(self.features.match_ids)

    def encode_window(self, window: range) -> EncodedTokens:
        """Run the token encoder on `window`. Windows must be encoded in order."""
        mode = MentionMode.DETECTED if self.given_candidates is None else MentionMode.GIVEN
        return self.runtime.encode(
            self.features.slice_tokens(window.start, window.stop), next(self._encoder_states), mode
        )

    def compute_head_logits(self, window: range, encoded: EncodedTokens) -> np.ndarray:
        """Return the head logit of each token of `window`, or an empty array if the mentions are given."""
        return (
            encoded.logits + self._head_bias[window.start : window.stop]
            if self.given_candidates is None
            else np.zeros(0)
        )

    def build_candidates(self, window: range, spans: np.ndarray, logits: np.ndarray) -> list[MentionCandidate]:
        """Return the candidates of `window`.

        spans: Rows of head, first and last token index, relative to the start of the window.
        """
        if self.given_candidates is None:
            return build_detected_candidates(
                self.context, (spans + window.start).tolist(), logits[spans[:, 0]].tolist()
            )
        first, stop = (
            bisect_left(self.given_candidates, boundary, key=lambda candidate: candidate.head_index)
            for boundary in (window.start, window.stop)
        )
        return self.given_candidates[first:stop]

    def decode_window(
        self, window: range, encoded: EncodedTokens, candidates: list[MentionCandidate], links: Links
    ) -> None:
        """Link the `candidates` of `window`, and select the memory for the next window."""
        row_mentions = self.decoder.add_window(candidates, links, self._memory_mentions)
        if self.runtime.has_pointers:
            pointers = WindowPointers(self.runtime, links, np.array(row_mentions), self.decoder.clusters)
            self._pointers.names.update(pointers.predict_names())
            self._pointers.participants.update(pointers.predict_participants(self.context, window, encoded))
        if window.stop < len(self.context.tokens):
            rows = self._select_memory_rows(row_mentions)
            self._memory_mentions = [row_mentions[row] for row in rows]
            self.memory = (links.mention_vectors[rows], links.mention_features[rows])

    def _select_memory_rows(self, row_mentions: list[int]) -> list[int]:
        clusters = self.decoder.clusters
        recent = range(max(0, len(row_mentions) - _RECENT_MEMORY_SIZE), len(row_mentions))
        older: dict[Cluster, int] = {}
        for row in reversed(range(recent.start)):
            cluster, candidate = clusters.by_mention[row_mentions[row]], clusters.candidates[row_mentions[row]]
            if candidate.name if cluster.name_chain else len(cluster.mentions) > 1:
                older.setdefault(cluster, row)
        return [*reversed(list(older.values())[:_OLDER_MEMORY_SIZE]), *recent]

    def build_resolution(self, model_name: str) -> Resolution:
        """Make the decisions that need the whole text, with the feature weights of the network `model_name`."""
        del self.features  # a tenth of a novel's memory
        context, decoder, clusters = self.context, self.decoder, self.decoder.clusters
        merging_weights, confidence_weights = map(self.passage.models.get_feature_weights, get_weight_names(model_name))
        for party in context.parties:
            decoder.link_party(party)
        link_cataphora(context, clusters)
        merge_unnamed_clusters(context, clusters, decoder.antecedents, self._pointers, merging_weights)
        return Resolution(
            context,
            clusters,
            decoder.antecedents,
            self._pointers,
            confidence_weights,
            self.given_candidates is not None,
        )
