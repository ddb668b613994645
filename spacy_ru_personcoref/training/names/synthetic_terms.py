"""Generates and inflects the capitalized terms of formal documents, which look like names but are not."""

from random import Random

from ...caching import small_lru_cache
from ...text.lexemes import CASES, NOM
from ...text.morph_analyzer import get_morph_analyzer

_CONSONANTS, _VOWELS = "БВГГДДЗККЛММННПППРРСССТТФХЦЧШЖ", "АААЕЕИИИОООУУЭЮ"
_ACRONYM_LENGTHS = (2, 3, 3, 3, 4, 4, 4, 5, 5, 6)
_VOWEL_PROBABILITY_AFTER_CONSONANT, _VOWEL_PROBABILITY = 0.5, 0.25


def generate_acronym(random: Random) -> str:
    """Return a random abbreviation in capitals. Many can be pronounced, like a short name."""
    acronym = ""
    for _ in range(random.choice(_ACRONYM_LENGTHS)):
        follows_consonant = acronym and acronym[-1] in _CONSONANTS
        vowel_probability = _VOWEL_PROBABILITY_AFTER_CONSONANT if follows_consonant else _VOWEL_PROBABILITY
        acronym += random.choice(_VOWELS if random.random() < vowel_probability else _CONSONANTS)
    return acronym


@small_lru_cache
def inflect_term(term: str, case: int) -> str:
    """Return `term`, a noun phrase in the nominative, in `case`. The words after its first noun are unchanged."""
    words = term.split()
    for index, word in enumerate(words if case != NOM else ()):
        parse = next((parse for parse in get_morph_analyzer().parse(word) if "nomn" in parse.tag), None)
        if parse and not word.isupper() and (inflected := parse.inflect({CASES[case]})):
            words[index] = inflected.word.capitalize() if word[0].isupper() else inflected.word
        if not parse or "NOUN" in parse.tag:
            break
    return " ".join(words)
