"""Treat the line breaks of hard-wrapped text as spaces."""

from itertools import pairwise

from .tokens import DASHES, LINE_BREAK, SPACE, Tokens

_MIN_PAGE_WIDTH = 40  # characters
_MIN_FILL_RATIO = 0.92  # of the page width, for a line together with the next token
_MIN_LINES_FOR_PAGE_WIDTH = 4


def unwrap_lines(tokens: Tokens) -> None:
    """Set the separator to `SPACE`, in place, at each line break that only wraps a paragraph."""
    forms, separators = tokens.forms, tokens.separators
    breaks = [index for index in tokens.line_starts[1:] if separators[index] == LINE_BREAK]
    after_letter = [index for index in breaks if forms[index - 1][-1].isalpha()]
    soft_breaks = {index for index in after_letter if forms[index][0].islower() and forms[index - 1][-1].islower()}
    if len(soft_breaks) >= max(2, len(after_letter) / 2):
        can_estimate_width = len(tokens.line_starts) >= _MIN_LINES_FOR_PAGE_WIDTH
        soft_breaks.update(_find_full_line_breaks(tokens, soft_breaks) if can_estimate_width else after_letter)
    soft_breaks.update(index for index in breaks if forms[index - 1] == "," and forms[index] not in DASHES)
    for index in soft_breaks:
        separators[index] = SPACE


def _find_full_line_breaks(tokens: Tokens, soft_breaks: set[int]) -> list[int]:
    """Return the breaks where the next token would exceed the page width and is not indented as a new paragraph.

    soft_breaks: The known wrapping breaks, from which the page width and the indentation are estimated.
    """
    line_widths = {end: tokens.ends[end - 1] - tokens.starts[start] for start, end in pairwise(tokens.line_starts)}
    page_width = sorted(line_widths[index] for index in soft_breaks)[len(soft_breaks) * 3 // 4]
    if page_width < _MIN_PAGE_WIDTH:
        return []
    min_width, max_width = page_width * _MIN_FILL_RATIO, page_width / _MIN_FILL_RATIO
    median_indent = sorted(_get_indent(tokens, index) for index in soft_breaks)[len(soft_breaks) // 2]
    return [
        index
        for index, line_width in line_widths.items()
        if tokens.separators[index] == LINE_BREAK
        and min_width <= line_width + len(tokens.forms[index]) + 1 <= max_width + len(tokens.forms[index])
        and _get_indent(tokens, index) <= median_indent
        and tokens.forms[index] not in DASHES
    ]


def _get_indent(tokens: Tokens, index: int) -> int:
    return len(tokens.text[tokens.ends[index - 1] : tokens.starts[index]].rpartition("\n")[2])
