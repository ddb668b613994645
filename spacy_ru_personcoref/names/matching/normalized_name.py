"""The normalized form in which names are compared, and its properties."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...caching import small_lru_cache
from ...data import load_word_set
from ...morphology.declension import fold_ukrainian_letters
from ...morphology.surnames import get_masculine_family_key
from ...text.normalization import is_cyrillic, normalize_word
from ...text.phonetic_keys import get_phonetic_key
from ...types import Name
from ..lexicon.diminutives import is_informal_first_name
from ..lexicon.patronymics import get_patronymic_stem
from ..lexicon.ukrainian import get_russian_surname

# The values of `NormalizedName.completeness`.
PART_ABSENT, PART_INITIAL, PART_SPELLED_OUT = range(3)

_MAX_WORDS_PER_PART = 5


class NormalizedName(NamedTuple):
    """A name as normalized words without particles. Surnames are family keys, and the patronymic has no suffix."""

    first: tuple[str, ...]
    last: tuple[str, ...]
    patronymic: tuple[str, ...]
    nickname: str | None
    gender: str | None
    numeral: str | None

    @property
    def completeness(self) -> tuple[int, ...]:
        """The PART_* level of the first name, the surname and the patronymic, then whether there is a numeral."""
        parts = (self.first, self.last, self.patronymic)
        levels = (min(len(words[0]), PART_SPELLED_OUT) if words else PART_ABSENT for words in parts)
        return *levels, self.numeral is not None


@small_lru_cache
def normalize_name(name: Name) -> NormalizedName:
    """Return the form of `name` for comparison within one document."""
    first = tuple(map(fold_ukrainian_letters, _split_part(name.firstname)))
    last = tuple(get_masculine_family_key(get_russian_surname(word)) for word in _split_part(name.lastname))
    patronymic = tuple(map(get_patronymic_stem, _split_part(name.patronymic)[:1]))
    nickname = name.nickname and normalize_word(name.nickname)
    numeral = name.numeral and (name.numeral if name.numeral.isascii() else name.numeral[:4])
    return NormalizedName(first, last, patronymic, nickname, name.gender, numeral)


def _split_part(part: str | None) -> tuple[str, ...]:
    """Return the normalized words of a name part, without particles unless it has no other words."""
    words = re.split("[ -]", normalize_word(part)) if part else []
    return tuple([word for word in words if word not in load_word_set("particles")] or words)


@lru_cache(maxsize=50_000)
def normalize_name_across_documents(name: Name) -> NormalizedName:
    """Return the form of `name` for comparison across documents.

    In a name without a surname, a nickname, a lone patronymic («Чапутович») or a second first name («Джонсон»)
    becomes the surname, as another document may have parsed it so.
    """
    if name.patronymic and not name.lastname and not name.firstname:
        name = name._replace(lastname=name.patronymic, patronymic=None)
    if name.nickname and not name.lastname and not name.numeral:
        name = name._replace(lastname=name.nickname, nickname=None)
    if name.firstname and " " in name.firstname and not name.lastname and not name.numeral and not name.patronymic:
        first, _, last = name.firstname.rpartition(" ")
        name = name._replace(firstname=first, lastname=last)
    normalized = normalize_name(name)
    return normalized._replace(
        first=_trim_part(normalized.first),
        last=_trim_part(normalized.last),
        patronymic=_trim_part(normalized.patronymic),
    )


def _trim_part(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(None, (word.replace("'", "") for word in words)))[:_MAX_WORDS_PER_PART]


def is_identifying_name(name: NormalizedName) -> bool:
    """Return True if `name` is specific enough to identify a person: «Анна Белова», «Елизавета II»."""
    return _is_spelled_out(name.first) and (_is_spelled_out(name.last) or name.numeral is not None)


def _is_spelled_out(words: tuple[str, ...]) -> bool:
    return bool(words) and len(words[0]) > 1


def get_name_rank(name: NormalizedName) -> tuple[int, ...]:
    """Return a sort key that is higher for more complete and more formal names."""
    first, last, patronymic, numeral = name.completeness
    is_formal = not any(map(is_informal_first_name, name.first)) and all(map(is_cyrillic, name.first + name.last))
    return is_identifying_name(name), last, first, patronymic, numeral, is_formal, name.gender is not None


@lru_cache(maxsize=20_000)
def is_latin_name(name: NormalizedName) -> bool:
    """Return True if the surname, or the first name where there is no surname, is not in Cyrillic."""
    return not is_cyrillic("".join(name.last or name.first))


@lru_cache(maxsize=20_000)
def get_word_phonetic_keys(name: NormalizedName) -> frozenset[str]:
    """Return the phonetic keys of the words of the first name and the surname, except initials."""
    return frozenset([get_phonetic_key(word) for word in name.first + name.last if len(word) > 1])
