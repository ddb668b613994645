"""Fits the decision trees of Toldova and Ionov (2017)."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier
from spacy.tokens import Doc

from ..baselines.toldova.noun_phrases import build_given_phrases, find_noun_phrases
from ..baselines.toldova.resolve import PairResolver
from ..data import Arrays
from ..errors import PersonCorefError
from ..pipeline.gold import NO_CHAINS_MESSAGE, get_cluster_groups, get_given_mentions

_MIN_LEAF_FRACTION = 0.005  # of the samples
# The fraction of positive samples at which a leaf predicts a link. Negatives far outnumber positives, so 0.5 would
# lose recall. Tuned on RuCor's training split.
_MIN_POSITIVE_FRACTION = 0.3


def fit_tree(docs: Iterable[Doc], component: Any) -> dict[str, Arrays]:
    """Return the decision tree of the `person_coref` component's resolver, fitted on `docs`, by model name.

    The tree is stored as its positive leaves. Each has a value per feature: 1 if true, -1 if false, 0 if not tested.
    """
    resolver = component.resolver
    if not isinstance(resolver, PairResolver) or resolver.system.rules:
        raise PersonCorefError("This resolver has no tree to fit. Set `resolver` to one that has, such as ml_updated.")
    pair_groups = [group for doc in docs for group in _extract_pair_features(doc, component, resolver)]
    if not pair_groups:
        raise PersonCorefError(NO_CHAINS_MESSAGE)
    labels = np.concatenate([np.arange(len(group)) == 0 for group in pair_groups])
    classifier = DecisionTreeClassifier(min_samples_leaf=_MIN_LEAF_FRACTION, random_state=0)
    classifier.fit(np.concatenate(pair_groups), labels)
    leaves = list(_find_positive_leaves(classifier, 0, np.zeros(len(resolver.feature_names), np.int8)))
    return {resolver.name: {"leaves": np.array(leaves, np.int8).reshape(-1, len(resolver.feature_names))}}


def _extract_pair_features(doc: Doc, component: Any, resolver: PairResolver) -> Iterator[np.ndarray]:
    """Yield a feature matrix for each anaphor.

    The first row is the positive pair, with the closest gold antecedent. The other rows are the negative pairs, with
    each noun phrase between the two.
    """
    clusters = [get_given_mentions(group) for group in get_cluster_groups(doc)]
    cluster_by_offsets = {
        (mention.start_char, mention.end_char): cluster_index
        for cluster_index, cluster in enumerate(clusters)
        for mention in cluster
    }
    gold_phrases = build_given_phrases(doc, [mention for cluster in clusters for mention in cluster])
    gold_heads = {phrase.head_index for phrase in gold_phrases}
    phrases = gold_phrases + [phrase for phrase in find_noun_phrases(doc) if phrase.head_index not in gold_heads]
    phrase_order = sorted(range(len(phrases)), key=lambda index: phrases[index].head_index)
    table = resolver.build_phrase_table(
        component.make_training_passage(doc), [phrases[index] for index in phrase_order]
    )
    rows_by_cluster: dict[int, list[int]] = {}
    for row, phrase_index in enumerate(phrase_order):
        if phrase_index < len(gold_phrases):
            mention = phrases[phrase_index].to_given_mention()
            if (cluster_index := cluster_by_offsets.get((mention.start_char, mention.end_char))) is not None:
                rows_by_cluster.setdefault(cluster_index, []).append(row)
    for rows in rows_by_cluster.values():
        for antecedent, anaphor in pairwise(rows):
            yield table.compute_features(resolver.feature_names, anaphor, np.arange(antecedent, anaphor)).T


def _find_positive_leaves(
    classifier: DecisionTreeClassifier, node: int, conditions: np.ndarray
) -> Iterator[np.ndarray]:
    """Yield the conditions of each positive leaf under `node`. `conditions` are those on the path to `node`."""
    tree = classifier.tree_
    if tree.children_left[node] < 0:
        if classifier.classes_[-1] and tree.value[node, 0, -1] >= _MIN_POSITIVE_FRACTION:
            yield conditions
        return
    for child, sign in ((tree.children_left[node], -1), (tree.children_right[node], 1)):
        child_conditions = conditions.copy()
        child_conditions[tree.feature[node]] = sign
        yield from _find_positive_leaves(classifier, child, child_conditions)
