"""RuCoCo's official LEA, which also scores split antecedents: the members of each plural entity."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from .coreference import Clustering, score_both_directions, score_lea
from .prf import PRFCounts


class ClusterHierarchy(NamedTuple):
    clusters: Clustering
    includes: Sequence[Sequence[int]]  # for each cluster, the indexes of its direct member clusters

    def get_member_mentions(self, cluster_index: int) -> set[Hashable]:
        """Return the mentions of a cluster's direct members and of its leaves, but not of intermediate levels."""
        descendants, stack = set(), list(self.includes[cluster_index])
        while stack:
            if (child := stack.pop()) not in descendants:
                descendants.add(child)
                stack += self.includes[child]
        leaves = {child for child in descendants if not self.includes[child]}
        return {mention for child in leaves.union(self.includes[cluster_index]) for mention in self.clusters[child]}


def score_official_lea(gold: ClusterHierarchy, predicted: ClusterHierarchy) -> PRFCounts:
    """Return one document's counts: LEA over the clusters of two or more mentions, plus the inclusion links."""
    link_counts = score_lea(
        [cluster for cluster in gold.clusters if len(cluster) > 1],
        [cluster for cluster in predicted.clusters if len(cluster) > 1],
    )
    return link_counts + score_both_directions(_count_inclusion_recall, gold, predicted)


def _count_inclusion_recall(gold: ClusterHierarchy, predicted: ClusterHierarchy) -> tuple[float, float]:
    plural_mentions_by_member: dict[Hashable, set[Hashable]] = defaultdict(set)
    for index, cluster in enumerate(predicted.clusters):
        for member in predicted.get_member_mentions(index):
            plural_mentions_by_member[member].update(cluster)
    credit = member_count = 0.0
    for index, cluster in enumerate(gold.clusters):
        members = gold.get_member_mentions(index)
        member_count += len(members)
        credit += sum(len(plural_mentions_by_member[member].intersection(cluster)) for member in members) / len(cluster)
    return credit, member_count
