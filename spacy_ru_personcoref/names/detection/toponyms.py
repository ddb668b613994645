"""Postprocessing rules for streets and rivers that look like a person's name. They modify `predictions` in place."""

import re
from itertools import takewhile

from ...data import load_word_labels
from ...text.lexemes import GEN, NOM
from ...text.tokens import LINE_BREAK, Tokens
from ..word_analyses import analyze_name_word
from .predictions import LIKELY_THRESHOLD, TokenPredictions, get_name_token_probability, reject_tokens

# «Б.» and «М.» stand for «Большая» and «Малая». A word after the number, as in «34 года», rules out a house number.
_ABBREVIATED_STREET = re.compile(
    r"[БМ]\. ?[А-Я][а-яё]+(?:ая|ка|[иыо]й (?:пер|пр|б-р)\.?), \d{1,3}\b(?! ?[^\W\d]|[.:]\d)"
)
_MAX_STREET_TOKENS = 9  # up to the token after the house number


def reject_abbreviated_street(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Reject a street before a house number whose first word looks like an initial: «Б. Спасская, 31»."""
    for index in [index for index in predictions if tokens.forms[index] in ("Б", "М")]:
        phrase = tokens.join_forms(index, min(index + _MAX_STREET_TOKENS, len(tokens)))
        if tokens.get_norm(index - 1) != "." and _ABBREVIATED_STREET.match(phrase):
            reject_tokens(predictions, range(index, index + 3))


def reject_toponym(tokens: Tokens, predictions: TokenPredictions) -> None:
    """Reject a name after a toponym head: «на улице Льва Толстого», «ул. К. Маркса», «река Лена».

    The name must be in the case that the head takes, so «на улице Лена упала» is kept.
    """
    for index in [index for index in predictions if index - 1 not in predictions or tokens.is_sent_start[index - 1]]:
        is_abbreviated = tokens.get_norm(index - 1) == "."
        head_index = index - 1 - is_abbreviated
        head = tokens.get_norm(head_index) if is_abbreviated else tokens.get_lexeme(head_index).lemma
        case = load_word_labels("toponym_heads").get(head)
        if case is None or tokens.separators[index] >= LINE_BREAK or tokens.is_sent_start[index]:
            continue
        start = index
        while len(tokens.get_norm(start)) == 1 and tokens.get_norm(start + 1) == "." and start < index + 4:
            start += 2  # skip an initial
        name = list(
            takewhile(
                lambda other: get_name_token_probability(predictions, other) >= LIKELY_THRESHOLD,
                range(start, start + 3),
            )
        )
        if case == "nominative":
            is_toponym = (
                len(name) == 1
                and "nomn" in tokens.get_lexeme(head_index).tag
                and tokens.get_lexeme(index).morph.get_probability("Geox") > 0
            )
        else:
            is_object = (
                len(name) == 1 and not is_abbreviated and bool(tokens.get_lexeme(start + 1).tag & {"VERB", "PRED"})
            )
            is_toponym = _is_genitive_not_nominative(tokens.get_norm(start)) and not is_object
        if name and is_toponym:
            reject_tokens(predictions, range(index, start + len(name)))


def _is_genitive_not_nominative(norm: str) -> bool:
    """Return True if the best analysis of `norm` as a name allows the genitive but not the nominative."""
    analyses = (analysis for role_analyses in analyze_name_word(norm).values() for analysis in role_analyses)
    _, _, case_mask = max(analyses, default=(0, "", 0))
    return bool(case_mask & 1 << GEN) and not case_mask & 1 << NOM
