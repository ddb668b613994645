"""Run the network's pointers on one window, and sum their probabilities by person."""

from collections.abc import Iterator
from itertools import batched

import numpy as np

from ...speech.utterance import Utterance
from ..clusters import Cluster, Clusters
from ..document_context import DocumentContext
from ..pointer_probabilities import MIN_POINTER_PROBABILITY, MentionProbabilities, ParticipantProbabilities
from .feature_schema import Column, mask_non_person_words
from .runtime import EncodedTokens, Links, Runtime
from .turns import select_turns


class WindowPointers:
    """The pointers over the mentions of one window, which `clusters` already holds.

    row_mentions: The mention index of each row of `links`: the memory, then the window's mentions.
    """

    def __init__(self, runtime: Runtime, links: Links, row_mentions: np.ndarray, clusters: Clusters) -> None:
        self._runtime, self._links, self._row_mentions, self._clusters = runtime, links, row_mentions, clusters
        self._is_name = links.mention_features[:, Column.NAME_CHAIN] > 0
        self._can_be_person = self._is_name | ~mask_non_person_words(links.mention_features)

    def predict_names(self) -> Iterator[tuple[int, MentionProbabilities]]:
        """Yield each new mention that may be a person and is not a name, with its probable named people."""
        memory_size = len(self._row_mentions) - len(self._links.probabilities)
        query_rows = memory_size + np.flatnonzero((self._can_be_person & ~self._is_name)[memory_size:])
        name_rows = np.flatnonzero(self._is_name)
        if len(query_rows) and len(name_rows):
            probabilities = self._runtime.point_to_names(self._links, query_rows, name_rows)
            mentions = self._row_mentions[query_rows].tolist()
            yield from zip(mentions, self._sum_by_person(probabilities, name_rows), strict=True)

    def predict_participants(
        self, context: DocumentContext, window: range, encoded: EncodedTokens
    ) -> Iterator[tuple[Utterance, ParticipantProbabilities]]:
        """Yield each unlabeled turn that starts in `window`, with its probable speakers and addressees."""
        utterances, turn_spans = select_turns(context, window)
        person_rows = np.flatnonzero(self._can_be_person)
        if utterances and len(person_rows):
            probabilities = self._runtime.point_to_participants(encoded, turn_spans, self._links, person_rows)
            roles = batched(self._sum_by_person(probabilities, person_rows), 2, strict=True)
            yield from zip(utterances, map(ParticipantProbabilities._make, roles), strict=True)

    def _sum_by_person(self, probabilities: np.ndarray, rows: np.ndarray) -> list[MentionProbabilities]:
        """Return the probable clusters of each query and role. `probabilities` has the candidates none and `rows`."""
        first_mentions: dict[Cluster, int] = {}
        representatives = [
            first_mentions.setdefault(self._clusters.by_mention[mention], mention)
            for mention in self._row_mentions[rows].tolist()
        ]
        people = list(first_mentions.values())
        membership = np.equal.outer(representatives, people).astype(np.float32)
        totals = probabilities[..., 1:].reshape(-1, len(rows)) @ membership
        results: list[MentionProbabilities] = [[] for _ in totals]
        is_probable = totals > MIN_POINTER_PROBABILITY
        for (query, column), total in zip(np.argwhere(is_probable).tolist(), totals[is_probable].tolist(), strict=True):
            results[query].append((people[column], total))
        return results
