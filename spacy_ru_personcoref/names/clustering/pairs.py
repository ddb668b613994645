"""Group a text's mentions by name, generate the candidate pairs of names, and extract each pair's features."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...types import MentionRecord
from ..matching.blocking import get_document_blocking_keys
from ..matching.comparison import MatchLevel, NameComparison, compare_names
from ..matching.normalized_name import NormalizedName, normalize_name

VALUES_PER_FEATURE = len(MatchLevel)
# A name is compared only with this many recent names of each block, so that time stays linear on a list of namesakes.
_BLOCK_WINDOW = 24
_MAX_DISTANCE_SAMPLES = 200
_DISTANCE_BINS = (300, 1500, 6000, 30_000)  # characters


class NameGroup(NamedTuple):
    """A distinct normalized name and all its mentions, in text order."""

    name: NormalizedName
    mentions: list[MentionRecord]


class NamePair(NamedTuple):
    """Two indexes in a list of NameGroups, and the comparison of their names."""

    left: int
    right: int
    comparison: NameComparison


def group_mentions_by_name(mentions: list[MentionRecord]) -> list[NameGroup]:
    """Group `mentions` by normalized name, in order of first occurrence."""
    groups: dict[NormalizedName, list[MentionRecord]] = {}
    for mention in mentions:
        groups.setdefault(normalize_name(mention.name), []).append(mention)
    return [NameGroup(name, members) for name, members in groups.items()]


def generate_name_pairs(mentions: list[MentionRecord], groups: list[NameGroup]) -> Iterator[NamePair]:
    """Yield each pair of `groups` that has a matching name part and no conflict.

    groups: The result of `group_mentions_by_name` for `mentions`.
    """
    group_indexes = {group.name: index for index, group in enumerate(groups)}
    recent_by_block: dict[tuple[str, ...], dict[int, None]] = defaultdict(dict)
    compared: set[tuple[int, int]] = set()
    for mention in mentions:
        name = normalize_name(mention.name)
        index = group_indexes[name]
        for block_key in get_document_blocking_keys(name):
            block = recent_by_block[block_key]
            if index in block and len(block) <= _BLOCK_WINDOW:
                continue
            block.pop(index, None)
            for neighbor in islice(reversed(block), _BLOCK_WINDOW):
                left, right = pair = (neighbor, index) if neighbor < index else (index, neighbor)
                if pair not in compared:
                    compared.add(pair)
                    comparison = compare_names(groups[left].name, groups[right].name)
                    if not comparison.has_conflict and _has_matching_part(comparison):
                        yield NamePair(left, right, comparison)
            block[index] = None


def _has_matching_part(comparison: NameComparison) -> bool:
    return min(comparison.first, comparison.last, comparison.patronymic, comparison.nickname) <= MatchLevel.VARIANT


def has_all_parts(name: NormalizedName, other: NormalizedName) -> bool:
    """Return True if `name` has every part that `other` has, at least as an initial."""
    return all(
        level > 0 or not other_level for level, other_level in zip(name.completeness, other.completeness, strict=True)
    )


def compute_nearest_distances(left: list[MentionRecord], right: list[MentionRecord]) -> list[int]:
    """Return the distance in characters from each mention of the shorter list to the nearest one of the longer.

    Both lists are in text order. A long list is sampled at regular intervals.
    """
    shorter, longer = sorted((left, right), key=len)
    distances = []
    for mention in shorter[:: 1 + len(shorter) // _MAX_DISTANCE_SAMPLES]:
        index = bisect_left(longer, mention.start_char, key=lambda other: other.start_char)
        neighbors = longer[max(0, index - 1) : index + 1]
        distances.append(min(abs(neighbor.start_char - mention.start_char) for neighbor in neighbors))
    return distances


def extract_name_pair_features(pair: NamePair, groups: list[NameGroup]) -> tuple[int, ...]:
    """Return the categorical features of `pair`, each below `VALUES_PER_FEATURE`.

    They are the match levels of the three name parts and of gender (Bodrova and Grafeeva, Table III), which name has
    all parts of the other, and the distance bin.
    """
    left, right, comparison = groups[pair.left], groups[pair.right], pair.comparison
    coverage = has_all_parts(left.name, right.name) + 2 * has_all_parts(right.name, left.name)
    distance_bin = 0  # distance is no evidence if one name has all parts of the other
    if not coverage:
        distance_bin = 1 + bisect_left(_DISTANCE_BINS, min(compute_nearest_distances(left.mentions, right.mentions)))
    surname_match = min(comparison.last, comparison.nickname)
    return comparison.first, surname_match, comparison.patronymic, comparison.gender, coverage, distance_bin
