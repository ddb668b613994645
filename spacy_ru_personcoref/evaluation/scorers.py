"""Scorers for `spacy evaluate`. They compare character offsets, so the two tokenizations may differ."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..pipeline.gold import get_gold_clusters, get_person_entities, get_person_identities, has_only_person_clusters
from ..pipeline.storage.doc_storage import read_annotations, read_chains
from .metrics.coreference import Clustering, group_by_label, score_corpus


def score_names(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score exact name spans against the person entities of the reference Docs that have entity annotation.

    RETURNS: `person_mentions_p`, `_r` and `_f`. They are None if the references have no person entities.
    """
    score = PRFScore()
    for example in examples:
        if example.reference.has_annotation("ENT_IOB"):
            gold_spans = {(entity.start_char, entity.end_char) for entity in get_person_entities(example.reference)}
            predicted_spans = {
                (name.start_char, name.end_char) for name in read_annotations(example.predicted).get_names()
            }
            score.score_set(predicted_spans, gold_spans)
    has_gold = score.tp + score.fn > 0
    return {f"person_mentions_{statistic}": value if has_gold else None for statistic, value in score.to_dict().items()}


def score_chains(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score whole phrases against gold clusters or, in a reference without clusters, names against their `kb_id`s.

    RETURNS: `coref_METRIC_p`, `_r` and `_f` for each metric. They are None if no reference has either annotation.
    """
    clusterings = [pair for example in examples if (pair := _get_clusterings(example))]
    return {
        f"coref_{metric}_{statistic}": value if clusterings else None
        for metric, statistics in score_corpus(clusterings).items()
        for statistic, value in statistics.items()
    }


def _get_clusterings(example: Example) -> tuple[Clustering, Clustering] | None:
    """Return the gold and the predicted clusters, or None if the reference has no coreference annotation."""
    is_person_only = has_only_person_clusters(example.reference)
    chains = [
        chain.record.mentions for chain in read_chains(example.predicted) if chain.is_person or not is_person_only
    ]
    if reference := [
        cluster for cluster in get_gold_clusters(example.reference) if len(cluster) > 1 or not is_person_only
    ]:
        phrase_clusters = [[(mention.phrase_start, mention.phrase_end) for mention in chain] for chain in chains]
        return reference, [cluster for cluster in phrase_clusters if len(cluster) > 1]
    if kb_ids := {(start, end): kb_id for start, end, kb_id in get_person_identities(example.reference) if kb_id}:
        name_clusters = [
            [(mention.start_char, mention.end_char) for mention in chain if mention.kind == "name"] for chain in chains
        ]
        return group_by_label(kb_ids), [cluster for cluster in name_clusters if cluster]
    return None
