"""The tokens of an address, and the lookup of its generic terms, such as «ул.» and «квартира»."""

import re
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from ....caching import medium_lru_cache
from ....data import read_data_table
from ....text.lexemes import get_lexeme
from ....text.normalization import COMBINING_MARKS, INVISIBLE_CHARACTERS, clean_word, normalize_word
from ....text.transliteration import transliterate_to_cyrillic

_LETTERS = rf"[^\W\d_]++(?:[{COMBINING_MARKS}{INVISIBLE_CHARACTERS}]++[^\W\d_]*+)*+"
# Unlike the pipeline's tokenizer, this one splits «7к2» and «д.7,кв.15», and keeps line breaks and tabs.
TOKEN = re.compile(
    rf"(?i:а/я|м/р-н)\b|{_LETTERS}(?:[-‐‑]{_LETTERS})*+|\d++(?:-(?i:[аь]?я|[оыи]?й|о?е|о?го|о?м)\b)?|[\n\t]"
    rf"|[^\s{INVISIBLE_CHARACTERS}]"
)


class Role(StrEnum):
    """The function of a part of an address. The values are those of data/lexicons/address_terms.txt."""

    POSTAL_CODE = auto()
    COUNTRY = auto()
    REGION = auto()
    DISTRICT = auto()
    CITY = auto()
    VILLAGE = auto()
    NEIGHBORHOOD = auto()
    STREET = auto()
    HOUSE = auto()
    BUILDING = auto()
    LETTER = auto()
    APARTMENT = auto()
    ACCESS = auto()  # an entrance, a floor or an intercom code
    FILLER = auto()
    UNKNOWN = auto()  # of a name that has no term, during parsing


NUMBER_ROLES = frozenset([Role.HOUSE, Role.BUILDING, Role.LETTER, Role.APARTMENT, Role.ACCESS])


class Term(NamedTuple):
    role: Role
    lemma: str  # unabbreviated


class Word(NamedTuple):
    """The context-independent properties of a token. «д» has both terms: «деревня» and «дом»."""

    norm: str  # normalized and in Cyrillic
    name_term: Term | None  # its meaning beside a name
    number_term: Term | None  # its meaning beside a number


@cache
def _load_terms(*, for_numbers: bool) -> dict[str, Term]:
    return {
        spelling: Term(Role(role), spellings[0])
        for role, *spellings in read_data_table("lexicons/address_terms.txt")
        if (Role(role) in NUMBER_ROLES) == for_numbers
        for spelling in spellings
    }


@medium_lru_cache
def get_word(form: str) -> Word:
    """Return the properties of a match of `TOKEN`."""
    if not form[0].isalpha():
        return Word(form.lower(), None, None)
    spelling = norm = normalize_word(clean_word(form))
    if norm.isascii():
        norm = transliterate_to_cyrillic(norm)[0]
    lemma = get_lexeme(norm).lemma if len(norm) > 3 else norm

    def find_term(terms: dict[str, Term]) -> Term | None:
        return terms.get(spelling) or terms.get(norm) or terms.get(lemma)

    return Word(norm, find_term(_load_terms(for_numbers=False)), find_term(_load_terms(for_numbers=True)))
