"""Pair quotation marks, tolerating unbalanced ones."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from .tokens import DASHES, NO_SPACE, SENTENCE_ENDS, Tokens

_OPENING_MARKS, _CLOSING_MARKS = frozenset("«„‘"), frozenset("»”")
_ALL_MARKS = _OPENING_MARKS | _CLOSING_MARKS | frozenset("\"“'")
_MAX_PARAGRAPH_DISTANCE = 12  # between the marks of a quoted letter or another long quotation
_MAX_ENCLOSING_QUOTATIONS = 3
_MAX_NESTED_NAME_TOKENS = 7


class _UnclosedMark(NamedTuple):
    """An opening mark that has no closing mark in its paragraph."""

    token_index: int
    paragraph_index: int
    paragraph_end: int


def find_quotations(tokens: Tokens, paragraphs: list[range]) -> list[tuple[int, int]]:
    """Return the token indexes of each quotation's opening and closing marks, sorted.

    A quotation that is never closed ends with its paragraph.
    """
    marks = list(compress(range(len(tokens)), map(_ALL_MARKS.__contains__, tokens.forms)))
    pairs: list[tuple[int, int]] = []
    unclosed: list[_UnclosedMark] = []
    for paragraph_index, paragraph in enumerate(paragraphs if marks else ()):
        stack: list[int] = []
        for mark in marks[bisect_left(marks, paragraph.start) : bisect_left(marks, paragraph.stop)]:
            if _is_opening_mark(tokens, mark, paragraph):
                stack = [*stack[-_MAX_ENCLOSING_QUOTATIONS:], mark]
            elif stack:
                pairs += _close_quotations(tokens, stack, mark, paragraph)
            elif unclosed and paragraph_index - unclosed[-1].paragraph_index <= _MAX_PARAGRAPH_DISTANCE:
                pairs.append((unclosed.pop().token_index, mark))
        if stack:
            unclosed.append(_UnclosedMark(stack[0], paragraph_index, paragraph.stop))
    return sorted(pairs + [(opening.token_index, opening.paragraph_end) for opening in unclosed])


def _is_opening_mark(tokens: Tokens, mark: int, paragraph: range) -> bool:
    form = tokens.forms[mark]
    if form in _OPENING_MARKS or form in _CLOSING_MARKS:
        return form in _OPENING_MARKS
    if mark == paragraph.start or mark + 1 == paragraph.stop:
        return mark == paragraph.start
    is_attached_left = tokens.separators[mark] == NO_SPACE and tokens.forms[mark - 1] not in ("(", ":", *DASHES)
    return not is_attached_left and tokens.separators[mark + 1] == NO_SPACE


def _close_quotations(tokens: Tokens, stack: list[int], mark: int, paragraph: range) -> Iterator[tuple[int, int]]:
    """Pop the opening marks that `mark` closes from `stack`, and yield the pairs.

    One mark often closes both a title and the enclosing quotation or name that ends with it.
    """
    yield stack.pop(), mark
    if not stack:
        return
    precedes_reporting_clause = tokens.get_norm(mark + 1) == "," and tokens.get_norm(mark + 2) in DASHES
    is_in_speech = tokens.is_sent_start[stack[0]] or tokens.get_norm(stack[0] - 1) == ":"
    is_nested_name = (
        mark - stack[-1] <= _MAX_NESTED_NAME_TOKENS and not is_in_speech and tokens.get_form(mark + 1) not in _ALL_MARKS
    )
    ends_paragraph = mark + 2 >= paragraph.stop and tokens.get_norm(mark + 1) in (*SENTENCE_ENDS, "")
    if precedes_reporting_clause or is_nested_name or ends_paragraph:
        yield stack.pop(), mark
