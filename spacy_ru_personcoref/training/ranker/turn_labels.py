"""Finds the gold speaker and addressee of each detected turn."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ...coref.document_context import DocumentContext
from ...morphology.pronouns import ME, YOU, get_pronoun_label
from ...pipeline.gold import find_gold_turn, get_gold_participants
from ...speech.utterance import Utterance
from .examples import UNKNOWN_CLUSTER


class TurnLabeler:
    """Uses the turn annotation of a gold Doc, or else its clusters.

    cluster_ids: The gold cluster id of each mention, by its head index.
    """

    def __init__(self, doc: Doc, document: DocumentContext, cluster_ids: dict[int, int]) -> None:
        self._document, self._cluster_ids = document, cluster_ids
        self._gold_turns = get_gold_participants(doc)

    def get_participants(self, utterance: Utterance) -> list[int]:
        """Return the cluster ids of the speaker and the addressee."""
        offset = self._document.tokens.starts[utterance.turn.start]
        if turn := find_gold_turn(self._gold_turns, offset):
            return [UNKNOWN_CLUSTER if index is None else index + 1 for index in (turn.speaker, turn.addressee)]
        return [
            self._find_cluster([utterance.source, *self._find_pronouns(utterance, ME)]),
            self._find_cluster([*self._find_pronouns(utterance, YOU), utterance.addressee, *utterance.vocatives]),
        ]

    def _find_pronouns(self, utterance: Utterance, label: str) -> list[int]:
        document = self._document
        return [
            index
            for span in utterance.turn.speech_spans
            for index in span
            if get_pronoun_label(document.tokens.norms[index]) == label
            and document.enclosing_utterances[index] is utterance
        ]

    def _find_cluster(self, head_indexes: Iterable[int | None]) -> int:
        annotated = (index for index in head_indexes if index is not None and index in self._cluster_ids)
        return next((self._cluster_ids[index] for index in annotated), UNKNOWN_CLUSTER)
