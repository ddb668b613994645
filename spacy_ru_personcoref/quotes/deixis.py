"""Resolve «я» and «ты» to the speaker and the addressee of their turn."""

from ..coref import thresholds
from ..coref.clusters import Clusters, is_single_person
from ..coref.document_context import DocumentContext
from ..data import load_word_set
from ..morphology.pronouns import load_pronouns
from ..text.lexemes import NOM
from ..text.tokens import DASHES, Tokens
from .turn_context import TurnState

_PLURAL_MARKERS_AFTER = ("оба", "обе", "всех", "всем", "всеми", "двое", "трое", "обоих")
_PLURAL_MARKERS_BEFORE = ("все", "всех", "всем", "из")


def link_narrator(document: DocumentContext, clusters: Clusters, narration: TurnState) -> None:
    """Link the «я» mentions of `narration`, and name them by a self-introduction: «Я, Зуева Оксана, прошу».

    A second self-introduction starts another narrator.
    """
    previous = None
    for mention in narration.first_person:
        name = _find_introduced_name(document, clusters, mention)
        if previous is not None and not (name is not None and clusters.by_mention[previous].name_chain):
            clusters.merge(clusters.by_mention[mention], clusters.by_mention[previous])
        previous = mention
        if name is not None:
            clusters.link_mention(mention, name, thresholds.SELF_INTRODUCTION_CONFIDENCE, force=True)


def _find_introduced_name(document: DocumentContext, clusters: Clusters, mention: int) -> int | None:
    """Return the name in a self-introduction: «Я, нижеподписавшаяся, Зуева», «Я — Оксана», «Меня зовут Оксана»."""
    tokens, head_index = document.tokens, clusters.head_indexes[mention]
    norm, connector, start = tokens.norms[head_index], tokens.get_norm(head_index + 1), head_index + 2
    if norm == "я" and tokens.get_norm(start).startswith("нижеподписавш"):
        start += 1 + (tokens.get_norm(start + 1) == ",")
    aligned_name = document.names.get(start)
    if aligned_name is None:
        return None
    if norm == "меня" and connector in ("зовут", "звали"):
        return clusters.find_mention(aligned_name.name_start)
    if norm != "я" or connector not in (",", *DASHES) or aligned_name.mention.case not in (NOM, None):
        return None
    is_closed = (
        tokens.get_norm(aligned_name.last_index + 1) in (",", ".", "", "(")
        or tokens.norms[aligned_name.last_index] == "."
    )
    # In speech, «Я, Анна Павловна, не хочу» is a vocative; a self-introduction has the surname.
    is_formula = connector != "," or bool(aligned_name.mention.name.lastname and aligned_name.mention.name.firstname)
    return clusters.find_mention(aligned_name.name_start) if is_closed and is_formula else None


def link_deictic_pronouns(document: DocumentContext, clusters: Clusters, turn: TurnState) -> None:
    """Link the «я» mentions of `turn` to its speaker, and its «ты» and unnamed vocatives to its addressee."""
    _link_mentions(clusters, turn.first_person, turn.speaker, turn.confidence)
    _link_mentions(clusters, turn.second_person, turn.addressee, turn.addressee_confidence)
    for mention in turn.first_person:
        if (name := _find_introduced_name(document, clusters, mention)) is not None:
            clusters.link_mention(mention, name, thresholds.SELF_INTRODUCTION_CONFIDENCE)
    for mention in turn.vocatives:  # «Слушай, мама»
        vocative_cluster = clusters.by_mention[mention]
        if (
            turn.addressee is not None
            and len(vocative_cluster.mentions) == 1
            and not vocative_cluster.name_chain
            and is_single_person(vocative_cluster)
        ):
            clusters.link_mention(
                mention, turn.addressee, turn.addressee_confidence * clusters.confidences[turn.addressee]
            )


def _link_mentions(clusters: Clusters, mentions: list[int], person: int | None, confidence: float) -> None:
    for mention in mentions[1:]:
        clusters.merge(clusters.by_mention[mention], clusters.by_mention[mentions[0]])
    if mentions and person is not None:
        has_gender = bool(clusters.by_mention[person].gender)
        clusters.link_mention(mentions[0], person, confidence * clusters.confidences[person], force=has_gender)


def link_reader(document: DocumentContext, clusters: Clusters, narration: TurnState) -> None:
    """Link «вы» in `narration` to the reader, or to the person whom a letter greets: «Уважаемый Сергей Ильич!»."""
    if not narration.second_person:
        return
    tokens = document.tokens
    greeted = [
        aligned_name.name_start
        for index, aligned_name in document.names.items()
        if index == aligned_name.name_start
        and tokens.get_norm(aligned_name.last_index + 1) in "!,"
        and document.enclosing_utterances[index] is None
        and _is_greeting(tokens, aligned_name.phrase_start - 1)
    ]
    people = {
        clusters.by_mention[mention]: mention for mention in map(clusters.find_mention, greeted) if mention is not None
    }
    reader = next(iter(people.values())) if len(people) == 1 else None
    _link_mentions(clusters, narration.second_person, reader, thresholds.IMPLICIT_PARTICIPANT_CONFIDENCE)


def _is_greeting(tokens: Tokens, index: int) -> bool:
    index -= tokens.get_norm(index) == ","
    is_salutation = tokens.get_lexeme(index).lemma in load_word_set("salutation_adjectives")
    return (
        is_salutation
        or tokens.get_norm(index) in load_word_set("greetings")
        or tokens.get_norm(index - 1).startswith("добр")
    )


def has_plural_addressee(tokens: Tokens, clusters: Clusters, turn: TurnState) -> bool:
    """Return True if `turn` addresses several people: «Коллеги, вы…», «вы оба»."""
    head_indexes = [clusters.head_indexes[mention] for mention in turn.second_person]
    if turn.get_named_vocatives(clusters) or any(
        not load_pronouns()[tokens.norms[head_index]].is_polite for head_index in head_indexes
    ):
        return False
    if any(
        tokens.forms[head_index][0].isupper() and not tokens.is_sent_start[head_index] for head_index in head_indexes
    ):
        return False  # «Вы» with a capital is one person
    return any(clusters.by_mention[mention].plural_count for mention in turn.vocatives) or any(
        tokens.get_norm(head_index + 1) in _PLURAL_MARKERS_AFTER
        or tokens.get_norm(head_index - 1) in _PLURAL_MARKERS_BEFORE
        for head_index in head_indexes
    )
