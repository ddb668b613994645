"""Format plain-text tables for the terminal."""

from collections.abc import Sequence

MAX_COLUMN_WIDTH = 44  # a longer cell shifts only the rest of its own row


def align_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return a line for each of `rows`, with the cells padded to the width of their column."""
    widths = [min(MAX_COLUMN_WIDTH, max(map(len, column))) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]


def truncate_cell(text: str, max_length: int = MAX_COLUMN_WIDTH) -> str:
    """Return `text`, cut to `max_length` characters with a final ellipsis if it is longer."""
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
