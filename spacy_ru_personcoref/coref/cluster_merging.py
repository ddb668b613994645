"""Merge each unnamed cluster («князь», «она») into a named person, by a linear ranker over whole clusters."""

from collections import Counter, defaultdict
from math import log

from ..data import load_word_labels
from ..ml.linear import FeatureWeights, LinearRanker
from ..morphology.person_nouns import is_job_title, is_relational_person_noun
from ..morphology.pronouns import HE_OR_SHE, ME, YOU
from . import thresholds
from .antecedent_probabilities import AntecedentProbabilities
from .clusters import Cluster, Clusters, is_single_person
from .constraints import CONSTRAINTS
from .document_context import DocumentContext
from .pointer_probabilities import ClusterDistribution, PointerProbabilities

_INDEFINITE_DETERMINERS = ("один", "другой", "какой-то", "некий", "каждый", "всякий", "такой", "какой")
_MENTIONS_BEFORE, _MENTIONS_AFTER = 150, 40  # the window that candidates come from
_MAX_CANDIDATES = 7
_MAX_SAMPLED_MENTIONS = 12


class UnnamedCluster:
    """An unnamed person's cluster, with the context of its first mentions."""

    def __init__(
        self,
        context: DocumentContext,
        clusters: Clusters,
        cluster: Cluster,
        antecedents: AntecedentProbabilities,
        pointers: PointerProbabilities,
        noun_holders: dict[str, list[Cluster]],
        topic: Cluster | None,
    ) -> None:
        self.clusters, self.cluster, self.topic = clusters, cluster, topic
        self.mentions = sorted(cluster.mentions)[:_MAX_SAMPLED_MENTIONS]
        self.first_mention = first_mention = self.mentions[0]
        self.noun_lemma = next(
            filter(None, (clusters.referents[mention].noun_lemma for mention in self.mentions)), None
        )
        self.noun_holders = noun_holders.get(self.noun_lemma or "", [])
        self.is_relative_of_speaker = context.is_relative_of_speaker(clusters.head_indexes[first_mention])
        self.is_in_speech = context.enclosing_utterances[clusters.head_indexes[first_mention]] is not None
        self.preceding_distances = self._measure_named_distances(
            range(first_mention - 1, max(-1, first_mention - _MENTIONS_BEFORE), -1)
        )
        self.following_distances = self._measure_named_distances(
            range(first_mention + 1, min(len(clusters.by_mention), first_mention + _MENTIONS_AFTER))
        )
        self.link_probabilities: dict[Cluster, float] = defaultdict(float)  # from this cluster's mentions
        self.backward_link_probabilities: dict[Cluster, float] = defaultdict(float)  # from later names to this cluster
        self._sum_link_probabilities(antecedents)
        self.pointed_names = _average_pointed_names(clusters, pointers, self.mentions)
        self.first_pointed_names = _average_pointed_names(clusters, pointers, self.mentions[:1])
        sentences = [context.tokens.get_sentence(clusters.head_indexes[mention], 25) for mention in self.mentions]
        self.shared_sentence_counts = Counter(
            other
            for span in sentences
            for other in {clusters.by_mention[mention] for mention in clusters.find_mentions(span.start, span.stop)}
        )
        self.excluded = {
            clusters.by_mention[other]
            for mention in self.mentions
            for rule in CONSTRAINTS
            for other in rule(context, clusters, mention)
        }
        preceding_lexeme = context.tokens.get_lexeme(clusters.head_indexes[first_mention] - 1)
        self.adjacent_speakers, self.alternate_speakers = _find_neighboring_speakers(context, clusters, self.mentions)
        self.is_indefinite = preceding_lexeme.lemma in _INDEFINITE_DETERMINERS
        self.is_modified = (
            clusters.candidates[first_mention].first_index < clusters.head_indexes[first_mention]
            or clusters.candidates[first_mention].last_index > clusters.head_indexes[first_mention]
        )

    def _measure_named_distances(self, mentions: range) -> dict[Cluster, int]:
        """Return the token distance to each compatible named cluster among `mentions`, the nearest first."""
        clusters, distances = self.clusters, {}
        for mention in mentions:
            other = clusters.by_mention[mention]
            if other.name_chain and other not in distances and self.cluster.can_merge(other):
                distances[other] = abs(clusters.head_indexes[mention] - clusters.head_indexes[self.first_mention])
                if len(distances) == _MAX_CANDIDATES:
                    break
        return distances

    def _sum_link_probabilities(self, antecedents: AntecedentProbabilities) -> None:
        cluster_by_mention = self.clusters.by_mention
        for mention in self.mentions:
            for antecedent, probability in antecedents[mention]:
                self.link_probabilities[cluster_by_mention[antecedent]] += probability
        self.first_link_probabilities = defaultdict[Cluster, float](float)
        for antecedent, probability in antecedents[self.first_mention]:
            self.first_link_probabilities[cluster_by_mention[antecedent]] += probability
        stop = min(self.mentions[-1] + _MAX_SAMPLED_MENTIONS, self.first_mention + 2 * _MENTIONS_AFTER)
        for mention in range(self.first_mention + 1, min(stop, len(cluster_by_mention))):
            if cluster_by_mention[mention].name_chain:
                self.backward_link_probabilities[cluster_by_mention[mention]] += sum(
                    probability
                    for antecedent, probability in antecedents[mention]
                    if cluster_by_mention[antecedent] is self.cluster
                )

    def get_candidates(self) -> list[Cluster]:
        """Return the named clusters that this one may be merged into."""
        preceding = [] if self.is_relative_of_speaker else self.preceding_distances
        nearby = [
            *preceding,
            *list(self.following_distances)[:2],
            *self.noun_holders[:_MAX_CANDIDATES],
            *self.pointed_names.get_probable_clusters(),
        ]
        return [
            cluster
            for cluster in dict.fromkeys(nearby)
            if cluster not in self.excluded and self.cluster.can_merge(cluster)
        ]


def _average_pointed_names(
    clusters: Clusters, pointers: PointerProbabilities, mentions: list[int]
) -> ClusterDistribution:
    return ClusterDistribution(
        clusters,
        (
            (name, probability / len(mentions))
            for mention in mentions
            for name, probability in pointers.names.get(mention, ())
        ),
    )


def _find_neighboring_speakers(
    context: DocumentContext, clusters: Clusters, mentions: list[int]
) -> tuple[set[Cluster], set[Cluster]]:
    """Return the speakers one turn away and two turns away from the turns that `mentions` speak."""
    speakers: tuple[set[Cluster], set[Cluster]] = set(), set()
    for mention in mentions:
        for offset in (-2, -1, 1, 2):
            turn = context.find_adjacent_turn(clusters.head_indexes[mention], offset)
            if turn and (source := clusters.find_mention(turn.source)) is not None:
                speakers[abs(offset) - 1].add(clusters.by_mention[source])
    return speakers


def get_bias(unnamed: UnnamedCluster, person: Cluster) -> float:
    return 1


def score_first_mention_link(unnamed: UnnamedCluster, person: Cluster) -> float:
    return log(1 + 200 * unnamed.first_link_probabilities.get(person, 0.0)) / 5


def score_mention_links(unnamed: UnnamedCluster, person: Cluster) -> float:
    return min(unnamed.link_probabilities.get(person, 0.0), 1.0) ** 0.5


def score_backward_links(unnamed: UnnamedCluster, person: Cluster) -> float:
    return min(unnamed.backward_link_probabilities.get(person, 0.0), 1.0) ** 0.5


def get_pointer_probability(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.pointed_names.get_probability(person)


def get_pointer_log_odds(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.pointed_names.get_log_odds(person)


def get_first_pointer_probability(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.first_pointed_names.get_probability(person)


def has_same_noun(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.noun_lemma in person.noun_lemmas


def is_only_noun_holder(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.noun_holders == [person]


def is_nearest_noun_holder(unnamed: UnnamedCluster, person: Cluster) -> float:
    return next((cluster for cluster in unnamed.preceding_distances if cluster in unnamed.noun_holders), None) is person


def has_competing_noun_holder(unnamed: UnnamedCluster, person: Cluster) -> float:
    return person not in unnamed.noun_holders and any(
        cluster in unnamed.preceding_distances for cluster in unnamed.noun_holders
    )


def score_preceding_proximity(unnamed: UnnamedCluster, person: Cluster) -> float:
    return (
        max(0.0, 1 - log(1 + unnamed.preceding_distances[person]) / 7) if person in unnamed.preceding_distances else 0
    )


def is_nearest_preceding(unnamed: UnnamedCluster, person: Cluster) -> float:
    return next(iter(unnamed.preceding_distances), None) is person


def is_named_only_later(unnamed: UnnamedCluster, person: Cluster) -> float:
    return person not in unnamed.preceding_distances and next(iter(unnamed.following_distances), None) is person


def is_mentioned_before_and_after(unnamed: UnnamedCluster, person: Cluster) -> float:
    return person in unnamed.preceding_distances and person in unnamed.following_distances


def score_shared_sentences(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.shared_sentence_counts[person] / len(unnamed.mentions)


def is_adjacent_speaker(unnamed: UnnamedCluster, person: Cluster) -> float:
    return person in unnamed.adjacent_speakers


def is_alternate_turn_speaker(unnamed: UnnamedCluster, person: Cluster) -> float:
    return person in unnamed.alternate_speakers


def score_mention_count(unnamed: UnnamedCluster, person: Cluster) -> float:
    return min(log(len(person.mentions)), 4.0) / 4


def has_only_pronouns(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.noun_lemma is None


def is_topic_pronoun(unnamed: UnnamedCluster, person: Cluster) -> float:
    """In a biography, an unlinked pronoun tends to be the main subject."""
    return unnamed.noun_lemma is None and person is unnamed.topic


def has_same_honorific(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.noun_lemma in load_word_labels("honorifics") and unnamed.noun_lemma in person.noun_lemmas


def has_relational_noun(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.noun_lemma is not None and is_relational_person_noun(unnamed.noun_lemma)


def is_different_job(unnamed: UnnamedCluster, person: Cluster) -> float:
    return (
        unnamed.noun_lemma is not None
        and unnamed.noun_lemma not in person.noun_lemmas
        and is_job_title(unnamed.noun_lemma)
    )


def is_indefinite(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.is_indefinite


def is_modified(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.is_modified


def is_in_speech(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.is_in_speech


def score_cluster_size(unnamed: UnnamedCluster, person: Cluster) -> float:
    return log(len(unnamed.mentions))


def has_same_gender(unnamed: UnnamedCluster, person: Cluster) -> float:
    return unnamed.cluster.gender is not None and unnamed.cluster.gender == person.gender


CLUSTER_MERGING: LinearRanker[UnnamedCluster, Cluster] = LinearRanker(
    "identity",
    *(get_bias, score_first_mention_link, score_mention_links, score_backward_links),
    *(get_pointer_probability, get_pointer_log_odds, get_first_pointer_probability),
    *(has_same_noun, is_only_noun_holder, is_nearest_noun_holder, has_competing_noun_holder, has_same_honorific),
    *(
        score_preceding_proximity,
        is_nearest_preceding,
        is_named_only_later,
        is_mentioned_before_and_after,
        score_shared_sentences,
        score_mention_count,
    ),
    *(
        has_only_pronouns,
        is_topic_pronoun,
        has_relational_noun,
        is_different_job,
        is_indefinite,
        is_modified,
        is_in_speech,
    ),
    *(score_cluster_size, has_same_gender, is_adjacent_speaker, is_alternate_turn_speaker),
)


def merge_unnamed_clusters(
    context: DocumentContext,
    clusters: Clusters,
    antecedents: AntecedentProbabilities,
    pointers: PointerProbabilities,
    weights: FeatureWeights,
) -> None:
    """Merge each unnamed person into a named one if that is more probable than not.

    weights: The feature weights of `CLUSTER_MERGING`.
    """
    distinct = list(dict.fromkeys(clusters.by_mention))
    noun_holders = defaultdict(list)
    for person in distinct:
        if person.name_chain:
            for noun in sorted(person.noun_lemmas):
                noun_holders[noun].append(person)
    named_clusters = [cluster for cluster in distinct if cluster.name_chain]
    if not named_clusters:
        return
    topic = (
        named_clusters[0]
        if 3 * len(named_clusters[0].mentions) > sum(len(cluster.mentions) for cluster in named_clusters)
        else None
    )
    linked_back = {  # by a later name
        clusters.by_mention[antecedent]
        for mention, candidate in enumerate(clusters.candidates)
        for antecedent, probability in (antecedents[mention] if candidate.name else ())
        if probability > thresholds.MIN_MERGE_PROBABILITY
    }
    for cluster in distinct:
        if _is_unnamed_person(cluster) and (
            len(cluster.mentions) > 1
            or cluster.pronoun_labels
            or not cluster.noun_lemmas.isdisjoint(noun_holders)
            or _has_named_antecedent(clusters, antecedents, cluster)
            or cluster in linked_back
            or _average_pointed_names(clusters, pointers, cluster.mentions).get_probable_clusters()
        ):
            unnamed = UnnamedCluster(context, clusters, cluster, antecedents, pointers, noun_holders, topic)
            best, probability = CLUSTER_MERGING.select_best(unnamed, unnamed.get_candidates(), weights)
            if best and probability >= thresholds.MIN_MERGE_PROBABILITY:
                clusters.link_mention(unnamed.first_mention, best.mentions[0], probability)


def _is_unnamed_person(cluster: Cluster) -> bool:
    is_third_person = cluster.pronoun_labels.isdisjoint((ME, YOU)) and bool(
        cluster.noun_lemmas or cluster.pronoun_labels & HE_OR_SHE
    )
    return (
        not cluster.name_chain and cluster.is_person_by_rule is None and is_third_person and is_single_person(cluster)
    )


def _has_named_antecedent(clusters: Clusters, antecedents: AntecedentProbabilities, cluster: Cluster) -> bool:
    return any(
        clusters.by_mention[antecedent].name_chain and probability > thresholds.MIN_LINK_PROBABILITY
        for antecedent, probability in antecedents[cluster.mentions[0]]
    )
