"""Format a person's name as one string, in any grammatical case."""

from ..data import load_word_set
from ..errors import PersonCorefError
from ..text.lexemes import CASES, NOM, SHORT_CASES
from ..text.normalization import normalize_word
from ..types import FEMALE, FIRST, LAST, MALE, PATRONYMIC, Name
from .declension import decline_name_part

_FULL_CASE_NAMES = ("nominative", "genitive", "dative", "accusative", "instrumental", "prepositional")
_CASES_BY_NAME = {name: case for names in (CASES, SHORT_CASES, _FULL_CASE_NAMES) for case, name in enumerate(names)}


def parse_case(case: str) -> int:
    """Return the index of a case name such as "gent", "gen" or "genitive". Raise PersonCorefError for other values."""
    if str(case).lower() not in _CASES_BY_NAME:
        raise PersonCorefError(f"Unknown case {case!r}. Use one of: {', '.join(_CASES_BY_NAME)}.")
    return _CASES_BY_NAME[case.lower()]


def get_declension_gender(name: Name) -> str:
    """Return `name.gender`. If it is None, return FEMALE for a name that ends in -а or -я, and MALE otherwise."""
    main_part = name.firstname or name.lastname or name.nickname or ""
    return name.gender or (FEMALE if main_part.endswith(("а", "я")) else MALE)


def format_full_name(name: Name, case: int = NOM) -> str | None:
    """Return `name` in `case`, or None if it is empty. A nickname is included only without a surname or numeral."""
    gender = get_declension_gender(name)

    def format_part(value: str | None, part: str) -> str | None:
        return value and " ".join(map(_punctuate_initial, decline_name_part(value, part, gender, case).split(" ")))

    first, nickname = format_part(name.firstname, FIRST), format_part(name.nickname, LAST)
    if name.surname_first and first:
        return f"{name.lastname} {first}"
    is_one_letter_surname = len(name.firstname or "") == len(name.lastname or "") == 1  # «Л. Т. Ю»
    last, numeral = name.lastname if is_one_letter_surname else format_part(name.lastname, LAST), name.numeral
    if last and numeral and normalize_word(numeral) in load_word_set("generational_suffixes"):
        last, numeral = f"{last}-{format_part(numeral, LAST)}", None
    parts = [first, format_part(name.patronymic, PATRONYMIC), last or (None if numeral else nickname), numeral]
    return " ".join(filter(None, parts)) or None


def _punctuate_initial(word: str) -> str:
    return f"{word}." if (len(word) == 1 and word.isupper()) or word == "Дж" else word
