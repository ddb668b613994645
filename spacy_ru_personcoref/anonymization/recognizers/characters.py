"""Fold look-alike characters without changing offsets, and write new characters in an existing layout."""

import re
import unicodedata
from collections.abc import Iterable
from random import Random
from string import ascii_lowercase

from ...caching import small_lru_cache
from ...text.normalization import INVISIBLE_CHARACTERS, normalize_word, replace_cyrillic_homoglyphs

ZERO_WIDTH_SPACE = "\u200b"

_UNCOMMON_CHARACTER = re.compile("[^\t-~А-яЁё«»№]")
_INVISIBLE = re.compile(f"[{INVISIBLE_CHARACTERS}]")


def fold_text(text: str) -> str:
    """Return `text` in lower case, with е for ё, and with ASCII digits, dashes, spaces and full-width characters.

    An invisible character becomes `ZERO_WIDTH_SPACE`. The result has the length of `text`, so offsets hold in both.
    """
    return normalize_word(_UNCOMMON_CHARACTER.sub(lambda match: _fold_character(match[0]), text))


@small_lru_cache
def _fold_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    category = unicodedata.category(character)
    if category == "Pd" or character == "\N{MINUS SIGN}":
        return "-"
    if _INVISIBLE.match(character):
        return ZERO_WIDTH_SPACE
    if character.isspace():
        return " " if category == "Zs" else "\n"
    if len(character.lower()) > 1:  # İ
        return character.lower()[0]
    compatible = unicodedata.normalize("NFKC", character)
    # A superscript digit is a footnote mark or an exponent, and not a part of the number before it.
    return compatible if len(compatible) == 1 and compatible.isascii() and category != "No" else character


def replace_characters(text: str, indexes: Iterable[int], characters: Iterable[str]) -> str:
    """Return `text` with upper-case `characters` at `indexes`, in the case and script of those that they replace."""
    result = list(text)
    for index, character in zip(indexes, characters, strict=False):
        upper = replace_cyrillic_homoglyphs(character) if text[index].isascii() else character
        result[index] = upper.lower() if text[index].islower() else upper
    return "".join(result)


def create_login(random: Random) -> str:
    """Return a random pronounceable Latin word with two digits: «kedumo42»."""
    vowels = "aeiou"
    consonants = [letter for letter in ascii_lowercase if letter not in vowels + "cjqwxy"]
    return "".join(random.choice(consonants) + random.choice(vowels) for _ in range(3)) + str(random.randint(10, 99))
