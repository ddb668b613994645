"""Build the index of people in the HTML report: its rows, their order and their colors."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import NamedTuple

from ...registry import Person
from ..relation_labels import get_relation_label
from .document import NAMED, NON_PERSON, UNNAMED, ChainView

_OTHER_NAMED = "other"  # a named chain that belongs to none of the listed people, as with a watch-list
_GROUP_ORDER = (NAMED, _OTHER_NAMED, UNNAMED, NON_PERSON)
_COLOR_COUNT = 12  # the classes k0 to k11 in data/html_report/style.css
_MAX_DESCRIPTORS = 3
_MAX_MEMBERS = 8

type _ChainId = tuple[int, int]  # a document's index in the report, and a chain's index in that document


class DocumentSummary(NamedTuple):
    """The fields of a `DocumentView` that the index needs."""

    source: str
    title: str
    chain_views: Mapping[int, ChainView]


class DocumentLink(NamedTuple):
    """A document that mentions the person of a row."""

    document_index: int | None  # None for a document that is in the store but not in the report
    title: str
    mention_count: int


class RelationItem(NamedTuple):
    """A position, an employer or a relative of the person of a row."""

    label: str
    value: str
    row_index: int | None = None  # of a relative


@dataclass
class IndexRow:
    group: str
    label: str
    descriptors: Sequence[str]
    search_terms: Iterable[str]
    mention_count: int
    chain_ids: list[_ChainId]
    links: list[DocumentLink] = field(default_factory=list)
    relations: list[RelationItem] = field(default_factory=list)
    index: int = 0
    color_index: int | None = None

    @property
    def description(self) -> str:
        return "; ".join(self.descriptors[:_MAX_DESCRIPTORS])

    @property
    def search_text(self) -> str:
        """The distinct words of the label and the search terms."""
        return " ".join(dict.fromkeys(word for term in (self.label, *self.search_terms) for word in term.split()))


def strip_directories(source: str) -> str:
    """Return `source` without its directories, unless it is a URL. A shared report must not disclose local paths."""
    return source if "://" in source else PureWindowsPath(source).name or source


def build_index_rows(
    documents: Sequence[DocumentSummary], people: Iterable[Person] | None, titles: Mapping[str, str]
) -> list[IndexRow]:
    """Return a row for each of `people` and for each chain that belongs to none of them, in display order.

    people: None gives every chain a row of its own, and lists the named ones as people.
    titles: The title of each document, by source.
    """
    index_by_source = {document.source: document_index for document_index, document in enumerate(documents)}
    rows = [_build_person_row(person, documents, index_by_source, titles) for person in people or ()]
    assigned_ids = {chain_id for row in rows for chain_id in row.chain_ids}
    for document_index, document in enumerate(documents):
        for chain_index, chain_view in document.chain_views.items():
            if (chain_id := (document_index, chain_index)) not in assigned_ids:
                group, label, descriptors, search_terms, _, mention_count, _ = chain_view
                group = _OTHER_NAMED if group == NAMED and people is not None else group
                links = [DocumentLink(document_index, document.title, mention_count)]
                rows.append(IndexRow(group, label, descriptors, search_terms, mention_count, [chain_id], links))
    rows.sort(key=lambda row: (_GROUP_ORDER.index(row.group), -row.mention_count))
    for row_index, row in enumerate(rows):
        row.index = row_index
    _append_member_labels(rows, documents)
    _add_relations(rows, documents)
    _assign_colors(rows)
    return rows


def _build_person_row(
    person: Person, documents: Sequence[DocumentSummary], index_by_source: Mapping[str, int], titles: Mapping[str, str]
) -> IndexRow:
    mention_counts: Counter[str] = Counter()
    chain_ids = []
    for entity in person.document_entities:
        mention_counts[entity.source] += entity.mention_count
        document_index = index_by_source.get(entity.source)
        if document_index is not None and entity.chain_index in documents[document_index].chain_views:
            chain_ids.append((document_index, entity.chain_index))
    views = [documents[document_index].chain_views[chain_index] for document_index, chain_index in chain_ids]
    links = [
        DocumentLink(
            index_by_source.get(source), titles.get(source) or strip_directories(source), mention_counts[source]
        )
        for source in sorted(mention_counts, key=lambda source: index_by_source.get(source, len(documents)))
    ]
    chain_descriptors = list(dict.fromkeys(descriptor for view in views for descriptor in view.descriptors))
    has_several_sources = len(mention_counts) > 1
    descriptors = (
        (person.positions or chain_descriptors) if has_several_sources else (chain_descriptors or person.positions)
    )
    search_terms = [*person.spellings, *person.aliases, *(term for view in views for term in view.search_terms)]
    return IndexRow(NAMED, person.name, descriptors, search_terms, person.mention_count, chain_ids, links)


def _append_member_labels(rows: Sequence[IndexRow], documents: Sequence[DocumentSummary]) -> None:
    """Append the labels of its members to the label of each plural chain: «они: Пьер, Наташа»."""
    labels = {chain_id: row.label for row in rows for chain_id in row.chain_ids}
    for row in rows:
        if row.chain_ids:
            document_index, chain_index = row.chain_ids[0]
            member_indexes = documents[document_index].chain_views[chain_index].member_indexes
            members = [labels[document_index, index] for index in member_indexes if (document_index, index) in labels]
            if members:
                row.label += ": " + ", ".join(members[:_MAX_MEMBERS]) + "…" * (len(members) > _MAX_MEMBERS)


def _add_relations(rows: Sequence[IndexRow], documents: Sequence[DocumentSummary]) -> None:
    """Give each row its distinct relations: positions, employers and then relatives, the most often stated first."""
    rows_by_chain = {chain_id: row for row in rows for chain_id in row.chain_ids}
    for row in rows:
        counts: Counter[RelationItem] = Counter()
        for document_index, chain_index in row.chain_ids:
            for relation in documents[document_index].chain_views[chain_index].relations:
                is_subject = relation.subject == chain_index
                label = get_relation_label(relation.type, is_subject=is_subject)
                if relation.object is None:
                    counts[RelationItem(label, relation.value)] += 1
                elif relative := rows_by_chain.get(
                    (document_index, relation.object if is_subject else relation.subject)
                ):
                    counts[RelationItem(label, relative.label, relative.index)] += 1
        row.relations = sorted(
            counts, key=lambda item: (item.row_index is not None, item.label != "position", -counts[item])
        )


def _assign_colors(rows: Sequence[IndexRow]) -> None:
    """Color the named rows greedily, so that no two of one document share a color. Rows left over stay gray."""
    used_colors: dict[int, set[int]] = defaultdict(set)  # by document index
    use_counts = [0] * _COLOR_COUNT
    for row in rows:
        document_indexes = {document_index for document_index, _ in row.chain_ids}
        free_colors = set(range(_COLOR_COUNT)).difference(*(used_colors[index] for index in document_indexes))
        if row.group == NAMED and free_colors:
            row.color_index = min(sorted(free_colors), key=use_counts.__getitem__)
            use_counts[row.color_index] += 1
            for document_index in document_indexes:
                used_colors[document_index].add(row.color_index)
