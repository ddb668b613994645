"""Track the header of the table that is being read, so that a cell's column is known without the rows in between."""

import re

from ..io.columns import FULL_NAME, NameColumn, classify_heading
from ..io.text_fields import find_name_fields
from ..text.escapes import DecodedText

_MAX_ROW_LENGTH = 1000
_MAX_HEADER_CELL_LENGTH = 60
_ROW = re.compile(r"(?is)(?:(?!<tr\b)[^\n])*+(?:\n|<tr\b.*?</tr>)")  # a line, or a row in HTML
_CELL_SEPARATOR = re.compile(r"[|\t;,\n]| {2,}|<[^<>]*+>")


class FieldTracker:
    """Keeps the current row of a text, and the last header above it that has a part of a name, such as «Отчество»."""

    def __init__(self) -> None:
        self._header = self._row = ""

    @property
    def lookahead(self) -> int:
        """The number of additional characters that are needed after a cell to see the end of its row."""
        return 2 * len(self._header)

    def add_text(self, text: str) -> None:
        """Move past `text`, which continues the text so far."""
        row = self._row + text
        while ("\n" in text or ">" in text) and (match := _ROW.match(row)):
            if _has_name_part_heading(match[0]):
                self._header = match[0]
            elif "<table" in match[0] or (match[0].isspace() and "<tr" not in self._header):
                self._header = ""
            row = row[match.end() :]
        self._row = row[-_MAX_ROW_LENGTH:]

    def find_column(self, text: str, start: int, end: int) -> NameColumn | None:
        """Return the column of the name field from `start` to `end` of `text`, which continues the text so far."""
        prefix = DecodedText(self._header + self._row).text
        offsets = len(prefix) + start, len(prefix) + end
        fields = find_name_fields(prefix + text)
        return next((field.column for field in fields if (field.start, field.end) == offsets), None)


def _has_name_part_heading(row: str) -> bool:
    cells = [cell.strip() for cell in _CELL_SEPARATOR.split(row)]
    return max(map(len, cells)) <= _MAX_HEADER_CELL_LENGTH and any(
        column.part != FULL_NAME for column in map(classify_heading, filter(None, cells)) if column
    )
