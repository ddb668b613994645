"""Morphological analysis with pymorphy3. A bundled table of frequent words is ten times as fast, and is tried first."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import pymorphy3_dicts_ru
from pymorphy3 import MorphAnalyzer, units

from ..data import Arrays, read_model
from .normalization import normalize_word

# The lemma; the analyses, most probable first, as "tag|score|tag|score"; and whether the word is in the dictionary.
DictionaryEntry = tuple[str, str, bool]


@cache
def get_morph_analyzer() -> MorphAnalyzer:
    """Return the shared pymorphy3 analyzer."""
    # The units for initials and unknown prefixes are omitted: they are slow and inaccurate on names.
    # The explicit path overrides PYMORPHY2_DICT_PATH, which Natasha's users set to an incompatible dictionary.
    return MorphAnalyzer(
        pymorphy3_dicts_ru.get_path(),
        units=[
            units.DictionaryAnalyzer(),
            units.NumberAnalyzer(score=0.9),
            units.PunctuationAnalyzer(score=0.9),
            [units.RomanNumberAnalyzer(score=0.9), units.LatinAnalyzer(score=0.9)],
            units.KnownSuffixAnalyzer(score_multiplier=0.5, min_word_length=4),
            units.UnknAnalyzer(),
        ],
    )


def is_in_dictionary(norm: str) -> bool:
    """Return True if the pymorphy3 dictionary contains the normalized word."""
    return get_morph_analyzer().word_is_known(norm)


def look_up_word(norm: str) -> DictionaryEntry:
    """Return the entry of a normalized word, from the table of frequent words or else from pymorphy3."""
    return _load_common_words().get(norm) or analyze_with_pymorphy(norm)


def analyze_with_pymorphy(norm: str) -> DictionaryEntry:
    """Return the entry of a normalized word, bypassing the table of frequent words."""
    parses = get_morph_analyzer().parse(norm)
    packed_analyses = "|".join([f"{parse.tag}|{round(parse.score, 2)}" for parse in parses])
    best_parse = parses[0]
    analyzer_unit, *_ = best_parse.methods_stack[0]
    return normalize_word(best_parse.normal_form), packed_analyses, type(analyzer_unit) is units.DictionaryAnalyzer


def unpack_analyses(packed_analyses: str) -> list[tuple[str, float]]:
    """Return the tag string and the score of each analysis of a `DictionaryEntry`."""
    fields = packed_analyses.split("|")
    return list(zip(fields[::2], map(float, fields[1::2]), strict=True))


class _CommonWordTable:
    """Precomputed entries, over the arrays of `build_common_words`."""

    def __init__(self, arrays: Arrays) -> None:
        words = _unpack_lines(arrays["words"])
        self._rows = dict(zip(words, range(len(words)), strict=True))
        self._lemmas, self._lemma_ids = _unpack_lines(arrays["lemmas"]), arrays["lemma_of"].data
        self._analyses, self._analysis_ids = _unpack_lines(arrays["readings"]), arrays["readings_of"].data
        self._in_vocabulary = arrays["known"].data

    def get(self, norm: str) -> DictionaryEntry | None:
        row = self._rows.get(norm)
        if row is None:
            return None
        lemma = self._lemmas[self._lemma_ids[row]]
        return lemma, self._analyses[self._analysis_ids[row]], bool(self._in_vocabulary[row])


@cache
def _load_common_words() -> _CommonWordTable:
    return _CommonWordTable(read_model("common_words"))


def build_common_words(norms: Iterable[str]) -> Arrays:
    """Return the arrays of `models/common_words.npz` for the given normalized words."""
    words = sorted(set(norms))
    lemmas, analyses, in_vocabulary = zip(*map(analyze_with_pymorphy, words), strict=True)
    arrays = {"words": _pack_lines(words), "known": np.array(in_vocabulary, np.uint8)}
    for values_name, ids_name, column in (("lemmas", "lemma_of", lemmas), ("readings", "readings_of", analyses)):
        distinct_values, ids = np.unique(column, return_inverse=True)
        arrays |= {values_name: _pack_lines(distinct_values), ids_name: ids.astype(np.uint32)}
    return arrays


def _pack_lines(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def _unpack_lines(packed: np.ndarray) -> tuple[str, ...]:
    """Return a tuple, because the garbage collector would traverse a list on every full collection."""
    return tuple(packed.tobytes().decode().split("\n"))
