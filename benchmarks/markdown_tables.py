"""Formats Markdown tables, and replaces the marked tables of a page.

A marked table is the text between the lines `<!-- table: NAME -->` and `<!-- end table -->`.
"""

import re
from collections.abc import Iterable, Sequence

_MARKED_TABLE = re.compile(
    r"^<!-- table: (?P<name>\S+) -->\n(?P<body>.*?)(?P<next_marker>^<!-- end table -->$|(?=^<!-- table: )|\Z)",
    re.MULTILINE | re.DOTALL,
)


def format_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Return a Markdown table, without a trailing newline."""

    def format_row(cells: Sequence[object]) -> str:
        return "|" + "".join(f" {cell} |" if cell != "" else " |" for cell in cells)

    return "\n".join([format_row(header), "|---" * len(header) + "|", *map(format_row, rows)])


def format_score(score: float, digits: int = 3) -> str:
    """Return a score from 0 to 1 without its leading zero, as in ".969"."""
    return f"{score:.{digits}f}".removeprefix("0")


def format_percentage(score: float) -> str:
    """Return a score from 0 to 1 in percentage points, as in "66.1"."""
    return f"{100 * score:.1f}"


def find_table_names(page: str) -> list[str]:
    """Return the names of the marked tables in the Markdown text `page`, in order.

    Raises ValueError if a table has no end marker, as replacing it would delete the text that follows.
    """
    names = []
    for match in _MARKED_TABLE.finditer(page):
        if not match["next_marker"]:
            raise ValueError(
                f"The table {match['name']!r} has no end marker. Add the line <!-- end table --> after it."
            )
        names.append(match["name"])
    return names


def replace_table(page: str, name: str, table: str) -> str:
    """Return `page` with `table` between the markers of `name`. A page without those markers is returned unchanged."""
    if name not in find_table_names(page):
        return page
    marked_table = f"<!-- table: {name} -->\n\n{table}\n\n<!-- end table -->"
    return _MARKED_TABLE.sub(lambda match: marked_table if match["name"] == name else match[0], page)
