"""Build the social network of a collection: kinship, employers, who speaks to whom, and who co-occurs with whom."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from ..registry import Person
from ..registry.document_entities import DocumentEntity, decode_entity_details
from ..registry.person import DatedRelation
from ..text.normalization import encode_utf8, normalize_word
from .cooccurrence import PersonMention, iter_cooccurrences
from .escaping import escape_control_characters

if TYPE_CHECKING:
    import networkx

_MAX_POSITIONS = 5
_CHUNK_BYTES = 1 << 20

_Pair = tuple[int, int]  # two people's indexes, in ascending order


def to_graph(people: Iterable[Person]) -> networkx.Graph:
    """Return an undirected graph with a node for each of `people` and for each of their employers.

    A pair has at most one edge, because Gephi would merge parallel ones. Its `together` attribute counts shared
    co-occurrence windows, `speaking` the quotes that one of the two addresses to the other, and `stated` the texts
    that state their relation. Its `kind` is that relation's type, or else "speaking" or "together".
    """
    import networkx

    people = list(people)
    node_ids = [_sanitize_xml(person.id) for person in people]
    graph = networkx.Graph()
    for node_id, person in zip(node_ids, people, strict=True):
        graph.add_node(
            node_id,
            type="person",
            label=_sanitize_xml(person.name),
            gender=person.gender or "",
            positions=_sanitize_xml("; ".join(person.positions[:_MAX_POSITIONS])),
            mentions=person.mention_count,
            texts=len(person.sources),
            known=person.is_known,
        )
    window_counts, quote_counts = _count_interactions(people)
    for left, right in sorted(window_counts.keys() | quote_counts.keys()):
        window_count, quote_count = window_counts[left, right], quote_counts[left, right]
        graph.add_edge(
            node_ids[left],
            node_ids[right],
            weight=window_count + quote_count,
            together=window_count,
            speaking=quote_count,
            kind="speaking" if quote_count else "together",
        )
    for person in people:
        _add_relation_edges(graph, person)
    return graph


def _add_relation_edges(graph: networkx.Graph, person: Person) -> None:
    """Add or update an edge for each employer and each relative of `person` who is in `graph`."""
    relations_by_node: dict[str, list[DatedRelation]] = defaultdict(list)
    for relation in person.relations:
        if relation.type == "employer":
            node_id = _sanitize_xml(f"organization:{normalize_word(relation.value)}")
            graph.add_node(node_id, type="organization", label=_sanitize_xml(relation.value))
            relations_by_node[node_id].append(relation)
        elif relation.object:
            relative = relation.object if relation.subject is person else relation.subject
            relations_by_node[_sanitize_xml(relative.id)].append(relation)
    for node_id, relations in relations_by_node.items():
        if node_id in graph:
            best = max(relations, key=lambda relation: relation.confidence)
            graph.add_edge(_sanitize_xml(person.id), node_id, kind=best.type, stated=len(relations))
            edge = graph.edges[_sanitize_xml(person.id), node_id]
            edge.update(subject=_sanitize_xml(best.subject.id), confidence=best.confidence)
            edge["weight"] = edge.setdefault("together", 0) + edge.setdefault("speaking", 0) + len(relations)


def to_graphml(people: Iterable[Person]) -> Iterator[bytes]:
    """Yield the GraphML of `to_graph(people)` in chunks of whole lines."""
    import networkx

    with tempfile.TemporaryFile() as file:  # a large graph and its XML would not fit in memory together
        networkx.write_graphml(to_graph(people), file, named_key_ids=True)
        file.seek(0)
        yield from iter(lambda: b"".join(file.readlines(_CHUNK_BYTES)), b"")


def _sanitize_xml(text: str) -> str:
    """Return `text` without the characters that XML cannot represent, such as control characters."""
    return encode_utf8(escape_control_characters(text)).decode().replace("\ufffe", "").replace("\uffff", "")


def _count_interactions(people: Sequence[Person]) -> tuple[Counter[_Pair], Counter[_Pair]]:
    """Return the number of shared windows and the number of addressed quotes for each pair."""
    entities_by_source: dict[str, list[tuple[int, DocumentEntity]]] = defaultdict(list)
    for person_index, person in enumerate(people):
        for entity in person.document_entities:
            entities_by_source[entity.source].append((person_index, entity))
    window_counts, quote_counts = Counter[_Pair](), Counter[_Pair]()
    for entities in entities_by_source.values():
        person_by_chain: dict[int | None, int] = {entity.chain_index: person_index for person_index, entity in entities}
        mentions: list[PersonMention] = []
        for person_index, entity in entities:
            details = decode_entity_details(entity)
            mentions += [PersonMention(start, end, person_index) for start, end, _, _ in details.mentions]
            for _, _, _, _, addressee_chain in details.quotes:
                if (addressee_index := person_by_chain.get(addressee_chain, person_index)) != person_index:
                    quote_counts[min(person_index, addressee_index), max(person_index, addressee_index)] += 1
        window_counts.update(iter_cooccurrences(mentions))
    return window_counts, quote_counts
