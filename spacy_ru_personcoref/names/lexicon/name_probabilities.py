"""The probability of a nominative as each name part: the lexicon, smoothed with the spelling model."""

import re

from ...caching import medium_lru_cache
from ...data import load_word_labels
from ...morphology.surnames import get_masculine_family_key, get_masculine_forms, has_stressed_ending
from ...text.lexemes import get_lexeme
from ...text.normalization import is_cyrillic
from ...types import FEMALE, FIRST, LAST, PATRONYMIC
from .. import priors
from .diminutives import is_diminutive
from .lookup import (
    FEMALE_FIRST_NAME_COLUMN,
    MALE_FIRST_NAME_COLUMN,
    SURNAME_COLUMN,
    get_lexicon_probability,
    get_lexicon_row,
)
from .patronymics import compute_patronymic_probability
from .spelling_model import compute_spelling_probabilities

_ADJECTIVE_ENDING = re.compile("...([нвт]ая|[сц]кая|ный)$")
_RUSSIAN_SURNAME_ENDINGS = ("ов", "ев", "ин", "ий", "ич", "ко")


def compute_name_probability(lemma: str, part: str, gender: str) -> float:
    """Return P(lemma | part, gender) for a normalized nominative. `part` is FIRST, LAST or PATRONYMIC."""
    if not is_cyrillic(lemma[0]):
        return _get_latin_name_probability(lemma, part, gender)
    if part == PATRONYMIC:
        return compute_patronymic_probability(lemma)
    if lemma.endswith(("овна", "евна")):
        return priors.PATRONYMIC_AS_NAME
    if part == FIRST:
        return _compute_first_name_probability(lemma, gender)
    return _compute_surname_probability(lemma, gender)


def is_in_lexicon_as(lemma: str, part: str, gender: str) -> bool:
    """Return True if the lexicon has the normalized `lemma` as that `part`. `gender` applies to first names only."""
    if part == FIRST:
        return (
            get_lexicon_probability(lemma, FEMALE_FIRST_NAME_COLUMN if gender == FEMALE else MALE_FIRST_NAME_COLUMN)
            > priors.KNOWN_FIRST_NAME
        )
    if part == PATRONYMIC:
        return compute_patronymic_probability(lemma) > priors.UNSEEN_PATRONYMIC
    return any(
        get_lexicon_probability(get_masculine_family_key(form), SURNAME_COLUMN)
        for form in [lemma, *get_masculine_forms(lemma)]
    )


@medium_lru_cache
def _compute_smoothed_row(lemma: str) -> tuple[float, ...]:
    """Return the smoothed probabilities as a male first name, a female first name and a surname, in column order."""
    male, female, surname, _ = get_lexicon_row(lemma)
    male_spelling, female_spelling, surname_spelling = compute_spelling_probabilities(lemma)
    from_surname = 0.0 if lemma.endswith(_RUSSIAN_SURNAME_ENDINGS) else priors.OTHER_ROLE * surname
    from_first_name = 0.0 if lemma[-1] in "ая" else priors.OTHER_ROLE * male
    return (
        male + from_surname + priors.UNSEEN_FIRST_NAME_WEIGHT * male_spelling,
        female + from_surname + priors.UNSEEN_FIRST_NAME_WEIGHT * female_spelling,
        surname + from_first_name + priors.UNSEEN_SURNAME_WEIGHT * surname_spelling,
    )


def _compute_surname_probability(lemma: str, gender: str) -> float:
    if gender == FEMALE and lemma[-1] in "ая" and (male_forms := get_masculine_forms(lemma)):
        return max(_compute_smoothed_row(form)[SURNAME_COLUMN] for form in [lemma, *male_forms])
    if lemma.endswith(("ской", "цкой", "ский", "цкий")):
        return _compute_smoothed_row(get_masculine_family_key(lemma))[SURNAME_COLUMN] * _compute_stress_factor(lemma)
    probability = _compute_smoothed_row(lemma)[SURNAME_COLUMN]
    if gender != FEMALE and lemma.endswith("ая"):
        return probability * priors.FEMININE_FORM_AS_MALE
    return probability * (priors.FIRST_NAME_AS_SURNAME if _is_only_first_name(lemma) else 1)


def _is_only_first_name(lemma: str) -> bool:
    """Return True if the lexicon has `lemma` as both parts, but the dictionary has it only as a first name.

    The lexicon is counted on news, whose annotation does not give the part of a one-word name.
    """
    if not (get_lexicon_probability(lemma, MALE_FIRST_NAME_COLUMN) and get_lexicon_probability(lemma, SURNAME_COLUMN)):
        return False
    lexeme = get_lexeme(lemma)
    return lexeme.in_vocabulary and all("Name" in tag for tag in lexeme.morph.tags)


def _compute_stress_factor(surname: str) -> float:
    """Return 1 if the ending, -ий or -ой, is the usual one for this family, and a penalty factor otherwise.

    The lexicon counts a whole family under -ий, and counts its men in -ой a second time.
    """
    stem = surname[:-2]
    stressed_probability = get_lexicon_probability(stem + "ой", SURNAME_COLUMN)
    family_probability = get_lexicon_probability(get_masculine_family_key(surname), SURNAME_COLUMN)
    is_stressed = 4 * stressed_probability > family_probability or has_stressed_ending(stem)
    return 1.0 if is_stressed == surname.endswith("ой") else priors.UNUSUAL_STRESS


def _compute_first_name_probability(lemma: str, gender: str) -> float:
    male, female, _ = _compute_smoothed_row(lemma)
    if _ADJECTIVE_ENDING.search(lemma):
        return female * priors.ADJECTIVE_AS_FIRST_NAME
    if gender == FEMALE:
        is_derived = lemma.endswith(("слава", "мира"))  # «Борислава», from «Борислав»
        return female + (
            priors.DERIVED_FEMALE_NAME * get_lexicon_probability(lemma[:-1], MALE_FIRST_NAME_COLUMN)
            if is_derived
            else 0
        )
    # The news corpus leaves some oblique forms of male names in the lexicon: «Феофана».
    is_oblique = (
        lemma.endswith("а")
        and get_lexicon_probability(lemma[:-1], MALE_FIRST_NAME_COLUMN)
        > get_lexicon_probability(lemma, MALE_FIRST_NAME_COLUMN) / 2
        and not is_diminutive(lemma)
    )
    return male * (priors.FEMININE_FORM_AS_MALE if is_oblique else 1)


def _get_latin_name_probability(lemma: str, part: str, gender: str) -> float:
    if part == LAST:
        return 10 * priors.UNSEEN_LATIN_NAME
    if part != FIRST:
        return 0.0
    return priors.LATIN_FIRST_NAME if load_word_labels("latin_names").get(lemma) == gender else priors.UNSEEN_LATIN_NAME
