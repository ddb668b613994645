"""Describe each segment of an anonymized file, so that the edit log finds it again after rows or columns move."""

from collections import defaultdict
from itertools import count

from ..io.columns import Evidence, classify_heading, looks_like_name
from ..io.editable.document import Segment
from ..io.tables import normalize_heading
from .edit_log import LogEntry
from .operators import INITIALS_PATTERN

_MAX_HEADING_LENGTH = 100


class LogEntryBuilder:
    """Takes the passages of one file in order. Only anonymized text is used, because restoration has no other."""

    def __init__(self) -> None:
        self._headers: dict[int, dict[int, str]] = defaultdict(dict)  # the current headings of each table, by column
        self._has_name_heading: dict[int, bool] = defaultdict(bool)
        self._record_ids = count()

    def build_entries(self, segments: list[Segment], texts: list[str]) -> list[LogEntry]:
        """Describe each of one passage's `segments` by its anonymized text, its heading or path, and its record."""
        rows: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        for segment, text in zip(segments, texts, strict=True):
            if cell := segment.cell:
                rows[cell.table, cell.row].setdefault(cell.column, text)
        headers = {}
        for (table, row), cells in rows.items():
            headers[table, row] = self._headers[table]
            self._update_header(table, cells)
        json_record_id = next(self._record_ids)
        return [
            LogEntry(text, (cell.table, cell.row), headers[cell.table, cell.row].get(cell.column, ""))
            if (cell := segment.cell)
            else LogEntry(
                text, next(self._record_ids) if segment.json_path is None else json_record_id, segment.json_path
            )
            for segment, text in zip(segments, texts, strict=True)
        ]

    def _update_header(self, table: int, cells: dict[int, str]) -> None:
        """Make the row `cells` the header of `table`, if it looks like one."""
        columns = list(filter(None, map(classify_heading, cells.values())))
        is_explicit = any(column.evidence is Evidence.EXPLICIT for column in columns)
        is_candidate = is_explicit or (columns and not self._has_name_heading[table]) or len(self._headers[table]) < 2
        if is_candidate and not any(
            looks_like_name(text) or INITIALS_PATTERN.search(text)
            for text in cells.values()
            if not classify_heading(text)
        ):
            self._headers[table] = {
                column: normalize_heading(text)[:_MAX_HEADING_LENGTH] for column, text in cells.items() if text.strip()
            }
            self._has_name_heading[table] = bool(columns)
