"""Select the subjects that the `keep` argument exempts from anonymization."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from ..names.matching.comparison import MatchLevel, compare_names
from ..names.matching.normalized_name import normalize_name
from ..names.matching.similarity import are_names_compatible
from ..names.parsing.parser import parse_name
from ..types import Name
from .spans import Subject


def find_kept_subjects(subjects: Sequence[Subject], keep: Iterable[str]) -> set[Subject]:
    """Return the subjects whom a name in `keep` identifies. A name that fits two different people keeps neither."""
    kept: set[Subject] = set()
    for allowed_name in map(parse_name, keep):
        matching = [subject for subject in subjects if _is_identified_by(subject.name, allowed_name)]
        if all(are_names_compatible(left.name, right.name) for left, right in combinations(matching, 2)):
            kept.update(matching)
    return kept


def _is_identified_by(name: Name, allowed_name: Name) -> bool:
    """Return True if `allowed_name` identifies `name`.

    A bare «Белова» may be anyone, so keeping «Анна Белова» requires that first name or its initial.
    """
    if not are_names_compatible(name, allowed_name):
        return False
    comparison = compare_names(normalize_name(name), normalize_name(allowed_name))
    if allowed_name.lastname and name.lastname:
        has_first_name = comparison.first is not MatchLevel.MISSING or not allowed_name.firstname
        return comparison.last in (MatchLevel.SAME, MatchLevel.PART) and has_first_name
    if allowed_name.lastname or name.lastname:  # without a surname on both sides, both other parts must match
        return comparison.first is MatchLevel.SAME and comparison.patronymic is MatchLevel.SAME
    return MatchLevel.SAME in (comparison.first, comparison.nickname)
