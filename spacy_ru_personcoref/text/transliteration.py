"""Transliterate Russian names between Cyrillic and Latin script, as written on tickets and bank cards."""

import re
import unicodedata

import iuliia

from ..caching import medium_lru_cache, small_lru_cache
from .normalization import is_cyrillic

_CYRILLIC_ENDINGS = {
    **dict.fromkeys(["iy", "ij", "ii", "yi", "yy"], "ий"),
    **dict.fromkeys(["aia", "aja", "aya"], "ая"),
    **dict.fromkeys(["iia", "iya", "ia"], "ия"),
    **dict.fromkeys(["sky", "ski"], "ский"),
    **{"tsky": "цкий", "ry": "рий", "ly": "лий", "ny": "ний", "off": "ов", "ei": "ей", "ai": "ай"},
}
_CYRILLIC_LETTERS = {
    **{"shch": "щ", "sch": "щ", "zh": "ж", "kh": "х", "ts": "ц", "tc": "ц", "ch": "ч", "sh": "ш", "ph": "ф", "x": "кс"},
    **{"yu": "ю", "iu": "ю", "ju": "ю", "ya": "я", "ja": "я", "yo": "е", "ye": "е", "ay": "ай", "ey": "ей", "oy": "ой"},
    **dict(zip("abcdefghijklmnopqrstuvwyz", "абкдефгхийклмнопкрстуввыз", strict=True)),
}
_LATIN_ENDING = re.compile(f"(?<=..)(?:{'|'.join(_CYRILLIC_ENDINGS)})$")
# Before a vowel, "y" belongs to that vowel: "Boyarov".
_LATIN_GRAPHEME = re.compile(
    "|".join(sorted(_CYRILLIC_LETTERS, key=len, reverse=True)).replace("|ay|ey|oy", "|[aeo]y(?![aeou])")
)
_SOFT_SIGN_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("л(?=га$|я$|ич|ин[иы]ч)", "ль"),
        ("(?<=^иго)р$", "рь"),
        ("(?<=^тат)(?:иа|я)", "ья"),
        ("(?<=^любо)в$", "вь"),
        ("(?<=[лрн])и?ев(?=ич$|на$|а?$)", "ьев"),
    ]
]
# Applied in order, these rules remove the differences between romanization systems.
_ROMANIZATION_KEY_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("c(?=[tlr]|[ao].)", "k"),
        ("[^a-z]", ""),
        ("shch|sch|tch|[sc]h", "s"),
        ("ph", "f"),
        ("x", "ks"),
        ("ck|q", "k"),
        ("t[scz]|c", "ts"),
        ("kh", "h"),
        ("w|ff(?=a?$)", "v"),
        ("[jy]", "i"),
        ("i+[eo]", "e"),
        (r"(.)\1+", r"\1"),
        ("(?<=ksand)er", "r"),
    ]
]


@small_lru_cache
def transliterate_to_cyrillic(norm: str) -> tuple[str, ...]:
    """Return the probable Cyrillic spellings of a normalized Latin word.

    The literal transliteration comes first. The others restore a soft sign or correct "Alexander".
    """
    norm = _LATIN_ENDING.sub(lambda match: _CYRILLIC_ENDINGS[match[0]], norm)
    literal = with_soft_sign = _LATIN_GRAPHEME.sub(lambda match: _CYRILLIC_LETTERS[match[0]], norm)
    for pattern, replacement in _SOFT_SIGN_RULES:
        with_soft_sign = pattern.sub(replacement, with_soft_sign)
    return tuple(dict.fromkeys([literal, with_soft_sign, literal.replace("ксандер", "ксандр")]))


@medium_lru_cache
def transliterate_to_latin(word: str) -> str:
    """Return a Cyrillic word in Wikipedia's romanization, and any other word unchanged."""
    return iuliia.WIKIPEDIA.translate(word) if is_cyrillic(word) else word


@medium_lru_cache
def get_transliteration_key(word: str) -> str:
    """Return a key that is equal for a Cyrillic word and its romanizations: Юрий, Yuriy, Iurii."""
    romanized = unicodedata.normalize("NFD", transliterate_to_latin(word).lower())
    for pattern, replacement in _ROMANIZATION_KEY_RULES:
        romanized = pattern.sub(replacement, romanized)
    return romanized
