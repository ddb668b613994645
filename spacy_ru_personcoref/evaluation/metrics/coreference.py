"""MUC, B³, CEAF-e, LEA and mention F1, summed over a corpus as the CoNLL reference scorer does.

Each metric takes the gold and the predicted clusters of one document, in which no mention occurs twice.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from math import comb

import numpy as np
from spacy.scorer import PRFScore

from .prf import PRFCounts, Scores

Clustering = Sequence[Collection[Hashable]]


def score_muc(gold: Clustering, predicted: Clustering) -> PRFCounts:
    """Return the counts of the link-based MUC metric."""
    return score_both_directions(_count_muc_recall, gold, predicted)


def score_b_cubed(gold: Clustering, predicted: Clustering) -> PRFCounts:
    """Return the counts of the mention-based B³ metric."""
    return score_both_directions(_count_b_cubed_recall, gold, predicted)


def score_lea(gold: Clustering, predicted: Clustering) -> PRFCounts:
    """Return the counts of the link-based entity-aware (LEA) metric."""
    return score_both_directions(_count_lea_recall, gold, predicted)


def score_ceaf_e(gold: Clustering, predicted: Clustering) -> PRFCounts:
    """Return the counts of entity-based CEAF, from the optimal one-to-one alignment of the clusters."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and every pipeline loads the scorers

    similarity = np.zeros((len(gold), len(predicted)))
    for gold_index, overlaps in enumerate(_count_overlaps(gold, predicted)):
        for predicted_index, overlap in overlaps.items():
            total_size = len(gold[gold_index]) + len(predicted[predicted_index])
            similarity[gold_index, predicted_index] = 2 * overlap / total_size
    credit = float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())
    return PRFCounts(credit, len(predicted), credit, len(gold))


_METRICS = {"muc": score_muc, "b3": score_b_cubed, "ceafe": score_ceaf_e, "lea": score_lea}
_CONLL_METRICS = ("muc", "b3", "ceafe")


def score_corpus(documents: Iterable[tuple[Clustering, Clustering]]) -> Scores:
    """Return every metric over the (gold, predicted) clusterings in `documents`.

    "conll" is the mean of MUC, B³ and CEAF-e. A repeated mention counts once, in its first cluster.
    """
    totals = dict.fromkeys(_METRICS, PRFCounts())
    mention_score = PRFScore()
    for gold, predicted in documents:
        gold, predicted = _deduplicate_mentions(gold), _deduplicate_mentions(predicted)
        for metric, score_document in _METRICS.items():
            totals[metric] += score_document(gold, predicted)
        mention_score.score_set(set(chain.from_iterable(predicted)), set(chain.from_iterable(gold)))
    scores = {metric: counts.to_dict() for metric, counts in totals.items()}
    scores["mentions"] = mention_score.to_dict()
    scores["conll"] = {
        statistic: sum(scores[metric][statistic] for metric in _CONLL_METRICS) / len(_CONLL_METRICS)
        for statistic in "prf"
    }
    return scores


def score_both_directions[Annotation](
    count_recall: Callable[[Annotation, Annotation], tuple[float, float]], gold: Annotation, predicted: Annotation
) -> PRFCounts:
    """Return the counts of a metric whose precision is its recall with `gold` and `predicted` swapped.

    count_recall: Takes (gold, predicted), and returns the numerator and the denominator of recall.
    """
    return PRFCounts(*count_recall(predicted, gold), *count_recall(gold, predicted))


def group_by_label[Mention](labels: Mapping[Mention, Hashable]) -> list[list[Mention]]:
    """Return the clusters of the mentions that have equal values in `labels`, in order of first occurrence."""
    clusters = defaultdict(list)
    for mention, label in labels.items():
        clusters[label].append(mention)
    return list(clusters.values())


def _count_overlaps(gold: Clustering, predicted: Clustering) -> list[Counter[int]]:
    """Return, for each gold cluster, the number of its mentions in each predicted cluster, by that cluster's index."""
    cluster_indexes = {mention: index for index, cluster in enumerate(predicted) for mention in cluster}
    return [Counter(cluster_indexes[mention] for mention in cluster if mention in cluster_indexes) for cluster in gold]


def _count_muc_recall(gold: Clustering, predicted: Clustering) -> tuple[float, float]:
    correct_link_count = sum(overlaps.total() - len(overlaps) for overlaps in _count_overlaps(gold, predicted))
    return correct_link_count, sum(len(cluster) - 1 for cluster in gold)


def _count_b_cubed_recall(gold: Clustering, predicted: Clustering) -> tuple[float, float]:
    credit = sum(
        overlap * overlap / len(cluster)
        for cluster, overlaps in zip(gold, _count_overlaps(gold, predicted), strict=True)
        for overlap in overlaps.values()
    )
    return credit, sum(map(len, gold))


def _count_lea_recall(gold: Clustering, predicted: Clustering) -> tuple[float, float]:
    credit = 0.0
    for cluster, overlaps in zip(gold, _count_overlaps(gold, predicted), strict=True):
        if len(cluster) == 1:  # a singleton's only link is to itself
            credit += any(len(predicted[index]) == 1 for index in overlaps)
        else:
            credit += len(cluster) * sum(comb(overlap, 2) for overlap in overlaps.values()) / comb(len(cluster), 2)
    return credit, sum(map(len, gold))


def _deduplicate_mentions(clusters: Clustering) -> Clustering:
    cluster_indexes: dict[Hashable, int] = {}
    for index, cluster in enumerate(clusters):
        for mention in cluster:
            cluster_indexes.setdefault(mention, index)
    return group_by_label(cluster_indexes)
