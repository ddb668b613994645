"""Lossy keys under which the variants of a name are equal: Мэттьюс and Метьюс, Dubois and Дюбуа."""

import re
import unicodedata

from ..caching import medium_lru_cache
from .normalization import is_cyrillic

_EQUIVALENT_LETTERS = str.maketrans({"э": "е", "й": "и", "ы": "и", "ь": "", "ъ": "", "'": ""})
# The Latin "a" occurs only in mixed-script words. Removing it would change their keys, which are stored.
_DELETED_LETTERS = "аеиоуыэюяьъйвх\N{LATIN SMALL LETTER A}"
_CYRILLIC_CONSONANT_CLASSES = str.maketrans("бгджзклмнпрстфцчшщ", "bgdgsklmnprstfssss", _DELETED_LETTERS)
# These rules cover the native spelling of foreign names. Romanized Russian is covered by transliteration.py.
_LATIN_CONSONANT_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("t?sch|t?sh|shch|t?ch(?![rl])|t[sz]|c[zs]|sz|c(?=[eiy])|z", "s"),
        ("zh|d?j(?=[aeiou])|dg", "g"),
        ("ph", "f"),
        ("kh|gh(?=t)", ""),
        ("x", "ks"),
        ("[cq]", "k"),
        ("[^bgdklmnprstf]", ""),
    ]
]
_CASE_ENDING = re.compile("(?<=...)(ого|ому|[ыи]ми?|[оеиы]й|[ое]м|ую|ая|ью|[аеиуыюяйь])$")
_REPEATED_LETTER = re.compile(r"(.)\1+")


@medium_lru_cache
def get_stem(norm: str) -> str:
    """Return a normalized word without its case ending. This heuristic suffices to group the forms of a name."""
    return _CASE_ENDING.sub("", norm)


@medium_lru_cache
def get_phonetic_key(norm: str) -> str:
    """Return a key of a normalized Cyrillic word that ignores the letters on which transcriptions differ."""
    tail = norm[1:].replace("з", "с")
    return _REPEATED_LETTER.sub(r"\1", (norm[:1] + tail).translate(_EQUIVALENT_LETTERS))


@medium_lru_cache
def get_consonant_key(norm: str) -> str:
    """Return the consonants of a normalized word that transcription between Latin and Cyrillic preserves."""
    if is_cyrillic(norm[:1]):
        consonants = norm.replace("дж", "ж").replace("тс", "с").translate(_CYRILLIC_CONSONANT_CLASSES)
    else:
        consonants = unicodedata.normalize("NFD", norm)
        for pattern, replacement in _LATIN_CONSONANT_RULES:
            consonants = pattern.sub(replacement, consonants)
    return _REPEATED_LETTER.sub(r"\1", consonants)
