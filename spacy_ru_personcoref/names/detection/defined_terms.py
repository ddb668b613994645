"""Finds the terms that a document defines: «(далее – Товар)», «именуемое в дальнейшем „Поставщик“»."""

from collections.abc import Iterator
from itertools import compress

from ...text.tokens import DASHES, LINE_BREAK, QUOTES, Tokens

_TRIGGERS = frozenset(["далее", "дальнейшем", *(f"именуем{ending}" for ending in ("ый", "ая", "ое", "ые"))])
_FILLER_WORDS = _TRIGGERS | {"по", "тексту", "также", "в", "как", "вместе", "совместно", "соответственно"}
_OPENING_MARKS = DASHES | QUOTES | {":"}
_MAX_FILLER_TOKENS = 6
_MAX_TERM_TOKENS = 4


def find_defined_terms(tokens: Tokens) -> set[int]:
    """Return the indexes of the words that a definition clause introduces as a term."""
    triggers = compress(range(len(tokens)), map(_TRIGGERS.__contains__, tokens.norms))
    return {index for trigger in triggers for index in _iter_term_words(tokens, trigger)}


def _iter_term_words(tokens: Tokens, trigger: int) -> Iterator[int]:
    """Yield the words of the term after the token at `trigger`, or none if it is a plain adverb: «Далее Олег ушёл»."""
    is_definition = tokens.get_norm(trigger - 1) == "(" or tokens.norms[trigger].startswith("именуем")
    start = trigger + 1
    while start <= trigger + _MAX_FILLER_TOKENS and (
        (norm := tokens.get_norm(start)) in _OPENING_MARKS or norm in _FILLER_WORDS
    ):
        is_definition |= norm in _OPENING_MARKS and tokens.forms[trigger].islower()
        start += 1
    for index in range(start, min(start + _MAX_TERM_TOKENS, len(tokens))) if is_definition else ():
        if not tokens.forms[index][0].isalpha() or tokens.separators[index] >= LINE_BREAK:
            return
        yield index
