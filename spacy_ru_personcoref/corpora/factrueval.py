"""Reads factRuEval-2016."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..pipeline.gold import PERSON
from .files import find_files, read_text
from .gold_document import IGNORE_LABEL, GoldDocument, GoldName, Offsets

_TYPE_SYNONYMS = {"Organization": "Org", "Facility": "Project"}
_LABEL_BY_TYPE = {"Person": PERSON, "Location": "LOC", "LocOrg": "LOC", "Org": "ORG", "Project": "MISC"}
LOCATION_AND_ORGANIZATION_TYPES = ("Org", "Location", "LocOrg")
# The mention types in which a mention of each type can be nested.
_CONTAINER_TYPES = {"Person": LOCATION_AND_ORGANIZATION_TYPES, "Location": LOCATION_AND_ORGANIZATION_TYPES}
_DEFAULT_CONTAINER_TYPES = ("Org", "LocOrg")

Fields = Sequence[tuple[str, str]]  # an entity's normalized attributes, as (name, value) pairs


class GoldToken(NamedTuple):
    start: int
    end: int
    text: str

    @property
    def is_symbol(self) -> bool:
        """True for a single character that has no letter case."""
        return len(self.text) == 1 and self.text.lower() == self.text.upper()


class GoldSpan(NamedTuple):
    """A typed part of a mention, such as a surname."""

    label: str
    start: int
    end: int
    tokens: list[GoldToken]


@dataclass
class GoldMention:
    id: str
    type: str
    spans: list[GoldSpan]

    @cached_property
    def tokens(self) -> frozenset[GoldToken]:
        return frozenset(token for span in self.spans for token in span.tokens)

    @cached_property
    def extent(self) -> Offsets:
        """The character offsets of the shortest range that covers all spans."""
        return min(span.start for span in self.spans), max(span.end for span in self.spans)


class GoldEntity(NamedTuple):
    """A cluster of coreferent mentions."""

    id: str
    mentions: list[GoldMention]
    fields: Fields


class FactRuEvalDocument(NamedTuple):
    """One document with all its annotation layers."""

    name: str
    text: str
    tokens: list[GoldToken]
    mentions: list[GoldMention]
    entities: list[GoldEntity]

    def get_possible_containers(self, mention: GoldMention) -> list[GoldMention]:
        """Return the other mentions whose type allows `mention` to be nested in them, regardless of position."""
        container_types = _CONTAINER_TYPES.get(mention.type, _DEFAULT_CONTAINER_TYPES)
        return [other for other in self.mentions if other.type in container_types and other is not mention]

    def is_nested(self, mention: GoldMention) -> bool:
        """Return True if `mention` is nested in the name of an organization or a location."""
        return any(_is_nested(mention, container) for container in self.get_possible_containers(mention))


def _is_nested(mention: GoldMention, container: GoldMention) -> bool:
    if container.extent == mention.extent:
        return container.type == "Org" and mention.type in _CONTAINER_TYPES
    (start, end), (container_start, container_end) = mention.extent, container.extent
    return container_start <= start and end <= container_end


def read_factrueval_documents(directory: Path) -> Iterator[FactRuEvalDocument]:
    """Yield the documents of a `devset` or `testset` directory, with the corpus's original annotation layers."""
    for path in find_files(directory, "*.objects", "factRuEval"):
        tokens = _read_tokens(path.with_suffix(".tokens"))
        mentions = _read_mentions(path, _read_spans(path.with_suffix(".spans"), tokens))
        blocks = path.with_suffix(".coref").read_text("utf-8").split("\n\n")
        entities = [_parse_entity(block, mentions) for block in blocks if block.strip()]
        text = read_text(path.with_suffix(".txt"))
        yield FactRuEvalDocument(path.stem, text, sorted(tokens.values()), list(mentions.values()), entities)


def _read_rows(path: Path) -> list[list[str]]:
    return [line.split() for line in read_text(path).splitlines() if line.strip()]


def _read_tokens(path: Path) -> dict[str, GoldToken]:
    return {
        token_id: GoldToken(int(start), int(start) + int(length), text)
        for token_id, start, length, text, *_ in _read_rows(path)
    }


def _read_spans(path: Path, tokens: dict[str, GoldToken]) -> dict[str, GoldSpan]:
    spans = {}
    for span_id, label, start, length, _first_token_id, token_count, _comment_mark, *comment in _read_rows(path):
        span_tokens = [tokens[token_id] for token_id in comment[: int(token_count)]]
        spans[span_id] = GoldSpan(label, int(start), int(start) + int(length), span_tokens)
    return spans


def _read_mentions(path: Path, spans: dict[str, GoldSpan]) -> dict[str, GoldMention]:
    mentions = {}
    for mention_id, mention_type, *columns in _read_rows(path):
        mention_spans = [spans[span_id] for span_id in columns[: columns.index("#")]]
        mentions[mention_id] = GoldMention(mention_id, _TYPE_SYNONYMS.get(mention_type, mention_type), mention_spans)
    return mentions


def _parse_entity(block: str, mentions: dict[str, GoldMention]) -> GoldEntity:
    header, *lines = block.strip().split("\n")
    entity_id, *member_ids = header.split()
    fields = [(name.lower(), value) for name, _, value in (line.partition(" ") for line in lines)]
    return GoldEntity(entity_id, [mentions[member_id] for member_id in member_ids if member_id in mentions], fields)


def read_factrueval(directory: Path) -> Iterator[GoldDocument]:
    """Yield the documents of a `devset` or `testset` directory. A nested person name gets the label `IGNORE_LABEL`."""
    for book in read_factrueval_documents(directory):
        entity_ids = {mention.id: entity.id for entity in book.entities for mention in entity.mentions}
        names = []
        for mention in book.mentions:
            label = _LABEL_BY_TYPE[mention.type]
            if label != PERSON:
                names += [
                    GoldName(span.start, span.end, label) for span in mention.spans if span.label.endswith("name")
                ]
            elif book.is_nested(mention):
                names.append(GoldName(*mention.extent, IGNORE_LABEL))
            else:
                names.append(GoldName(*mention.extent, label, entity_ids.get(mention.id, "")))
        yield GoldDocument(book.name, book.text, names)
