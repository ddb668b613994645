"""Similarity of two names from different documents, where spellings vary more than `compare_names` allows."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import DamerauLevenshtein

from ...morphology.declension import FAMILY, analyze_name_form
from ...morphology.name_formatting import format_full_name
from ...morphology.surnames import get_masculine_family_key, has_surname_suffix
from ...text.lexemes import CASES
from ...text.normalization import normalize_word
from ...text.phonetic_keys import get_consonant_key, get_phonetic_key
from ...text.transliteration import transliterate_to_cyrillic
from ...types import Name
from ..lexicon.diminutives import get_full_first_names, load_russian_first_names
from ..lexicon.lookup import SURNAME_COLUMN, get_lexicon_probability, is_first_name
from .comparison import MatchLevel, compare_names
from .normalized_name import (
    NormalizedName,
    get_word_phonetic_keys,
    is_latin_name,
    normalize_name,
    normalize_name_across_documents,
)

_LETTERS_PER_EDIT = 3.5
_MAX_EDITS = 2
_MIN_WORD_CHARS = 3


class NameSimilarity(NamedTuple):
    """How two similar names match. CONFLICT here means a close spelling: more distant names have no similarity."""

    first: MatchLevel
    last: MatchLevel
    patronymic: MatchLevel
    is_case_variant: bool = False  # the words that differ are inflected forms of one lemma
    is_reordered: bool = False  # the same words in different name parts
    is_transliterated: bool = False  # one name is a transliteration of the other


def compute_name_similarity(left: NormalizedName, right: NormalizedName) -> NameSimilarity | None:
    """Return how two results of `normalize_name_across_documents` match, or None if they cannot belong to one person.

    Gender is ignored, as it may have been inferred incorrectly in one of the documents.
    """
    first, last, patronymic, _, _, numeral = compare_names(left, right)
    if MatchLevel.CONFLICT in (patronymic, numeral):
        return None
    if MatchLevel.CONFLICT not in (first, last) and min(first, last) <= MatchLevel.VARIANT:
        if is_latin_name(left) == is_latin_name(right):
            return NameSimilarity(first, last, patronymic)
        latin_name, cyrillic_name = (left, right) if is_latin_name(left) else (right, left)
        is_valid = _is_valid_name_transliteration(latin_name, cyrillic_name)
        return NameSimilarity(first, last, patronymic, is_transliterated=True) if is_valid else None
    if _contains_words(left, right) or _contains_words(right, left):
        return NameSimilarity(MatchLevel.MISSING, MatchLevel.MISSING, patronymic, is_reordered=True)
    parts = ((left.first, right.first, first), (left.last, right.last, last))
    conflicts = [(left_words, right_words) for left_words, right_words, level in parts if level is MatchLevel.CONFLICT]
    if conflicts and all(_have_common_lemma(left_words[-1], right_words[-1]) for left_words, right_words in conflicts):
        return NameSimilarity(first, last, patronymic, is_case_variant=True)
    if (
        len(conflicts) == 1
        and _are_close_spellings(*conflicts[0])
        and not _are_distinct_russian_names(left, right, first is MatchLevel.CONFLICT)
    ):
        return NameSimilarity(first, last, patronymic)
    return None


def are_names_compatible(left: Name, right: Name) -> bool:
    """Return True if no part of the two names conflicts, allowing for diminutives, misspellings and transliteration."""
    comparison = compare_names(normalize_name(left), normalize_name(right))
    if comparison.has_conflict:
        return False
    return (
        comparison.last is not MatchLevel.VARIANT
        or compute_name_similarity(normalize_name_across_documents(left), normalize_name_across_documents(right))
        is not None
    )


def is_inflected_form_of(text: str, name: Name) -> bool:
    """Return True if all words of `text` occur in one case of `name`: «Евгения Медведева» is also a male genitive."""
    words = set(normalize_word(text).split())
    return any(words <= set(normalize_word(format_full_name(name, case) or "").split()) for case in range(len(CASES)))


def _is_valid_name_transliteration(latin_name: NormalizedName, cyrillic_name: NormalizedName) -> bool:
    """Check the vowels of a Russian name, which is transliterated letter by letter: «Anna» is not «Инна».

    A foreign name always passes, as its transcription keeps only the consonants.
    """
    if not cyrillic_name.last or not has_surname_suffix(cyrillic_name.last[-1]):
        return True
    pairs = [
        *zip(latin_name.first, cyrillic_name.first[:1], strict=False),
        *zip(latin_name.last[-1:], cyrillic_name.last[-1:], strict=False),
    ]
    return all(_is_valid_word_transliteration(*words) for words in pairs if min(map(len, words)) > 1)


def _is_valid_word_transliteration(latin: str, cyrillic: str) -> bool:
    phonetic_keys = {
        get_phonetic_key(get_masculine_family_key(spelling)) for spelling in transliterate_to_cyrillic(latin)
    }
    if not phonetic_keys.isdisjoint(map(get_phonetic_key, get_full_first_names(cyrillic))):
        return True
    if any(
        has_surname_suffix(spelling) and get_lexicon_probability(get_masculine_family_key(spelling), SURNAME_COLUMN)
        for spelling in transliterate_to_cyrillic(latin)
    ):
        return False  # it spells another surname: «Zaev» is not «Зуев»
    return get_consonant_key(latin) == get_consonant_key(cyrillic) and any(
        key[:1] == get_phonetic_key(cyrillic)[:1] for key in phonetic_keys
    )


def _contains_words(name: NormalizedName, other: NormalizedName) -> bool:
    """Return True if `name` has every word of `other`, in any part.

    For example, «Биби Асия» and «Асия Биби», or a lone «Ромни» that was parsed as a first name.
    """
    keys = get_word_phonetic_keys(other)
    return bool(keys) and len(keys) == len(other.first + other.last) and keys <= get_word_phonetic_keys(name)


def _are_distinct_russian_names(left: NormalizedName, right: NormalizedName, differ_in_first_name: bool) -> bool:
    """Return True if the close words are Russian names, which have one spelling each: «Марина» and «Карина».

    differ_in_first_name: If False, the close words are the surnames, as with «Мороз» and «Морозов».
    """
    has_russian_surname = any(has_surname_suffix(name.last[-1]) for name in (left, right) if name.last)
    if not differ_in_first_name:
        return has_russian_surname
    first_names = left.first[0], right.first[0]
    is_russian = has_russian_surname or load_russian_first_names().issuperset(first_names)
    return is_russian and all(map(is_first_name, first_names))


def _have_common_lemma(left: str, right: str) -> bool:
    return min(len(left), len(right)) >= _MIN_WORD_CHARS and not _get_lemmas(left).isdisjoint(_get_lemmas(right))


@lru_cache(maxsize=50_000)
def _get_lemmas(word: str) -> frozenset[str]:
    return frozenset([word, *(lemma for lemma, _, gender, *_ in analyze_name_form(word) if gender != FAMILY)])


@lru_cache(maxsize=50_000)
def _are_close_spellings(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    """Compare the words of one name part. Several words may also be joined into one, or reduced to one of them."""
    if len(left) == len(right):
        return all(word == other or _is_spelling_variant(word, other) for word, other in zip(left, right, strict=True))
    pairs = {("".join(left), "".join(right))}
    if min(len(left), len(right)) == 1:
        pairs.update(product(left, right))
    return any(_is_spelling_variant(word, other) for word, other in pairs)


def _is_spelling_variant(left: str, right: str) -> bool:
    shorter, longer = sorted((get_phonetic_key(left), get_phonetic_key(right)), key=len)
    if len(shorter) < _MIN_WORD_CHARS:
        return False
    is_truncation = longer.startswith(shorter) and len(longer) < 2 * len(shorter)  # «Мэтт» and «Мэттью»
    edit_count = DamerauLevenshtein.distance(shorter, longer)
    differs_in_vowels = (
        get_consonant_key(left) == get_consonant_key(right)
        and left[0] == right[0]
        and edit_count <= min(_MAX_EDITS, len(longer) // 3)
    )
    return is_truncation or differs_in_vowels or edit_count <= min(_MAX_EDITS, len(longer) / _LETTERS_PER_EDIT)
