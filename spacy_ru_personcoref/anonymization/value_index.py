"""Find known values in a text, whatever their letter case, spacing and punctuation, in linear time."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from ..text.ranges import include_paired_brackets

MIN_SIGNATURE_LENGTH = 3
_MAX_SIGNATURE_LENGTH = 300  # bounds the work at each position of a text
_MIN_DISTINCTIVE_DIGITS = 8
_RUN = re.compile(r"(\d+|[^\W\d_]+)")
_SEPARATOR = re.compile(r"[\W_]+")
_VALUE_BOUNDARY = re.compile(r"\t|\n[^\S\n]*\n|[^\w\s]{5}")


class ValueMatch(NamedTuple):
    """An occurrence of an indexed value. `start` and `end` are character offsets."""

    start: int
    end: int
    signature: str


def compute_signature(value: str) -> str:
    """Return the letters and digits of `value` in lower case, with «е» for «ё»."""
    return _SEPARATOR.sub("", _fold_case(value))


def is_short_number(signature: str) -> bool:
    """Return True if the digits in `signature` may coincide with a sum: the code «770-001» is not «770 001 руб.»."""
    return len(signature) < _MIN_DISTINCTIVE_DIGITS and signature.isdecimal()


def _fold_case(text: str) -> str:
    """Return `text` in lower case, with the same offsets. `str.lower` makes two characters of «İ»."""
    return text.replace("İ", "i").lower().replace("ё", "е").replace("ς", "σ")


class ValueIndex:
    """A set of signatures to search for. A match starts and ends with a whole word or a whole run of digits."""

    def __init__(self, signatures: Iterable[str] = ()) -> None:
        self._signatures: dict[str, str] = {}
        self._lengths_by_prefix: dict[str, list[int]] = {}  # in descending order
        for signature in signatures:
            self.add_signature(signature)

    @classmethod
    def from_tables(cls, signatures: dict[str, str], lengths_by_prefix: dict[str, list[int]]) -> ValueIndex:
        """Return an index that keeps its state in the two tables, so that a stored one opens in constant time."""
        index = cls()
        index._signatures, index._lengths_by_prefix = signatures, lengths_by_prefix
        return index

    def add_signature(self, signature: str, value_id: str = "") -> None:
        """Add a result of `compute_signature`, unless it is present. A very short or long one is never matched."""
        self._signatures.setdefault(signature, value_id)
        prefix = signature[:MIN_SIGNATURE_LENGTH]
        lengths = self._lengths_by_prefix.get(prefix, [])
        if MIN_SIGNATURE_LENGTH <= len(signature) <= _MAX_SIGNATURE_LENGTH and len(signature) not in lengths:
            self._lengths_by_prefix[prefix] = sorted([*lengths, len(signature)], reverse=True)

    def find_matches(self, text: str) -> Iterator[ValueMatch]:
        """Yield the occurrences in `text`, ordered by start and then longest first. They may overlap."""
        if not self._signatures:
            return
        fragments = _RUN.split(_fold_case(text))  # the runs are at the odd indexes
        boundaries, runs = list(accumulate(map(len, fragments))), fragments[1::2]
        joined, offsets = "".join(runs), [0, *accumulate(map(len, runs))]
        ends_by_offset = dict(zip(offsets[1:], boundaries[1::2], strict=True))
        for offset, start in zip(offsets, boundaries[::2], strict=True):
            for length in self._lengths_by_prefix.get(joined[offset : offset + MIN_SIGNATURE_LENGTH], ()):
                end = ends_by_offset.get(offset + length)
                signature = joined[offset : offset + length] if end else ""
                if end and signature in self._signatures and not _VALUE_BOUNDARY.search(text, start, end):
                    yield ValueMatch(*_include_punctuation(text, start, end), signature)


def _include_punctuation(text: str, start: int, end: int) -> tuple[int, int]:
    """Extend a match over a leading «+» or «@», and over a bracket whose pair is inside it."""
    return include_paired_brackets(text, start - text.endswith(("+", "@"), 0, start), end)
