"""Find the head of a noun phrase that describes a person, and put it into the nominative: «главного врача больницы»."""

from typing import NamedTuple

from ..morphology.noun_inflection import inflect_to_nominative
from ..text.lexemes import is_adjective
from ..text.normalization import normalize_word
from ..text.tokens import Tokens
from .agreement import is_modifier_of_next
from .appositions import find_modifiers_start


class TitlePhrase(NamedTuple):
    span: range
    head_indexes: list[int]  # in text order
    case: int


def find_phrase_head(tokens: Tokens, span: range) -> int:
    """Return the first word of the noun phrase `span` that is not a modifier."""
    for index in span[:-1]:
        is_attribute = is_adjective(tokens.get_lexeme(index).tag) and (
            tokens.norms[index + 1] in ("и", ",")
            or tokens.get_lexeme(index).morph.adjective_cases & tokens.get_lexeme(index + 1).morph.adjective_cases
        )
        is_word = tokens.forms[index][0].isalpha() and tokens.norms[index] != "и"
        if is_word and not is_attribute and not is_modifier_of_next(tokens, index):
            return index
    return span[-1]


def normalize_title(tokens: Tokens, phrase: TitlePhrase) -> str:
    """Return the text of `phrase` with its heads and their modifiers in the nominative. Complements are unchanged."""
    span, head_indexes, case = phrase
    nominatives = {
        index: _get_nominative_form(tokens, index, case, prefer_adjective=index not in head_indexes)
        for head_index in head_indexes
        for index in range(max(span.start, find_modifiers_start(tokens, head_index, case)), head_index + 1)
    }
    return tokens.join_forms(span.start, span.stop, nominatives)


def _get_nominative_form(tokens: Tokens, index: int, case: int, *, prefer_adjective: bool) -> str:
    """Return the nominative of the token. Acronyms and out-of-vocabulary words that do not change keep capitals."""
    form, norm = tokens.forms[index], tokens.norms[index]
    nominative = inflect_to_nominative(norm, case, prefer_adjective=prefer_adjective)
    if nominative != norm and normalize_word(nominative) != norm:
        return nominative
    is_acronym = form.isupper() and len(form) < 4
    return form if is_acronym or not tokens.get_lexeme(index).in_vocabulary else form.lower()
