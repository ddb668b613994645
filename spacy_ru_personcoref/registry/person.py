"""`Person`: the public view of one person in a collection."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ..morphology.name_formatting import format_full_name
from ..names.clustering.canonical_name import build_canonical_name
from ..names.matching.normalized_name import get_name_rank, normalize_name_across_documents
from ..types import Name
from .document_entities import DocumentEntity, EntityDetails, StoredRelation, decode_entity_details
from .watch_list_entry import WatchListEntry

PEOPLE_FORMAT = 1

_SourceDetails = list[tuple[str, EntityDetails]]  # each document entity's source and details


class Passage(NamedTuple):
    """A mention in the text `source`."""

    source: str
    start_char: int
    end_char: int
    kind: str
    text: str


class DatedQuote(NamedTuple):
    """A quote in the text `source`, with that text's date, if it has one."""

    source: str
    start_char: int
    end_char: int
    kind: str
    text: str
    date: str | None


class DatedRelation(NamedTuple):
    """A relation that the text `source` states, with that text's date, if it has one."""

    type: str
    subject: Person
    object: Person | None
    value: str
    source: str
    start_char: int
    end_char: int
    confidence: float
    date: str | None

    def to_dict(self) -> dict[str, Any]:
        """Return the relation as JSON-serializable data. The subject and the object are ids."""
        return self._asdict() | {"subject": self.subject.id, "object": self.object and self.object.id}


class Collection:
    """What the people of one collection share: the dates of the texts, and each other."""

    def __init__(self, dates: Mapping[str, str]) -> None:
        self.dates = dates
        self.people: Sequence[Person] = ()

    @cached_property
    def people_by_chain(self) -> dict[tuple[str, int | None], Person]:
        return {entity.chain_id: person for person in self.people for entity in person.document_entities}


class Person:
    """One person across the texts of `People`.

    Spellings, mentions, quotes and relations are decoded on every access, so that a large collection fits in memory.
    """

    def __init__(
        self,
        ids: Sequence[str],
        entities: Sequence[DocumentEntity],
        entry: WatchListEntry | None,
        collection: Collection,
    ) -> None:
        """Create a person. Only `People` calls this.

        ids: The current id, followed by the former ones.
        entities: The person's document entities.
        entry: The person's watch-list entry, if any.
        collection: The collection that the person is in.
        """
        self.id, *self.former_ids = ids
        self.document_entities = sorted(entities, key=lambda entity: entity.chain_id)
        self.is_known = entry is not None
        self.aliases = list(entry.aliases) if entry else []
        self.mention_count = sum(entity.mention_count for entity in entities)
        self._entry, self._collection = entry, collection

    @cached_property
    def _canonical_name(self) -> Name:
        if not self.document_entities and self._entry:
            return self._entry.main_name
        return _select_canonical_name([entity.name for entity in self.document_entities])

    @property
    def name(self) -> str:
        """The name in the watch-list, or else the most frequent full spelling."""
        return self._entry.name if self._entry else format_full_name(self._canonical_name) or ""

    @property
    def gender(self) -> str | None:
        """The gender in the watch-list, or else in the texts: "male", "female" or None."""
        return (self._entry and self._entry.gender) or self._canonical_name.gender

    @property
    def spellings(self) -> list[str]:
        """Every spelling of the name in the texts, in the nominative, the most frequent first."""
        return _collect_spellings(self._decode_details())

    @property
    def positions(self) -> list[str]:
        """The job titles, those in the most texts first."""
        return self._collect_positions(self._decode_details())

    @property
    def sources(self) -> list[str]:
        """The ids of the texts that mention the person, sorted."""
        return list(dict.fromkeys(entity.source for entity in self.document_entities))

    @property
    def mentions(self) -> list[Passage]:
        """Names, nouns and pronouns, by source and then in text order."""
        return _collect_mentions(self._decode_details())

    @property
    def quotes(self) -> list[DatedQuote]:
        """The person's direct and reported speech, by source and then in text order."""
        return self._collect_quotes(self._decode_details())

    @property
    def relations(self) -> list[DatedRelation]:
        """The person's positions, employers and kinship, once for each text that states them, by source."""
        return self._collect_relations(self._decode_details())

    @property
    def employers(self) -> list[str]:
        """The organizations, those in the most texts first."""
        return _collect_employers(self.relations)

    def _collect_positions(self, source_details: _SourceDetails) -> list[str]:
        counts: Counter[str] = Counter()
        for entity, (_, details) in zip(self.document_entities, source_details, strict=True):
            relations = map(StoredRelation._make, details.relations)
            values = [*entity.positions, *(relation.value for relation in relations if relation.type == "position")]
            counts.update(dict.fromkeys(values, 1))
        return [position for position, _ in counts.most_common()]

    def _collect_quotes(self, source_details: _SourceDetails) -> list[DatedQuote]:
        return sorted(
            DatedQuote(source, start_char, end_char, kind, text, self._collection.dates.get(source))
            for source, details in source_details
            for start_char, end_char, kind, text, _ in details.quotes
        )

    def _collect_relations(self, source_details: _SourceDetails) -> list[DatedRelation]:
        relations = []
        for source, details in source_details:
            for relation in map(StoredRelation._make, details.relations):
                subject, relative = self, None
                if relation.object is not None:
                    people = [
                        self._collection.people_by_chain.get((source, index))
                        for index in (relation.subject, relation.object)
                    ]
                    if not (people[0] and people[1]) or people[0] is people[1]:
                        continue  # a watch-list's aliases may have joined the two
                    subject, relative = people[0], people[1]
                evidence = source, relation.start_char, relation.end_char
                date = self._collection.dates.get(source)
                relations.append(
                    DatedRelation(
                        relation.type, subject, relative, relation.value, *evidence, relation.confidence, date
                    )
                )
        return relations

    def _decode_details(self) -> _SourceDetails:
        return [(entity.source, decode_entity_details(entity)) for entity in self.document_entities]

    def to_dict(self) -> dict[str, Any]:
        """Serialize the person.

        RETURNS: A JSON-compatible dict of the attributes, with the version `PEOPLE_FORMAT` as `format`.
        """
        source_details = self._decode_details()
        relations = self._collect_relations(source_details)
        fields = ("id", "name", "gender", "is_known", "former_ids", "sources")
        return {
            "format": PEOPLE_FORMAT,
            **{field: getattr(self, field) for field in fields},
            "spellings": _collect_spellings(source_details),
            "mentions": [mention._asdict() for mention in _collect_mentions(source_details)],
            "quotes": [quote._asdict() for quote in self._collect_quotes(source_details)],
            "positions": self._collect_positions(source_details),
            "employers": _collect_employers(relations),
            "relations": [relation.to_dict() for relation in relations],
        }

    def __repr__(self) -> str:
        return f"{self.id}: {self.name}"


def _collect_spellings(source_details: _SourceDetails) -> list[str]:
    counts: Counter[str] = Counter()
    for _, details in source_details:
        counts.update(details.spellings)
    return [spelling for spelling, _ in counts.most_common()]


def _collect_mentions(source_details: _SourceDetails) -> list[Passage]:
    return sorted(Passage(source, *mention) for source, details in source_details for mention in details.mentions)


def _collect_employers(relations: list[DatedRelation]) -> list[str]:
    counts = Counter(relation.value for relation in relations if relation.type == "employer")
    return [employer for employer, _ in counts.most_common()]


def _select_canonical_name(names: list[Name]) -> Name:
    """Return the most frequent of the fullest names, given the name of each document entity.

    One text's misspelling or extra word must not rename a person: it can add only a patronymic or a numeral.
    """
    if len(set(names)) == 1:
        return names[0]
    normalized = {name: normalize_name_across_documents(name) for name in names}
    core_names = {name: (parts.first, parts.last) for name, parts in normalized.items()}
    core_counts = Counter(core_names[name] for name in names)

    def get_sort_key(name: Name) -> tuple[int, ...]:
        is_complete, last_level, first_level, _, _, is_formal, _ = get_name_rank(normalized[name])
        return is_complete, last_level, first_level, is_formal, core_counts[core_names[name]]

    best_core_name = core_names[max(normalized, key=get_sort_key)]
    gender_counts = Counter(name.gender for name in names if name.gender)
    gender = max(gender_counts, key=gender_counts.__getitem__, default=None)
    matching = [name for name in names if core_names[name] == best_core_name]
    name = build_canonical_name([name for name in matching if name.gender in (None, gender)] or matching)
    return name._replace(gender=name.gender or gender)
