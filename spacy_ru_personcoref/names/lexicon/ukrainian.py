"""The Russian equivalents of Ukrainian first names and surnames. All names are normalized nominatives."""

import re
from itertools import product

from ...data import load_word_labels
from ...morphology.declension import fold_ukrainian_letters
from ...morphology.surnames import get_masculine_family_key
from .lookup import SURNAME_COLUMN, get_lexicon_probability

_UKRAINIAN_SPELLING = re.compile("[іїєґ]|[сцз]ьк")
_SURNAME_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [("(?<=[сцз])ька$", "кая"), ("(?<=[сцз])ьк(?=ий$)", "к"), ("'", "ь"), ("ьо", "е")]
]
_RUSSIAN_VOWELS = {"і": "иео", "и": "иы"}  # by the Ukrainian vowel, the usual one first
_MAX_AMBIGUOUS_VOWELS = 4  # the number of spellings is exponential in it


def has_ukrainian_spelling(norm: str) -> bool:
    """Return True if `norm` has a letter or a suffix that Russian lacks: «ірина», «ковальська»."""
    return _UKRAINIAN_SPELLING.search(norm) is not None


def get_russian_first_name(lemma: str) -> str:
    """Return the Russian form of a Ukrainian first name in either alphabet: «олексій», «володымыр». Others are kept."""
    folded = fold_ukrainian_letters(lemma)
    return load_word_labels("ukrainian_first_names").get(folded.replace("ы", "и").replace("'", ""), folded)


def get_russian_surname(lemma: str) -> str:
    """Return the Russian spelling of a Ukrainian surname that is the most frequent in the lexicon: «білоус», «белоус».

    A surname without a Ukrainian spelling is returned unchanged.
    """
    if not has_ukrainian_spelling(lemma):
        return lemma
    for pattern, replacement in _SURNAME_RULES:
        lemma = pattern.sub(replacement, lemma)
    if sum(letter in _RUSSIAN_VOWELS for letter in lemma) > _MAX_AMBIGUOUS_VOWELS:
        return fold_ukrainian_letters(lemma)
    letter_options = [_RUSSIAN_VOWELS.get(letter) or fold_ukrainian_letters(letter) for letter in lemma]
    return max(
        map("".join, product(*letter_options)),
        key=lambda spelling: get_lexicon_probability(get_masculine_family_key(spelling), SURNAME_COLUMN),
    )
