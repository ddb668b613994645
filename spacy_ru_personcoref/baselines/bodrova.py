"""Bodrova and Grafeeva (2016): the features of Table III, logistic regression and the Disjoint constraint."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ..linking.resolver import Passage
from ..ml.linear import CategoricalScorer
from ..names.clustering.canonical_name import make_chain
from ..names.clustering.easy_first import EasyFirstPartition
from ..types import ChainRecord, MentionRecord

MODEL = "bodrova"
STRICT, RELAXED, FIRST_LETTER, NONE_FIELD, DISMATCH = range(5)  # the feature values, named as in the paper
VALUES_PER_FEATURE = 5
# The paper pairs all mentions. Pairing each distinct one with this many predecessors keeps the time linear.
_MAX_PAIR_DISTANCE = 200


class MentionAttributes(NamedTuple):
    """The attributes of a mention that the paper compares. Name parts are in lowercase."""

    firstname: str | None
    lastname: str | None
    patronymic: str | None
    gender: str | None
    address: str | None
    has_descriptor: bool


class PairFeatures(NamedTuple):
    """The features of Table III."""

    firstname: int
    lastname: int
    patronymic: int
    gender: int
    address: int
    descriptor: int  # two bits: which of the mentions have one

    @property
    def is_disjoint(self) -> bool:
        """True if the paper's Disjoint constraint forbids linking the two mentions."""
        return DISMATCH in (self.firstname, self.lastname, self.gender)


def get_mention_attributes(mention: MentionRecord) -> MentionAttributes:
    """Return the attributes of a name mention. A nickname replaces a missing surname."""
    name = mention.name
    parts = (name.firstname, name.lastname or name.nickname, name.patronymic)
    firstname, lastname, patronymic = (part and part.lower() for part in parts)
    has_descriptor = mention.descriptor is not None
    return MentionAttributes(firstname, lastname, patronymic, name.gender, mention.address, has_descriptor)


def _match_part(left: str | None, right: str | None) -> int:
    if left is None or right is None:
        return NONE_FIELD
    if left == right:
        return STRICT
    if min(len(left), len(right)) == 1:
        return FIRST_LETTER if left[0] == right[0] else DISMATCH
    is_close = left in right or right in left or Levenshtein.distance(left, right, score_cutoff=2) < 3
    return RELAXED if is_close else DISMATCH


def _match_exactly(left: str | None, right: str | None) -> int:
    return NONE_FIELD if left is None or right is None else STRICT if left == right else DISMATCH


def compute_attribute_pair_features(earlier: MentionAttributes, later: MentionAttributes) -> PairFeatures:
    """Return the feature values for two mentions, given in text order."""
    return PairFeatures(
        _match_part(earlier.firstname, later.firstname),
        _match_part(earlier.lastname, later.lastname),
        _match_part(earlier.patronymic, later.patronymic),
        _match_exactly(earlier.gender, later.gender),
        _match_exactly(earlier.address, later.address),
        2 * earlier.has_descriptor + later.has_descriptor,
    )


def iter_nearby_pairs(count: int) -> Iterator[tuple[int, int]]:
    """Yield the pairs (earlier, later) of indexes below `count` that are at most `_MAX_PAIR_DISTANCE` apart."""
    return ((earlier, later) for later in range(count) for earlier in range(max(0, later - _MAX_PAIR_DISTANCE), later))


def resolve_name_chains(passage: Passage) -> list[ChainRecord]:
    """Return the chains of the names in `passage`, merged easy-first by the pair classifier."""
    scorer = CategoricalScorer(passage.models[MODEL])
    mentions_by_attributes: dict[MentionAttributes, list[MentionRecord]] = {}
    for mention in passage.names:
        mentions_by_attributes.setdefault(get_mention_attributes(mention), []).append(mention)
    distinct_attributes, mention_groups = list(mentions_by_attributes), list(mentions_by_attributes.values())

    def score_pair(left: int, right: int) -> float | None:
        """Return the logit of the pair, or None if it is negative or the pair is disjoint."""
        features = compute_attribute_pair_features(
            distinct_attributes[min(left, right)], distinct_attributes[max(left, right)]
        )
        if features.is_disjoint:
            return None
        logit = scorer.score(features)
        return None if logit < 0 else logit

    clusters = EasyFirstPartition(len(mention_groups), lambda left, right: score_pair(left, right) is None)
    clusters.merge_easy_first(
        (score, *pair) for pair in iter_nearby_pairs(len(mention_groups)) if (score := score_pair(*pair)) is not None
    )
    return [
        make_chain(mention for index in members for mention in mention_groups[index])
        for members in clusters.get_clusters()
    ]
