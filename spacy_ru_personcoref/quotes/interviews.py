"""Attribute the answers of an interview to the interviewee."""

from collections import Counter

from ..coref import thresholds
from ..coref.clusters import Clusters
from ..coref.document_context import DocumentContext
from .turn_context import TurnState

_JOURNALIST_NOUNS = ("корреспондент", "обозреватель", "редактор", "журналист")


def attribute_interview(document: DocumentContext, clusters: Clusters, answers: list[TurnState]) -> None:
    """Give all `answers` one speaker, and make that person the addressee of the questions.

    In order of preference, the interviewee is named in a reporting clause, is a vocative in a question, is
    introduced in the lead, or is an unnamed «я».
    """
    questions = [turn.previous for turn in answers if turn.previous and _is_question(turn.previous)]
    interviewees = [
        *(turn.speaker for turn in answers if turn.speaker is not None),
        *(mention for turn in questions for mention in turn.get_named_vocatives(clusters)),
        *_find_introduced_interviewee(
            document, clusters, answers[0].utterance.turn.start, has_questions=bool(questions)
        ),
        *(mention for turn in answers for mention in turn.first_person),
    ]
    for turn in answers:
        if interviewees and turn.speaker is None:
            turn.speaker, turn.confidence = interviewees[0], thresholds.IMPLICIT_PARTICIPANT_CONFIDENCE
        turn.is_explicit = True
    for turn in questions:
        turn.is_explicit = True
        if turn.next and turn.next.speaker is not None:
            turn.addressee, turn.addressee_confidence = turn.next.speaker, turn.next.confidence


def _is_question(turn: TurnState) -> bool:
    return turn.utterance.turn.is_dialogue and not turn.utterance.is_answer


def _find_introduced_interviewee(
    document: DocumentContext, clusters: Clusters, lead_end: int, *, has_questions: bool
) -> list[int]:
    """Return at most one mention: of the fully named non-journalists in the lead, the most mentioned, then the last."""
    lead = [
        mention
        for mention in clusters.find_mentions(0, lead_end)
        if not document.enclosing_utterances[clusters.head_indexes[mention]]
    ]
    counts = Counter(clusters.by_mention[mention] for mention in lead)
    full_names = [
        mention
        for mention in lead
        if (name := clusters.candidates[mention].name)
        and name.name.lastname
        and name.name.firstname
        and clusters.by_mention[mention].noun_lemmas.isdisjoint(_JOURNALIST_NOUNS)
    ]
    last_sentence = document.tokens.get_sentence(max(0, lead_end - 2))
    if not has_questions:  # the interviewee's name may have been removed with the questions
        full_names = [
            mention
            for mention in full_names
            if counts[clusters.by_mention[mention]] > 1 or clusters.head_indexes[mention] >= last_sentence.start
        ]
    return sorted(full_names, key=lambda mention: counts[clusters.by_mention[mention]])[-1:]
