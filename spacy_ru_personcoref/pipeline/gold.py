"""Read the annotation of a gold Doc: people from `ents`, and coreference from span groups."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..text.edits import CharacterRange
from ..types import GivenMention

PERSON = "PER"
PERSON_LABELS = (PERSON, "PERSON")
CLUSTER_PREFIX = "coref_clusters_"
TURNS_KEY = "coref_turns"
NO_CLUSTER = -1
NO_CHAINS_MESSAGE = f'The training corpus has no gold coreference: put each chain in doc.spans["{CLUSTER_PREFIX}N"].'


class GoldParticipants(NamedTuple):
    """The offsets of a turn of speech, and two cluster indexes. Each is `NO_CLUSTER` for nobody, or None if unknown."""

    start: int
    end: int
    speaker: int | None
    addressee: int | None


def get_person_entities(doc: Doc) -> list[Span]:
    """Return the entities of `doc` that are labeled as people."""
    return [entity for entity in doc.ents if entity.label_ in PERSON_LABELS]


def get_cluster_groups(doc: Doc) -> list[SpanGroup]:
    """Return the span groups of `doc` that are coreference clusters."""
    return [group for key, group in doc.spans.items() if key.startswith(CLUSTER_PREFIX)]


def get_gold_clusters(doc: Doc) -> list[list[tuple[int, int]]]:
    """Return the character offsets of the mentions of each cluster."""
    return [[(span.start_char, span.end_char) for span in group] for group in get_cluster_groups(doc)]


def get_given_mentions(group: SpanGroup) -> list[GivenMention]:
    """Return the spans of `group`, with their head offsets if `group.attrs["heads"]` lists them."""
    heads = group.attrs.get("heads") or [None] * len(group)
    return [GivenMention(span.start_char, span.end_char, head) for span, head in zip(group, heads, strict=True) if span]


def get_gold_members(doc: Doc) -> list[list[int]]:
    """Return, for each cluster, the indexes of its member clusters."""
    groups = get_cluster_groups(doc)
    indexes = {group.name: index for index, group in enumerate(groups)}
    return [[indexes[name] for name in group.attrs.get("includes", [])] for group in groups]


def get_gold_participants(doc: Doc) -> list[GoldParticipants]:
    """Return the annotated turns of `doc` in text order."""
    if TURNS_KEY not in doc.spans:
        return []
    turns = doc.spans[TURNS_KEY]
    indexes = {group.name: index for index, group in enumerate(get_cluster_groups(doc))} | {"": NO_CLUSTER}
    unknown = [None] * len(turns)
    rows = zip(turns, turns.attrs.get("speakers", unknown), turns.attrs.get("addressees", unknown), strict=True)
    participants = (
        GoldParticipants(span.start_char, span.end_char, indexes.get(speaker), indexes.get(addressee))
        for span, speaker, addressee in rows
    )
    return sorted(participants, key=lambda turn: turn.start)


def find_gold_turn[Turn: CharacterRange](turns: Sequence[Turn], offset: int) -> Turn | None:
    """Return the one of `turns`, which are in text order, that contains the character at `offset`, or None."""
    index = bisect_right(turns, offset, key=lambda turn: turn.start) - 1
    return turns[index] if index >= 0 and offset < turns[index].end else None


def get_person_identities(doc: Doc) -> list[tuple[int, int, str]]:
    """Return each gold name's offsets and identity: its `kb_id`, or else its smallest enclosing mention's cluster."""
    mentions = [
        (start, end, cluster_index)
        for cluster_index, spans in enumerate(get_gold_clusters(doc))
        for start, end in spans
    ]
    identities = []
    for entity in get_person_entities(doc):
        start, end = entity.start_char, entity.end_char
        enclosing = [(right - left, left, index) for left, right, index in mentions if left <= start and end <= right]
        unlinked = f"alone at {start}" if mentions else ""
        *_, cluster_index = min(enclosing, default=(None,))
        identities.append((start, end, entity.kb_id_ or (f"chain {cluster_index}" if enclosing else unlinked)))
    return identities


def has_only_person_clusters(doc: Doc) -> bool:
    """Return True if the annotation of `doc` omits non-person clusters."""
    return any(group.attrs.get("only_people") for group in get_cluster_groups(doc))
