"""Evaluation of cross-document coreference against Slav-NER's entity ids or NEREL's Wikidata ids."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..corpora.gold_document import GoldDocument
from ..corpora.nerel import read_nerel
from ..corpora.slavner import read_slavner
from ..errors import PersonCorefError
from ..morphology.name_formatting import format_full_name
from ..registry.document_entities import (
    DocumentEntity,
    decode_entity_details,
    extract_document_entities,
    get_chain_dicts,
)
from ..registry.entity_resolution import CrossDocumentResolver
from .metrics.prf import PRFCounts, Scores

ChainId = tuple[str, int]  # a document's name, and the index of a chain in that document


class GoldCollection(NamedTuple):
    """The document-level entities that a pipeline found in a set of documents, with their gold identities."""

    document_entities: list[DocumentEntity]
    identities: dict[ChainId, Counter[str]]  # for each chain, the number of its names with each gold identity


def read_collections(path: Path, split: str) -> Iterator[tuple[str, Iterable[GoldDocument]]]:
    """Yield the name and the documents of each Slav-NER topic, or of one NEREL split.

    path: The directory of either corpus, or of a NEREL split.
    split: The NEREL split. It is ignored for Slav-NER.
    """
    if topics := sorted(directory.parent.name for directory in path.glob("ner/*/ru")):
        yield from ((topic, read_slavner(path, [topic])) for topic in topics)
        return
    for directory in (path / "NEREL-v1.1" / split, path / split, path):
        if any(directory.glob("*.ann")):
            yield directory.name, read_nerel(directory)
            return
    raise PersonCorefError(
        f"{path} is neither Slav-NER (ner/TOPIC/ru/*.tsv) nor NEREL ({split}/*.ann). Pass the directory of either."
    )


def build_gold_collection(nlp: Language, corpus: Iterable[GoldDocument]) -> GoldCollection:
    """Run `nlp` on `corpus`, and return its entities. A gold name counts for the chain whose name overlaps it."""
    collection = GoldCollection([], defaultdict(Counter))
    for gold in corpus:
        entities = extract_document_entities(get_chain_dicts(nlp(gold.text)), gold.name)
        collection.document_entities.extend(entities)
        chain_by_offset = {
            offset: entity.chain_index
            for entity in entities
            for start, end, kind, _ in decode_entity_details(entity).mentions
            if kind == "name"
            for offset in range(start, end)
        }
        for gold_name in gold.persons:
            offsets = reversed(range(gold_name.start, gold_name.end))
            chain_index = next((chain_by_offset[offset] for offset in offsets if offset in chain_by_offset), None)
            if gold_name.identity and chain_index is not None:
                collection.identities[gold.name, chain_index][gold_name.identity] += 1
    return collection


def score_collections(collections: Mapping[str, GoldCollection], weights: Mapping[str, float] | None = None) -> Scores:
    """Resolve the entities of each collection, and return B³, averaged over the persons in several documents.

    weights: The feature weights of entity resolution; by default, the bundled ones.
    RETURNS: "b3" over all collections; "by_name", a baseline that clusters by `chain.name`; and, if there are several
        collections, the scores of each under its name.
    """
    collection_counts = {}
    baseline_counts = PRFCounts()
    for collection_name, (entities, gold_identities) in collections.items():
        persons = CrossDocumentResolver(weights=weights).identify(entities)
        labels = {entity.chain_id: person.index for person in persons for entity in person.document_entities}
        baseline_labels = {entity.chain_id: format_full_name(entity.name) for entity in entities}
        collection_counts[collection_name] = _score_macro_b_cubed(gold_identities, labels)
        baseline_counts += _score_macro_b_cubed(gold_identities, baseline_labels)
    totals = {"b3": sum(collection_counts.values(), PRFCounts()), "by_name": baseline_counts}
    if len(collection_counts) > 1:
        totals |= collection_counts
    return {metric: counts.to_dict() for metric, counts in totals.items()}


def evaluate_cross_document(nlp: Language, path: Path, split: str = "dev") -> Scores:
    """Return the scores of `score_collections` for the corpus that `read_collections` finds at `path`."""
    return score_collections(
        {name: build_gold_collection(nlp, corpus) for name, corpus in read_collections(path, split)}
    )


def _score_macro_b_cubed(
    gold_identities: Mapping[ChainId, Counter[str]], predicted_labels: Mapping[ChainId, Hashable]
) -> PRFCounts:
    """Return counts in which each person in several documents adds the mean B³ precision and recall of their names."""
    overlaps_by_identity: dict[str, Counter[Hashable]] = defaultdict(Counter)
    sources_by_identity: dict[str, set[str]] = defaultdict(set)
    cluster_sizes: Counter[Hashable] = Counter()
    for (source, chain_index), name_counts in gold_identities.items():
        label = predicted_labels[source, chain_index]
        cluster_sizes[label] += name_counts.total()
        for identity, name_count in name_counts.items():
            overlaps_by_identity[identity][label] += name_count
            sources_by_identity[identity].add(source)
    total = PRFCounts()
    for identity, overlaps in overlaps_by_identity.items():
        if len(sources_by_identity[identity]) > 1:
            name_count = overlaps.total()
            precision = sum(overlap**2 / cluster_sizes[label] for label, overlap in overlaps.items()) / name_count
            recall = sum(overlap**2 for overlap in overlaps.values()) / name_count**2
            total += PRFCounts(precision, 1, recall, 1)
    return total
