"""Operations on character ranges, which are pairs of a start and an end offset."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

_CONTENT = re.compile(r"[^\W_](?:.*[^\W_])?", re.DOTALL)
_CLOSING_BY_OPENING = {"(": ")", "[": "]", "{": "}", "«": "»", '"': '"'}
_BRACKET = re.compile("|".join(map(re.escape, [*_CLOSING_BY_OPENING, *_CLOSING_BY_OPENING.values()])))
_MAX_BRACKET_DISTANCE = 2  # characters; a space or a period may separate a bracket from the range


class RangeSet:
    """The union of some character ranges."""

    def __init__(self, ranges: Iterable[tuple[int, int]] = ()) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(ranges):
            self.add_range(start, end)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self._starts, self._ends, strict=True)

    def add_range(self, start: int, end: int) -> None:
        """Add the characters from `start` to `end`. The ranges that they overlap or adjoin become one."""
        if start < end:
            merged = slice(bisect_left(self._ends, start), bisect_right(self._starts, end))
            self._starts[merged] = [min([start, *self._starts[merged]])]
            self._ends[merged] = [max([end, *self._ends[merged]])]

    def overlaps(self, start: int, end: int) -> bool:
        """Return True if any character from `start` to `end` is in the set."""
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] < end

    def covers(self, start: int, end: int) -> bool:
        """Return True if every character from `start` to `end` is in the set."""
        index = bisect_right(self._ends, start)
        return index < len(self._starts) and self._starts[index] <= start and end <= self._ends[index]

    def count_ranges_before(self, offset: int) -> int:
        """Return the number of disjoint ranges that end at or before `offset`."""
        return bisect_right(self._ends, offset)

    def find_uncovered(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Yield the ranges of `text[start:end]` that are outside the set, trimmed to a letter or digit on each side."""
        index = bisect_right(self._ends, start)
        while start < end:
            has_next = index < len(self._starts)
            gap_end = min(self._starts[index], end) if has_next else end
            if start < gap_end and (content := _CONTENT.search(text, start, gap_end)):
                yield content.span()
            start, index = self._ends[index] if has_next else end, index + 1


def include_paired_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the range extended over each adjacent bracket or quotation mark whose pair is inside it.

    «495) 123-45-67» becomes «(495) 123-45-67», and «Кировск (Ленин» becomes «Кировск (Ленин.)».
    """
    for opening, closing in _CLOSING_BY_OPENING.items() if _BRACKET.search(text, start, end) else ():
        opening_count, closing_count = text.count(opening, start, end), text.count(closing, start, end)
        open_count = opening_count % 2 if opening == closing else opening_count - closing_count
        if open_count < 0:
            offset = text.rfind(opening, max(0, start - _MAX_BRACKET_DISTANCE), start)
            start = offset if offset >= 0 and not text[offset + 1 : start].isalnum() else start
        elif open_count > 0:
            offset = text.find(closing, end, end + _MAX_BRACKET_DISTANCE)
            end = offset + 1 if offset >= 0 and not text[end:offset].isalnum() else end
    return start, end
