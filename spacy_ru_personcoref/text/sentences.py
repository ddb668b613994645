"""Rule-based sentence boundary detection that handles initials and abbreviations."""

import re
from itertools import compress

from ..data import load_word_set
from .lexemes import GEN, Probability
from .tokens import LINE_BREAK, NO_SPACE, SENTENCE_ENDS, Tokens

_DOUBLE_INITIAL = re.compile(r"[А-Я]\.?-[А-Я]\.")
_CLOSING_PUNCTUATION = frozenset('»"”)')


def find_sentence_starts(tokens: Tokens) -> list[bool]:
    """Return, for each token, whether it starts a sentence."""
    forms, separators = tokens.forms, tokens.separators
    is_start = [False] * len(forms)
    # `index` is the token after each sentence-final punctuation mark.
    for index in compress(range(1, len(forms)), map(SENTENCE_ENDS.__contains__, forms)):
        if (
            forms[index - 1] == "."
            and _is_initial_or_abbreviation(tokens, index - 2)
            and not _is_after_final_initials(tokens, index)
        ):
            continue
        start, max_start = index, min(index + 3, len(forms) - 1)
        while start < max_start and forms[start] in _CLOSING_PUNCTUATION and separators[start] == NO_SPACE:
            start += 1
        first_word = next((form for form in forms[start : start + 3] if form[0].isalnum()), "a")
        if not first_word[0].islower() and forms[start] not in SENTENCE_ENDS and forms[start] != ",":
            is_start[start] = True
    for index in tokens.line_starts:
        is_start[index] = is_start[index] or not index or separators[index] >= LINE_BREAK
    return is_start


def _is_initial(tokens: Tokens, index: int) -> bool:
    form = tokens.get_form(index)
    return len(form) == 1 and form.isupper()


def get_double_initial_length(tokens: Tokens, index: int) -> int:
    """Return the token count of the hyphenated initials that start at `index` («Ж.-П.», «Ж-П.»), or 0 if none do."""
    if tokens.get_norm(index + 2) != "-" and len(tokens.get_norm(index)) != 3:
        return 0
    return next((size for size in (2, 5) if _DOUBLE_INITIAL.fullmatch("".join(tokens.forms[index : index + size]))), 0)


def is_abbreviation(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` is an abbreviation whose period does not end a sentence.

    «г.» is one before a city name, but not after a year. «т.д.» and «т.п.» may end a sentence.
    """
    if tokens.get_form(index) in ("д", "п") and (tokens.get_form(index - 2), tokens.get_form(index - 1)) == ("т", "."):
        return False
    is_city_abbreviation = tokens.get_form(index) == "г" and not tokens.get_norm(index - 1)[:1].isdigit()
    return is_city_abbreviation or tokens.get_norm(index) in load_word_set("abbreviations")


def _is_initial_or_abbreviation(tokens: Tokens, index: int) -> bool:
    return _is_initial(tokens, index) or is_abbreviation(tokens, index) or get_double_initial_length(tokens, index) > 0


def _is_after_final_initials(tokens: Tokens, index: int) -> bool:
    """Return True if the initials before `index` belong to the preceding surname: «с Зуева В.П. Суд разъяснил»."""
    if not _is_initial(tokens, index - 2):
        return False
    surname_index = index - 5 if _is_initial(tokens, index - 4) else index - 3
    if not tokens.get_form(surname_index)[:1].isupper() or len(tokens.forms[surname_index]) < 2:
        return False
    surname, following = tokens.get_lexeme(surname_index), tokens.get_lexeme(index)
    is_name = (
        not surname.in_vocabulary
        or surname.morph.common_probability < Probability.VERY_HIGH
        or _is_surname_by_capitalization(tokens, surname_index, index)
    )
    return (
        is_name
        and following.in_vocabulary
        and following.morph.common_probability > Probability.NEAR_CERTAIN
        and tokens.get_norm(index + 1) != "."
    )


def _is_surname_by_capitalization(tokens: Tokens, surname_index: int, following_index: int) -> bool:
    """Return True if a capitalized common word follows a lowercase one: «…с Грач И.Э. Расходы…».

    The name of an institution in the genitive is excluded: «глава Правительства И.Э. Заяц».
    """
    is_institution = (
        GEN in tokens.get_lexeme(surname_index).morph.noun_cases
        and {"NOUN", "sing"} <= tokens.get_lexeme(following_index).tag
    )
    return tokens.get_form(surname_index - 1).islower() and not is_institution
