"""Generates random person names, inflected and in any of the usual formats."""

from random import Random
from typing import NamedTuple

from ...data import load_word_labels, load_word_set
from ...morphology.declension import decline_name_part
from ...morphology.derivation import derive_patronymic
from ...morphology.surnames import get_feminine_form, has_surname_suffix
from ...names.lexicon.diminutives import load_diminutives
from ...names.lexicon.lookup import FEMALE_FIRST_NAME_COLUMN, MALE_FIRST_NAME_COLUMN, get_lexicon_probability
from ...text.lexemes import get_lexeme
from ...text.normalization import normalize_word
from ...types import FEMALE, FIRST, LAST, MALE, PATRONYMIC

# Name formats with their sampling weights. f, p and l are the first name, patronymic and surname, and F, P and L their
# initials; d is the first name or its diminutive, and u the surname in upper case.
_FULL_FORMATS = {"{l} {f} {p}": 6, "{f} {p} {l}": 2, "{u} {f} {p}": 0.4}
_INITIALS_FORMATS = {
    **{"{l} {F}.{P}.": 4, "{l} {F}. {P}.": 1.5, "{F}.{P}. {l}": 2, "{F}. {P}. {l}": 1, "{F}.{P}.{l}": 0.7},
    **{"{F}. {l}": 0.7, "{l} {F}.": 0.4, "{l} {F} {P}": 0.3, "{l} {F}{P}": 0.3, "{u} {F}.{P}.": 0.3},
}
_INFORMAL_FORMATS = {"{d}": 7, "{d} {l}": 5, "{l}": 4, "{l} {d}": 2, "{f} {p}": 3, "{p}": 0.5, "{d} {L}.": 0.3}
NAME_STYLES: dict[str, dict[str, float]] = {
    "any": _FULL_FORMATS | _INITIALS_FORMATS | _INFORMAL_FORMATS | {"{f} {l}": 4, "{l}": 8, "{f} {p} {L}.": 0.3},
    "official": _FULL_FORMATS | _INITIALS_FORMATS | {"{l} {f}": 0.7, "{f} {l}": 0.7, "{l}": 1},
    "full": _FULL_FORMATS,
    "initials": _INITIALS_FORMATS,
    "informal": _INFORMAL_FORMATS,
    "first": {"{d}": 1},
    "given": {"{f} {p}": 1},
    "patronymic": {"{p}": 1},
    "last": {"{l}": 1},
}
_HOMONYM_SURNAME_PROBABILITY = 0.12
_SUFFIXED_SURNAME_PROBABILITY = 0.45  # of sampling only from the surnames with a Russian suffix
_DOUBLE_SURNAME_PROBABILITY = 0.03
_HOMONYM_FIRST_NAME_PROBABILITY = 0.08
_DIMINUTIVE_PROBABILITY = 0.45
_MIN_COMMON_WORD_PROBABILITY = 0.2  # above this, a first name is a homonym of a common word


class SyntheticPerson(NamedTuple):
    first_name: str
    informal_name: str
    patronymic: str
    surname: str
    gender: str


class NameGenerator:
    """Samples names from the bundled first names and the given `surnames`."""

    def __init__(self, surnames: list[str], random: Random) -> None:
        self._random = random
        self._surnames = sorted(surnames) or ["иванов"]
        self._suffixed_surnames = list(filter(has_surname_suffix, self._surnames)) or self._surnames
        self._homonym_surnames = sorted(load_word_set("homonymous_surnames"))
        genders = {name: _guess_gender(name) for name in load_diminutives()}
        genders |= {normalize_word(name): label for name, label in load_word_labels("surrogate_names").items()}
        self._first_names = {
            gender: sorted(name for name in genders if genders[name] == gender) for gender in (MALE, FEMALE)
        }
        self._homonym_first_names = {
            gender: [
                form for name in names for form in (name, *load_diminutives().get(name, ())) if _is_common_word(form)
            ]
            for gender, names in self._first_names.items()
        }

    def generate_name(self, gender: str, case: int, style: str = "any") -> str:
        """Return the name of a new person of `gender`, as `format_name` writes it."""
        return self.format_name(self.generate_person(gender), case, style)

    def generate_person(self, gender: str) -> SyntheticPerson:
        """Return a random person of `gender`."""
        random = self._random
        use_homonym = random.random() < _HOMONYM_FIRST_NAME_PROBABILITY
        first_name = random.choice((self._homonym_first_names if use_homonym else self._first_names)[gender])
        diminutives = sorted(load_diminutives().get(first_name, ()))
        use_diminutive = diminutives and random.random() < _DIMINUTIVE_PROBABILITY
        surname_count = 1 + (random.random() < _DOUBLE_SURNAME_PROBABILITY)
        return SyntheticPerson(
            first_name,
            random.choice(diminutives) if use_diminutive else first_name,
            derive_patronymic(random.choice(self._first_names[MALE]).title(), gender),
            "-".join(self._generate_surname(gender) for _ in range(surname_count)),
            gender,
        )

    def format_name(self, person: SyntheticPerson, case: int, style: str) -> str:
        """Return the name of `person` in `case`, in a random format of `style`, which is a key of `NAME_STYLES`."""
        (name_format,) = self._random.choices(list(NAME_STYLES[style]), list(NAME_STYLES[style].values()))
        parts = {
            "f": (person.first_name, FIRST),
            "d": (person.informal_name, FIRST),
            "p": (person.patronymic, PATRONYMIC),
            "l": (person.surname, LAST),
        }
        forms = {
            field: decline_name_part(lemma.title(), part, person.gender, case) for field, (lemma, part) in parts.items()
        }
        return name_format.format(**forms, F=forms["f"][0], P=forms["p"][0], L=forms["l"][0], u=forms["l"].upper())

    def _generate_surname(self, gender: str) -> str:
        random_value = self._random.random()
        if random_value < _HOMONYM_SURNAME_PROBABILITY:
            surnames = self._homonym_surnames
        elif random_value < _HOMONYM_SURNAME_PROBABILITY + _SUFFIXED_SURNAME_PROBABILITY:
            surnames = self._suffixed_surnames
        else:
            surnames = self._surnames
        surname = self._random.choice(surnames)
        return get_feminine_form(surname) if gender == FEMALE else surname


def _guess_gender(first_name: str) -> str:
    male_probability = get_lexicon_probability(first_name, MALE_FIRST_NAME_COLUMN)
    return MALE if male_probability > get_lexicon_probability(first_name, FEMALE_FIRST_NAME_COLUMN) else FEMALE


def _is_common_word(norm: str) -> bool:
    lexeme = get_lexeme(norm)
    return lexeme.in_vocabulary and lexeme.morph.common_probability > _MIN_COMMON_WORD_PROBABILITY
