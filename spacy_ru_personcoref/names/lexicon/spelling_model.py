"""A character trigram model that scores the names that are absent from the lexicon."""

from collections.abc import Iterator
from functools import cache
from math import exp

from ...data import load_bundled_model
from .lookup import COST_STEP

_ALPHABET = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_SYMBOL_BY_LETTER = {letter: symbol for symbol, letter in enumerate(_ALPHABET)}
_UNKNOWN_SYMBOL = len(_ALPHABET)  # any other character
_BOUNDARY_SYMBOL = _UNKNOWN_SYMBOL + 1
SYMBOL_COUNT = _BOUNDARY_SYMBOL + 1


@cache
def _load_packed_costs() -> memoryview:
    """Return each trigram's costs in the three columns, 16 bits apart, so that one sum serves all three."""
    male, female, surname = load_bundled_model("lexicon")["spelling"].astype("int64")
    return (male | female << 16 | surname << 32).data


def iter_trigram_ids(lemma: str) -> Iterator[int]:
    """Yield the ids of a word's letter trigrams from right to left, as the ending identifies the name part."""
    context = _BOUNDARY_SYMBOL * SYMBOL_COUNT + _BOUNDARY_SYMBOL
    for letter in reversed(lemma):
        trigram = context * SYMBOL_COUNT + _SYMBOL_BY_LETTER.get(letter, _UNKNOWN_SYMBOL)
        yield trigram
        context = trigram % (SYMBOL_COUNT * SYMBOL_COUNT)
    yield context * SYMBOL_COUNT + _BOUNDARY_SYMBOL


def compute_spelling_probabilities(lemma: str) -> tuple[float, float, float]:
    """Return the probability of a spelling as a male first name, a female first name and a surname."""
    costs = sum(map(_load_packed_costs().__getitem__, iter_trigram_ids(lemma)))
    return exp(-COST_STEP * (costs & 0xFFFF)), exp(-COST_STEP * (costs >> 16 & 0xFFFF)), exp(-COST_STEP * (costs >> 32))
