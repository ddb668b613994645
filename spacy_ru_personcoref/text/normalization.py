"""Normalize words: letter case, Latin and Cyrillic homoglyphs, stress marks and invisible characters."""

import re
import unicodedata

from ..caching import medium_lru_cache

# Fragments of regular expressions. The first two are the contents of character classes.
INVISIBLE_CHARACTERS = "\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff"
COMBINING_MARKS = "\u0300-\u036f"
LINE_END_HYPHEN = "[-\u00ad] ?\r?\n[ \t]*"

# In upper case, a hyphen after a complete surname is kept: «ПЕТРОВ-/ВОДКИН», but not «ПЕТ-/РОВ».
_HYPHENATION = re.compile(
    f"{LINE_END_HYPHEN}(?=[a-zа-яё])|(?<=[А-ЯЁ])(?<!..[ОЕ]В|..ИН|.КИЙ|.КАЯ){LINE_END_HYPHEN}(?=[А-ЯЁ]{{2}})"
)
_WHITESPACE = re.compile(r"\s")
_INVISIBLE = re.compile(f"[{INVISIBLE_CHARACTERS}]")
_STRESS_MARK = re.compile("[\u0300\u0301]")
_TO_ASCII_PUNCTUATION = str.maketrans("‐‑’ʼ`", "--'''")
_LATIN_HOMOGLYPHS, _CYRILLIC_HOMOGLYPHS = "ABCEHKMOPTXYaceopxykëË", "АВСЕНКМОРТХУасеорхукёЁ"
_TO_CYRILLIC = str.maketrans(_LATIN_HOMOGLYPHS, _CYRILLIC_HOMOGLYPHS)
_TO_LATIN = str.maketrans(_CYRILLIC_HOMOGLYPHS, _LATIN_HOMOGLYPHS)
_CYRILLIC = re.compile("[Ѐ-ӿ]")
_LATIN = re.compile("[A-Za-z]")


def normalize_word(word: str) -> str:
    """Return the norm of `word`, under which it is compared and looked up: lower case, with ё replaced by е."""
    return word.lower().replace("ё", "е")


def encode_utf8(text: str) -> bytes:
    """Return `text` in UTF-8. A lone surrogate, as in a file name in another encoding, becomes a JSON-style escape."""
    return text.encode("utf-8", "backslashreplace")


def is_cyrillic(word: str) -> bool:
    """Return True if `word` contains a Cyrillic letter."""
    return _CYRILLIC.search(word) is not None


def is_latin(word: str) -> bool:
    """Return True if `word` starts with a letter and contains no Cyrillic one."""
    return word[:1].isalpha() and not is_cyrillic(word)


def replace_latin_homoglyphs(word: str) -> str:
    """Return `word` with Latin letters replaced by their Cyrillic homoglyphs, where those exist."""
    return word.translate(_TO_CYRILLIC)


def replace_cyrillic_homoglyphs(word: str) -> str:
    """Return `word` with Cyrillic letters replaced by their Latin homoglyphs, where those exist."""
    return word.translate(_TO_LATIN)


@medium_lru_cache
def clean_word(word: str) -> str:
    """Return `word` without stress marks, invisible characters, line-end hyphenation, whitespace and mixed scripts."""
    word = _WHITESPACE.sub("", _INVISIBLE.sub("", _HYPHENATION.sub("", word))).translate(_TO_ASCII_PUNCTUATION)
    return "-".join(map(_unify_script, word.split("-")))


def _unify_script(word: str) -> str:
    """Replace homoglyphs if that leaves `word` in one script, preferring Cyrillic, and remove Cyrillic stress marks."""
    if not is_cyrillic(word):
        return unicodedata.normalize("NFC", word)
    word = unicodedata.normalize("NFC", _STRESS_MARK.sub("", unicodedata.normalize("NFD", word)))
    if not _LATIN.search(cyrillic := replace_latin_homoglyphs(word)):
        return cyrillic
    return word if is_cyrillic(latin := replace_cyrillic_homoglyphs(word)) else latin
