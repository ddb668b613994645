"""Restore the surrogates of entities other than people in a new text, also where it writes them in another format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations

from ..text.edits import Edit
from .entity_table import EntityTable, make_value_id
from .labels import normalize_value
from .recognizers.birth_date import MONTHS
from .recognizers.entity import ADDRESS, DATE_OF_BIRTH, DRIVER_LICENSE, PASSPORT, PHONE
from .text_scanner import Window
from .value_index import ValueIndex, compute_signature, is_short_number

# In a new text, a year or a few characters are more probably not the surrogate.
_AMBIGUOUS_SIGNATURE = re.compile(r".{0,3}|(?:19|20)\d\d")
_RUN = re.compile(r"\d+|[^\W\d_]+")
_PREFIX_LENGTH = 6  # of a signature, by which a word is recognized as its possible start
_MAX_CHARACTERS_PER_SYMBOL = 2  # a letter or a digit, and a separator
_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_SERIES_AND_NUMBER = re.compile(r"\D*(\d\d)\D{0,3}(\d\d)\D*(\d{6})\D*")
_ADDRESS_TERMS = {"г": "город", "ул": "улица", "пер": "переулок", "д": "дом", "корп": "корпус", "кв": "квартира"}
_ABBREVIATION = re.compile(rf"\b({'|'.join(_ADDRESS_TERMS)})\. ?")
_STREET_AND_HOUSE = re.compile(r"[А-ЯЁ][а-яё].*\d")
_MAX_ADDRESS_PARTS = 10

type _Variants = Iterator[tuple[str, str]]  # spellings of a surrogate, each with the text that restores it


class EntityRestorer:
    """Finds the surrogates of a key, whatever their spacing, punctuation and letter case."""

    def __init__(self, table: EntityTable) -> None:
        self._originals = table.surrogates
        variants: dict[str, dict[str, str]] = defaultdict(dict)  # by signature, a spelling for each original
        for spelling, original in _iter_variants(table):
            variants[compute_signature(spelling)].setdefault(original, spelling)
        # A variant that stands for several originals is not restored.
        pairs = [(spelling, text) for group in variants.values() if len(group) == 1 for text, spelling in group.items()]
        self._pairs_by_signature = {
            signature: pair
            for pair in [*pairs, *reversed(table.surrogates.items())]
            if not _AMBIGUOUS_SIGNATURE.fullmatch(signature := compute_signature(pair[0]))
        }
        self._index = ValueIndex(self._pairs_by_signature)
        self._lookaheads: dict[str, int] = defaultdict(int)  # by the prefix of a signature
        for signature in self._pairs_by_signature:
            for length in range(1, _PREFIX_LENGTH + 1):
                lookahead = _MAX_CHARACTERS_PER_SYMBOL * (len(signature) + _PREFIX_LENGTH)
                self._lookaheads[signature[:length]] = max(self._lookaheads[signature[:length]], lookahead)

    def get_lookahead(self, word: str) -> int:
        """Return the number of characters that `find_edits` needs after `word`, or 0 if no surrogate starts in it."""
        prefixes = (compute_signature(run)[:_PREFIX_LENGTH] for run in _RUN.findall(word))
        return max((self._lookaheads.get(prefix, 0) for prefix in prefixes), default=0)

    def find_edits(self, window: Window) -> Iterator[Edit]:
        """Yield an edit for each surrogate that starts in `window`. They may overlap."""
        text = window.text[window.start :]
        for start, end, signature in self._index.find_matches(text):
            spelling, (surrogate, original) = text[start:end], self._pairs_by_signature[signature]
            if window.contains(window.start + start) and (not is_short_number(signature) or spelling in surrogate):
                original = self._originals.get(spelling, original)
                # A match excludes the final period of an abbreviation, which may end the sentence too.
                end += original.endswith(".") and text.startswith(".", end)
                yield Edit(window.start + start, window.start + end, original)


def _iter_variants(table: EntityTable) -> _Variants:
    for surrogate, original in table.surrogates.items():
        for label, iter_label_variants in _VARIANTS_BY_LABEL.items():
            if make_value_id(label, normalize_value(label, surrogate)) in table.surrogate_owners:
                yield from iter_label_variants(surrogate, original)


def _iter_phone_variants(surrogate: str, original: str) -> _Variants:
    """A Russian number may start with «+7», with «8» or with its area code."""
    if match := re.fullmatch(r"7?(\d{10})", compute_signature(normalize_value(PHONE, surrogate))):
        yield from ((prefix + match[1], original) for prefix in ("+7", "8", ""))


def _iter_date_variants(surrogate: str, original: str) -> _Variants:
    """The real date is written in the format that the text uses."""
    yield from zip(_format_date(surrogate), _format_date(original), strict=False)


def _format_date(spelling: str) -> list[str]:
    if not (match := _ISO_DATE.fullmatch(normalize_value(DATE_OF_BIRTH, spelling))):
        return []
    year, month, day = match.groups()
    return [match[0], f"{day}.{month}.{year}", f"{int(day)} {MONTHS[int(month) - 1]} {year}"]


def _iter_document_variants(surrogate: str, original: str) -> _Variants:
    """A series and a number may have the word «номер» between them."""
    if (fake := _SERIES_AND_NUMBER.fullmatch(surrogate)) and (real := _SERIES_AND_NUMBER.fullmatch(original)):
        yield from ((fake.expand(template), real.expand(template)) for template in (r"\1\2 \3", r"\1\2 номер \3"))


def _iter_address_variants(surrogate: str, original: str) -> _Variants:
    """An address may lose its first or last parts, such as the postal code, and may spell out its abbreviations."""
    fake_parts, real_parts = surrogate.split(","), original.split(",")
    pairs = [(surrogate, original)]
    if len(fake_parts) == len(real_parts) <= _MAX_ADDRESS_PARTS:
        pairs += [
            (",".join(fake_parts[start:stop]).strip(), ",".join(real_parts[start:stop]).strip())
            for start, stop in combinations(range(len(fake_parts) + 1), 2)
        ]
    for fake, real in pairs:
        if _STREET_AND_HOUSE.search(fake):
            yield fake, real
            yield _ABBREVIATION.sub(lambda match: f"{_ADDRESS_TERMS[match[1]]} ", fake), real


_VARIANTS_BY_LABEL: dict[str, Callable[[str, str], _Variants]] = {
    PHONE: _iter_phone_variants,
    DATE_OF_BIRTH: _iter_date_variants,
    PASSPORT: _iter_document_variants,
    DRIVER_LICENSE: _iter_document_variants,
    ADDRESS: _iter_address_variants,
}
