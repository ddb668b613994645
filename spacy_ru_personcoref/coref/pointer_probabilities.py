"""The output of the network's pointers: each mention's named person, and each turn's speaker and addressee."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from ..speech.utterance import Utterance
from .clusters import Cluster, Clusters

MIN_POINTER_PROBABILITY = 0.005  # a lower one is not stored, so this also smooths the log odds
_MIN_CANDIDATE_PROBABILITY = 0.05

type MentionProbabilities = list[tuple[int, float]]  # one mention of each probable person; the remainder is for nobody


class ClusterDistribution:
    """A pointer's probabilities, summed by the current clusters of their mentions."""

    def __init__(self, clusters: Clusters, probabilities: Iterable[tuple[int, float]]) -> None:
        self.by_cluster: dict[Cluster, float] = defaultdict(float)
        for mention, probability in probabilities:
            self.by_cluster[clusters.by_mention[mention]] += probability
        self._null_probability = max(0.0, 1 - sum(self.by_cluster.values()))

    def get_probability(self, cluster: Cluster) -> float:
        return self.by_cluster.get(cluster, 0.0)

    def get_log_odds(self, cluster: Cluster) -> float:
        """Return the smoothed log odds of `cluster` against nobody."""
        probability = self.get_probability(cluster) + MIN_POINTER_PROBABILITY
        return log(probability / (self._null_probability + MIN_POINTER_PROBABILITY))

    def get_probable_clusters(self) -> list[Cluster]:
        return [cluster for cluster, probability in self.by_cluster.items() if probability > _MIN_CANDIDATE_PROBABILITY]


class ParticipantProbabilities(NamedTuple):
    speaker: MentionProbabilities
    addressee: MentionProbabilities


@dataclass
class PointerProbabilities:
    """Both tables are empty for a network without pointers."""

    names: dict[int, MentionProbabilities] = field(default_factory=dict)  # by the index of an unnamed mention
    participants: dict[Utterance, ParticipantProbabilities] = field(default_factory=dict)
