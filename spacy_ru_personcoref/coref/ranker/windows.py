"""Split a long text into the windows that the network processes."""

from collections.abc import Iterator

from ...text.tokens import LINE_BREAK, Tokens
from .feature_schema import WINDOW_SIZE


def split_windows(tokens: Tokens) -> Iterator[range]:
    """Yield consecutive token ranges. Each ends at a paragraph boundary if possible, or else at a sentence's."""
    start = 0
    while len(tokens) - start > WINDOW_SIZE:
        boundaries = range(start + min(WINDOW_SIZE, (len(tokens) - start) * 2 // 3), start + WINDOW_SIZE // 2, -1)
        end = max(boundaries, key=lambda index: (tokens.separators[index] >= LINE_BREAK, tokens.is_sent_start[index]))
        yield range(start, end)
        start = end
    yield range(start, len(tokens))
