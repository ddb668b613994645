"""Look up the heading of any table cell of a file, in memory that does not depend on the tables' contents."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..io.editable.document import Cell, Segment
from ..io.spooled_list import SpooledList
from .entity_fields import find_headed_cells

_MAX_CELL_PREFIX_LENGTH = 200  # enough to tell a heading from a value


class _Table:
    def __init__(self) -> None:
        self._rows = SpooledList[list[str]]()
        self._row_numbers = array("q")
        self._block_starts: set[int] = set()

    def add_text(self, cell: Cell, text: str) -> None:
        """Add a paragraph of `cell`. Rows must arrive in order."""
        if not self._row_numbers or self._row_numbers[-1] != cell.row:
            self._row_numbers.append(cell.row)
            self._rows.append([])
        cells = self._rows[-1]
        cells += [""] * (cell.column + 1 - len(cells))
        cells[cell.column] = f"{cells[cell.column]} {text}".strip()[:_MAX_CELL_PREFIX_LENGTH]
        if cell.starts_block:
            self._block_starts.add(len(self._rows) - 1)

    def get_heading(self, cell: Cell) -> str:
        row_index = bisect_left(self._row_numbers, cell.row)
        return self._headings[row_index].get(cell.column, "") if row_index < len(self._headings) else ""

    @cached_property
    def _headings(self) -> SpooledList[dict[int, str]]:
        """The headings by column, for each row up to the last that has one."""
        headings = SpooledList[dict[int, str]]()
        for row_index, column, heading in find_headed_cells(self._rows, self._block_starts):
            while len(headings) <= row_index:
                headings.append({})
            headings[row_index][column] = heading
        return headings


class CellHeadings:
    """The headings of the table cells among one file's `segments`."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self._tables: dict[int, _Table] = defaultdict(_Table)
        for segment in segments:
            if segment.cell:
                self._tables[segment.cell.table].add_text(segment.cell, segment.text)

    def get_heading(self, cell: Cell) -> str:
        """Return the heading above or left of `cell`, or "" if it has none."""
        return self._tables[cell.table].get_heading(cell)
