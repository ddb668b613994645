"""Cluster a text's names by person.

Unambiguous names are clustered easy-first, as in Bodrova and Grafeeva (2016). A name that matches several people is
left out of that step, and its mentions are then assigned one by one.
"""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from ...data import Arrays
from ...ml.linear import CategoricalScorer
from ...text.analysis import AnalyzedText
from ...types import ChainRecord, MentionRecord
from ..matching.comparison import MatchLevel, are_names_conflicting
from ..matching.normalized_name import NormalizedName
from . import thresholds
from .cannot_link import NAME_CANNOT_LINK_RULES
from .canonical_name import make_chain
from .disambiguation import PersonCluster, assign_mentions
from .easy_first import MAX_COMPARED_MEMBERS, EasyFirstPartition
from .must_link import apply_must_link_rules
from .pairs import (
    NameGroup,
    NamePair,
    extract_name_pair_features,
    generate_name_pairs,
    group_mentions_by_name,
    has_all_parts,
)

NAME_PAIR_MODEL = "name_pairs"  # the name of the model that scores pairs
_MAX_COMPARED_EXPANSIONS = 12

# By the index of each ambiguous NameGroup: the prior weight of each NameGroup that it may refer to, by index.
_CandidatePriors = dict[int, dict[int, float]]


class _Expansion(NamedTuple):
    """A more specific name that a short name matches."""

    group_index: int
    has_all_parts: bool  # of the short name
    prior: float


def cluster_names(tokens: AnalyzedText, names: list[MentionRecord], model: Arrays) -> list[ChainRecord]:
    """Return one chain for each person in `names`.

    names: The name mentions of the text, in text order.
    model: The `weights` and `bias` of the logistic regression that scores a pair of names.
    """
    if len(names) < 2:
        return [make_chain([name]) for name in names]
    groups = group_mentions_by_name(names)
    scored_pairs = _score_pairs(tokens, names, groups, model)
    ambiguous = _find_ambiguous_names(groups, [pair for _, pair in scored_pairs])
    clusters = EasyFirstPartition(
        len(groups), lambda left, right: are_names_conflicting(groups[left].name, groups[right].name)
    )
    # Misspellings are merged last: «Павил» conflicts with «Паша», and must not keep it from «Павел».
    for is_misspelling in (False, True):
        clusters.merge_easy_first(
            (score, pair.left, pair.right)
            for score, pair in scored_pairs
            if pair.left not in ambiguous
            and pair.right not in ambiguous
            and _may_be_misspelling(pair, groups) == is_misspelling
        )
    chains = [make_chain(person.mentions) for person in _build_person_clusters(groups, clusters, ambiguous)]
    return apply_must_link_rules(tokens, names, chains)


def _score_pairs(
    tokens: AnalyzedText, names: list[MentionRecord], groups: list[NameGroup], model: Arrays
) -> list[tuple[float, NamePair]]:
    """Return the pairs that may be linked, each with its log-odds."""
    scorer = CategoricalScorer(model)
    scored_pairs = []
    for pair in generate_name_pairs(names, groups):
        score = scorer.score(extract_name_pair_features(pair, groups))
        if (score > 0 or _is_partial_repeat(pair, groups)) and not any(
            constraint(tokens, groups[pair.left], groups[pair.right], pair.comparison)
            for constraint in NAME_CANNOT_LINK_RULES
        ):
            scored_pairs.append((score, pair))
    return scored_pairs


def _is_partial_repeat(pair: NamePair, groups: list[NameGroup]) -> bool:
    """Return True if one name is a part of the other, or a diminutive of a part. Such a pair needs no score."""
    left, right = groups[pair.left].name, groups[pair.right].name
    return (has_all_parts(left, right) or has_all_parts(right, left)) and pair.comparison.last != MatchLevel.VARIANT


def _may_be_misspelling(pair: NamePair, groups: list[NameGroup]) -> bool:
    """Return True if a rare name is a variant of a frequent one."""
    rare_count, frequent_count = sorted((len(groups[pair.left].mentions), len(groups[pair.right].mentions)))
    return (
        frequent_count >= thresholds.FREQUENT_NAME_COUNT
        and rare_count <= thresholds.MAX_MISSPELLED_MENTIONS
        and MatchLevel.VARIANT in pair.comparison
    )


def _is_more_specific(name: NormalizedName, other: NormalizedName) -> bool:
    """Return True if `name` has a part or a gender that `other` lacks or abbreviates."""
    levels = zip(name.completeness, other.completeness, strict=True)
    has_fuller_part = any(level > other_level for level, other_level in levels)
    return has_fuller_part or (other.gender is None and name.gender is not None)


def _find_ambiguous_names(groups: list[NameGroup], pairs: list[NamePair]) -> _CandidatePriors:
    """Return the names that match two conflicting, more specific names, and the rarer variants of such names."""
    expansions: dict[int, list[_Expansion]] = defaultdict(list)
    variants: dict[int, list[int]] = defaultdict(list)  # equally specific names: «Маша» and «Марья»
    for left, right, comparison in pairs:
        for short, full in ((left, right), (right, left)):
            if _is_more_specific(groups[full].name, groups[short].name):
                prior = thresholds.VARIANT_PRIOR if MatchLevel.VARIANT in comparison else 1.0
                expansions[short].append(_Expansion(full, has_all_parts(groups[full].name, groups[short].name), prior))
            elif not _is_more_specific(groups[short].name, groups[full].name):
                variants[short].append(full)
    ambiguous = {
        short: _get_priors([candidate for candidate in candidates if candidate.has_all_parts] or candidates)
        for short, candidates in expansions.items()
        if _has_conflicting_expansions(groups, candidates)
    }
    # A name whose fuller form is ambiguous can join that form only after it is assigned.
    ambiguous |= {
        short: _get_priors(candidates)
        for short, candidates in expansions.items()
        if short not in ambiguous
        and any(candidate.has_all_parts and candidate.group_index in ambiguous for candidate in candidates)
    }
    for short, variant_indexes in variants.items():
        mention_count = len(groups[short].mentions)
        if short in ambiguous or any(
            index in ambiguous and len(groups[index].mentions) > mention_count for index in variant_indexes
        ):
            priors = ambiguous.get(short, _get_priors(expansions[short]))
            ambiguous[short] = priors | dict.fromkeys(variant_indexes, thresholds.VARIANT_PRIOR)
    return ambiguous


def _has_conflicting_expansions(groups: list[NameGroup], expansions: list[_Expansion]) -> bool:
    names = [groups[expansion.group_index].name for expansion in expansions[:_MAX_COMPARED_EXPANSIONS]]
    return any(are_names_conflicting(left, right) for left, right in combinations(names, 2))


def _get_priors(expansions: list[_Expansion]) -> dict[int, float]:
    return {expansion.group_index: expansion.prior for expansion in expansions}


def _build_person_clusters(
    groups: list[NameGroup], clusters: EasyFirstPartition, ambiguous: _CandidatePriors
) -> list[PersonCluster]:
    """Make a person of each cluster of unambiguous names, and then assign the mentions of the ambiguous names."""
    referents: dict[int, list[PersonCluster]] = {}
    names_by_person: dict[PersonCluster, list[NormalizedName]] = defaultdict(list)

    def set_referents(group_index: int, people: list[PersonCluster]) -> None:
        referents[group_index] = people
        for person in people:
            names_by_person[person].append(groups[group_index].name)

    for members in clusters.get_clusters():
        if members[0] not in ambiguous:
            person = PersonCluster()
            for member in members:
                person.add_mentions(groups[member].mentions)
                set_referents(member, [person])
    for group_index in sorted(ambiguous, key=lambda index: _get_assignment_order(groups[index])):
        name, mentions = groups[group_index]
        priors: dict[PersonCluster, float] = {}
        for candidate_index, prior in ambiguous[group_index].items():
            for person in referents.get(candidate_index, []):
                if not any(
                    are_names_conflicting(name, other) for other in names_by_person[person][:MAX_COMPARED_MEMBERS]
                ):
                    priors[person] = max(prior, priors.get(person, 0.0))
        is_first_name_only = bool(name.first) and sum(name.completeness) <= 2
        set_referents(group_index, assign_mentions(mentions, priors, is_first_name_only=is_first_name_only))
    return list(names_by_person)


def _get_assignment_order(group: NameGroup) -> tuple[int, ...]:
    """Sort the fullest names first, and first names before surnames: they show who is salient."""
    return -sum(group.name.completeness), not group.name.first, not group.name.gender, -len(group.mentions)
