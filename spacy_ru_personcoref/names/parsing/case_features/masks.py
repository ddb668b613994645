"""Bit masks over the 12 (gender, case) labels: the return values of the case features."""

from collections.abc import Iterable

from ....text.lexemes import CASES, make_case_mask
from ....types import FEMALE, MALE

FEMININE_OFFSET = len(CASES)
LABEL_COUNT = 2 * len(CASES)
ALL_LABELS = 0b111111_111111
GENDER_MASKS = {MALE: 0b111111, FEMALE: 0b111111 << FEMININE_OFFSET, None: ALL_LABELS}


def build_label_mask(cases: Iterable[int], gender: str | None = None) -> int:
    """Return the mask of `cases` in `gender`, or in both genders if `gender` is None."""
    return expand_case_mask(make_case_mask(cases)) & GENDER_MASKS[gender]


def expand_case_mask(case_mask: int) -> int:
    """Return the label mask that has the cases of the six-bit `case_mask` in both genders."""
    return case_mask | case_mask << FEMININE_OFFSET
