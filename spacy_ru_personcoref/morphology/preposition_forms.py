"""Select the form of a preposition that the next word requires: «о Петрове», «об Иванове», «со Львом»."""

import re

from ..text.normalization import normalize_word

# The short form, the long form, and the word onsets that require the long form.
_ALTERNATIONS = [
    ("о", "об", re.compile("[аиоуэыaeiou]")),
    ("с", "со", re.compile("[сзшж][^аеиоуыэюяь.]|щ|льв|мног|в[стрз]")),
    ("в", "во", re.compile("[вф][^аеиоуыэюяь.]|льв|мног")),
    ("к", "ко", re.compile("льв|мног|в[ст]")),
]


def select_preposition_form(word: str, next_word: str) -> str:
    """Return the form of the preposition `word` that `next_word` requires, or `word` if it has no other form."""
    norm = normalize_word(word)
    for short_form, long_form, long_form_onset in _ALTERNATIONS:
        required = long_form if long_form_onset.match(normalize_word(next_word)) else short_form
        if norm in (short_form, long_form, long_form + "о") and norm != required:
            return word[0] + (required[1:].upper() if next_word.isupper() and word.isupper() else required[1:])
    return word
