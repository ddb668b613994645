"""Escape untrusted text, so that neither a terminal nor a spreadsheet interprets it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")
# Excel also starts a cell after whichever of these delimiters is the list separator of its locale.
_FORMULA_START = re.compile(r'(^|[,;\t\r\n])(?=[\s"]*(?:[=+@]|-\S))|^(?=\s*-|[\t\r])')
# In JSON, a formula character is always inside a string, unless it is the sign of a number.
_JSON_FORMULA_START = re.compile(r'([,;][\s"\\]*)(?!-(?:\d[\d.]*(?:[eE][-+]?\d+)?|Infinity)[,\]}])([-=+@])')


class JsonCell(str):
    """A CSV cell that must still parse as JSON, and so is escaped with JSON escape sequences."""


def escape_control_characters(text: str) -> str:
    """Return `text` with its control and bidirectional formatting characters written as escape sequences."""
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], text)


def to_csv(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    """Return `rows` as CSV, with control characters and spreadsheet formulas escaped."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_escape_cell, row) for row in rows)
    return buffer.getvalue()


def _escape_cell(cell: str) -> str:
    """Return `cell` with an apostrophe before anything that a spreadsheet would evaluate as a formula."""
    if isinstance(cell, JsonCell):
        escaped = _CONTROL_CHARACTER.sub(lambda match: _escape_json_character(match[0]), cell)
        return _JSON_FORMULA_START.sub(lambda match: match[1] + _escape_json_character(match[2]), escaped)
    return _FORMULA_START.sub(r"\g<0>'", escape_control_characters(cell))


def _escape_json_character(character: str) -> str:
    return f"\\u{ord(character):04x}"
