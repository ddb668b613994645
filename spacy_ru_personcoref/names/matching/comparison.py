"""Part-by-part comparison of two names, which is finer than the edit distance of Bodrova and Grafeeva (2016)."""

from enum import IntEnum
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from ...caching import small_lru_cache
from ...data import load_word_labels, load_word_set
from ...morphology.surnames import get_masculine_family_key
from ...text.normalization import is_cyrillic
from ...text.phonetic_keys import get_consonant_key, get_phonetic_key
from ...text.transliteration import transliterate_to_cyrillic
from ..lexicon.diminutives import get_full_first_names
from ..lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability, is_first_name
from .normalized_name import NormalizedName

_MIN_MISSPELLING_CHARS = 5
_MISSPELLING_FREQUENCY_RATIO = 100  # a surname this many times rarer than a similar one may be its misspelling


class MatchLevel(IntEnum):
    """How one component of two names matches. A lower value is a closer match."""

    SAME = 0
    PART = 1  # a subset of the words: «Анна» and «Анна Мария»
    VARIANT = 2  # a diminutive, a misspelling or a transliteration
    INITIAL = 3
    MISSING = 4  # at least one of the names lacks the component
    CONFLICT = 5


class NameComparison(NamedTuple):
    """The match level of each component of two names."""

    first: MatchLevel
    last: MatchLevel
    patronymic: MatchLevel
    nickname: MatchLevel
    gender: MatchLevel
    numeral: MatchLevel

    @property
    def has_conflict(self) -> bool:
        """True if any component rules out that the names belong to one person."""
        return MatchLevel.CONFLICT in self


def compare_names(left: NormalizedName, right: NormalizedName) -> NameComparison:
    """Return the match level of each component. Nicknames never conflict, as a person may have several."""
    left_first, left_last, left_patronymic, left_nickname, left_gender, left_numeral = left
    right_first, right_last, right_patronymic, right_nickname, right_gender, right_numeral = right
    is_regnal_conflict = _is_regnal_conflict(right, left) if left_last else _is_regnal_conflict(left, right)
    levels = (
        _match_part(left_first, right_first, True),
        _match_part(left_last, right_last, False),
        _match_part(left_patronymic, right_patronymic, True),
        MatchLevel.SAME if left_nickname is not None and left_nickname == right_nickname else MatchLevel.MISSING,
        _match_exactly(left_gender, right_gender),
        MatchLevel.CONFLICT if is_regnal_conflict else _match_exactly(left_numeral, right_numeral),
    )
    return tuple.__new__(NameComparison, levels)  # skips the generated Python-level __new__ on this hot path


def are_names_conflicting(left: NormalizedName, right: NormalizedName) -> bool:
    """Return True if the two names cannot belong to one person."""
    return compare_names(left, right).has_conflict


def _is_regnal_conflict(ruler: NormalizedName, other: NormalizedName) -> bool:
    """Return True if `ruler` is a regnal name («Пётр I») and `other` has a surname that is not a dynasty's."""
    if ruler.last or not other.last or other.numeral:
        return False
    is_regnal_name = bool(ruler.numeral) or ruler.nickname in load_word_labels("epithets")
    return is_regnal_name and load_word_set("dynasties").isdisjoint(other.last)


def _match_exactly(left: str | None, right: str | None) -> MatchLevel:
    return (
        MatchLevel.MISSING
        if left is None or right is None
        else MatchLevel.SAME
        if left == right
        else MatchLevel.CONFLICT
    )


@small_lru_cache
def _match_part(left: tuple[str, ...], right: tuple[str, ...], is_given_name: bool) -> MatchLevel:
    """Match the words of one name part. `is_given_name` is True for a first name or a patronymic stem."""
    if not left or not right:
        return MatchLevel.MISSING
    if left == right:
        return MatchLevel.SAME if len(left[0]) > 1 else MatchLevel.INITIAL
    shorter, longer = sorted((left, right), key=len)
    if len(shorter) == len(longer):
        level = max(_match_word(*words, is_given_name) for words in zip(left, right, strict=True))
    else:
        best_levels = (min(_match_word(word, other, is_given_name) for other in longer) for word in shorter)
        level = max(MatchLevel.PART, *best_levels)
    return (
        MatchLevel.VARIANT
        if level is MatchLevel.CONFLICT and get_phonetic_key("".join(left)) == get_phonetic_key("".join(right))
        else level
    )


def _match_word(left: str, right: str, is_given_name: bool) -> MatchLevel:
    if left == right:
        return MatchLevel.SAME
    shorter, longer = sorted((left, right), key=len)
    is_cross_script = is_cyrillic(left) != is_cyrillic(right)
    if len(shorter) < 2 or (is_given_name and shorter in load_word_set("long_initials")):
        names = get_full_first_names(longer) if is_given_name else [longer]
        is_transliterated_initial = is_cross_script and get_consonant_key(shorter) == get_consonant_key(longer[:1])
        is_initial = is_transliterated_initial or any(name.startswith(shorter) for name in names)
        return MatchLevel.INITIAL if is_initial else MatchLevel.CONFLICT
    if is_given_name and not get_full_first_names(left).isdisjoint(get_full_first_names(right)):
        return MatchLevel.VARIANT
    is_variant = _is_transliteration(left, right) if is_cross_script else _is_misspelling(left, right, is_given_name)
    return MatchLevel.VARIANT if is_variant else MatchLevel.CONFLICT


def _is_transliteration(left: str, right: str) -> bool:
    """Return True if a Latin and a Cyrillic word, in either order, have the same phonetic key or close consonants."""
    latin, cyrillic = sorted((left, right))
    if any(
        get_phonetic_key(get_masculine_family_key(spelling)) == get_phonetic_key(cyrillic)
        for spelling in transliterate_to_cyrillic(latin)
    ):
        return True
    left_consonants, right_consonants = get_consonant_key(left), get_consonant_key(right)
    max_edits = 1 if max(len(left_consonants), len(right_consonants)) >= 3 else 0
    return DamerauLevenshtein.distance(left_consonants, right_consonants) <= max_edits


def _is_misspelling(left: str, right: str, is_given_name: bool) -> bool:
    """Return True if the phonetic keys are equal, or one edit apart and the words are not two existing names.

    The first letter must match: «Петров» is not «Ветров».
    """
    left_key, right_key = get_phonetic_key(left), get_phonetic_key(right)
    if left_key == right_key:
        return True
    if left_key[:1] != right_key[:1] or max(len(left_key), len(right_key)) < _MIN_MISSPELLING_CHARS:
        return False
    if DamerauLevenshtein.distance(left_key, right_key, score_cutoff=1) > 1:
        return False
    if is_given_name:
        return not (is_first_name(left) and is_first_name(right))
    min_probability, max_probability = sorted(
        (get_lexicon_probability(left, SURNAME_COLUMN), get_lexicon_probability(right, SURNAME_COLUMN))
    )
    return min_probability == 0 or (
        max_probability > _MISSPELLING_FREQUENCY_RATIO * min_probability and not left.endswith(("ов", "ев", "ин"))
    )
