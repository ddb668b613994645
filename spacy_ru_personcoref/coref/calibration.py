"""Calibrate the product of a chain's link probabilities into the probability that a mention means its person."""

from math import log
from typing import NamedTuple

from ..ml.activations import compute_logit
from ..ml.linear import FeatureWeights, LinearRanker
from ..morphology.pronouns import HE_OR_SHE, ME, YOU
from ..morphology.referents import Referent
from .antecedent_probabilities import AntecedentProbabilities
from .clusters import Cluster, Clusters
from .document_context import DocumentContext
from .pointer_probabilities import ClusterDistribution, PointerProbabilities

_MAX_NAME_DISTANCE = 1000  # tokens since the chain's last name
_DEFAULT_NAME_DISTANCE = 200  # of a mention before the chain's first name


class Link(NamedTuple):
    """A noun or a pronoun in the cluster of a named person."""

    context: DocumentContext
    clusters: Clusters
    mention: int
    referent: Referent
    name_distance: int
    direct_probability: float  # that its own antecedent is in its cluster
    pointer_probability: float  # of its cluster's name; the propagated probability for a network without pointers


def get_bias(link: Link, _: None) -> float:
    return 1


def score_propagated_probability(link: Link, _: None) -> float:
    return compute_logit(link.clusters.confidences[link.mention])


def score_direct_probability(link: Link, _: None) -> float:
    return 0 if link.referent.pronoun_label in (ME, YOU) else compute_logit(link.direct_probability)


def score_pointer_probability(link: Link, _: None) -> float:
    return compute_logit(link.pointer_probability)


def is_first_person(link: Link, _: None) -> float:
    return link.referent.pronoun_label == ME


def is_second_person(link: Link, _: None) -> float:
    return link.referent.pronoun_label == YOU


def is_third_person_in_speech(link: Link, _: None) -> float:
    return (
        link.referent.pronoun_label in HE_OR_SHE
        and link.context.enclosing_utterances[link.clusters.head_indexes[link.mention]] is not None
    )


def is_noun(link: Link, _: None) -> float:
    return link.referent.kind == "noun"


def score_name_distance(link: Link, _: None) -> float:
    return log(1 + link.name_distance)


def get_dialogue_density(link: Link, _: None) -> float:
    """Links are less reliable in fiction than in news."""
    return link.context.dialogue_density


CALIBRATION: LinearRanker[Link, None] = LinearRanker(
    "confidence",
    *(get_bias, score_propagated_probability, score_direct_probability, score_pointer_probability),
    *(is_first_person, is_second_person),
    *(is_third_person_in_speech, is_noun, score_name_distance, get_dialogue_density),
)


def calibrate(
    context: DocumentContext,
    clusters: Clusters,
    antecedents: AntecedentProbabilities,
    pointers: PointerProbabilities,
    weights: FeatureWeights,
) -> None:
    """Replace `clusters.confidence` of each noun and pronoun of a named person. Other mentions keep the raw product."""
    last_name_indexes: dict[Cluster, int] = {}
    calibrated = {}
    for mention, cluster in enumerate(clusters.by_mention):
        head_index = clusters.head_indexes[mention]
        if clusters.candidates[mention].name:
            last_name_indexes[cluster] = head_index
        elif cluster.name_chain:
            distance = head_index - last_name_indexes.get(cluster, head_index - _DEFAULT_NAME_DISTANCE)
            direct_probability = sum(
                probability
                for antecedent, probability in antecedents[mention]
                if clusters.by_mention[antecedent] is cluster
            )
            referent = clusters.referents[mention]
            pointer_probability = (
                ClusterDistribution(clusters, pointers.names[mention]).get_probability(cluster)
                if mention in pointers.names
                else clusters.confidences[mention]
            )
            link = Link(
                context,
                clusters,
                mention,
                referent,
                min(distance, _MAX_NAME_DISTANCE),
                direct_probability,
                pointer_probability,
            )
            (calibrated[mention],) = CALIBRATION.predict(link, [None], weights)
    for mention, confidence in calibrated.items():
        clusters.confidences[mention] = confidence
