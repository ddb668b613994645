"""Write a plan as CSV or XLSX, and read it as a spreadsheet saves it.

The format version and the fingerprint are in the heading of the id column, the only cell that survives the sorting and
deletion of any rows in both file formats: «id v1 3f9a2c1b0d4e5f67».
"""

import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...data import check_format
from ...errors import PersonCorefError, make_missing_extra_error
from ...io.records import find_decode_error
from ...io.tables import Row, Table, normalize_heading, read_tables
from ...output.escaping import to_csv

PLAN_FORMAT = 1
FINGERPRINT_LENGTH, ENTRY_ID_LENGTH = 16, 12  # hexadecimal digits
# The width in characters of each column but the id, in the order of the fields of `ProposedRow`.
_COLUMN_WIDTHS = {"type": 20, "value": 40, "label": 22, "count": 8, "confidence": 13, "context": 90, "spellings": 40}
_ID_COLUMN_WIDTH = 26
_EDITABLE_HEADINGS = ("type", "value", "label")
_ID_HEADING = re.compile(rf"idv(?P<format>\d+?)(?P<fingerprint>[\da-f]{{{FINGERPRINT_LENGTH}}})")  # normalized
_ROW_ID = re.compile(rf"\br([\da-f]{{{ENTRY_ID_LENGTH}}})-(\d{{1,9}})\b")
_NUMBER_OR_DATE_START = re.compile(r"\(?\d")
_TEXT_FORMAT = "@"


class RowId(NamedTuple):
    """The id cell of a proposed row. It tells which entry the row is, and whether its label was edited."""

    entry_id: str
    number: int  # of the proposed placeholder

    def __str__(self) -> str:
        return f"r{self.entry_id}-{self.number}"  # a spreadsheet converts no cell that starts with this letter


class ProposedRow(NamedTuple):
    """The cells of a row that is written."""

    type: str
    value: str
    label: str
    occurrence_count: int
    confidence: float
    context: str
    spellings: str
    id: str


class EditedRow(NamedTuple):
    """The cells that are read back from a row. `id` is None in a row that the user added."""

    number: int  # as a spreadsheet shows it
    type: str
    value: str
    label: str
    id: RowId | None

    def make_error(self, message: str) -> PersonCorefError:
        """Return an error with `message` that names this row."""
        return PersonCorefError(f"row {self.number}: {message}")


class EditedPlan(NamedTuple):
    """A plan as the user saved it."""

    fingerprint: str  # of the proposal that it was written for
    rows: list[EditedRow]


def clean_cell(text: str) -> str:
    """Return `text` on one line and without invisible characters, some of which XLSX cannot store."""
    return "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", text).split())))


def format_csv(rows: Sequence[ProposedRow], fingerprint: str, delimiter: str) -> bytes:
    """Return the plan as CSV. Excel needs the byte-order mark to read UTF-8, and the apostrophes to keep digits."""

    def format_cell(cell: str | float) -> str:
        return f"'{cell}" if isinstance(cell, str) and _NUMBER_OR_DATE_START.match(cell) else str(cell)

    cell_rows = ([format_cell(cell) for cell in row] for row in rows)
    return to_csv([_make_header(fingerprint), *cell_rows], delimiter).encode("utf-8-sig")


def format_xlsx(rows: Sequence[ProposedRow], fingerprint: str) -> bytes:
    """Return the plan as a workbook. Whole columns have the text format, so that added cells stay text too."""
    try:
        from openpyxl import Workbook
        from openpyxl.styles import Font
        from openpyxl.utils import get_column_letter
    except ImportError as error:
        raise make_missing_extra_error("XLSX", "files") from error
    workbook = Workbook()
    sheet = workbook.active
    sheet.title, sheet.freeze_panes = "plan", "A2"
    for column_number, width in enumerate([*_COLUMN_WIDTHS.values(), _ID_COLUMN_WIDTH], start=1):
        column = sheet.column_dimensions[get_column_letter(column_number)]
        column.width, column.number_format = width, _TEXT_FORMAT
    for row_number, row in enumerate([_make_header(fingerprint), *rows], start=1):
        for column_number, value in enumerate(row, start=1):
            cell = sheet.cell(row_number, column_number, value)
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", _TEXT_FORMAT  # openpyxl would store «=…» as a formula
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    sheet.auto_filter.ref = sheet.dimensions
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _make_header(fingerprint: str) -> list[str]:
    return [*_COLUMN_WIDTHS, f"id v{PLAN_FORMAT} {fingerprint}"]


def parse_plan(file: io.BufferedReader) -> EditedPlan:
    """Return the plan in a CSV or XLSX file, with its rows and columns in any order. Other columns are ignored.

    Hidden rows are read too, because a filter is not a deletion.
    """
    plans = [_parse_table(table) for table in read_tables(file, _find_header) if table.header]
    if not plans:
        raise PersonCorefError(
            f"no header with a heading like 'id v{PLAN_FORMAT} 3f9a2c1b0d4e5f67' is at the top. "
            "Give a file that --plan wrote, and keep its header and its id column."
        )
    if len(plans) > 1:
        raise PersonCorefError(f"{len(plans)} sheets have a plan's header. Delete all of them but one.")
    return plans[0]


def _find_header(rows: list[list[str]]) -> int | None:
    return next((index for index, cells in enumerate(rows) if any(map(_match_id_heading, cells))), None)


def _match_id_heading(cell: str) -> re.Match[str] | None:
    return _ID_HEADING.fullmatch(normalize_heading(cell))


def _parse_table(table: Table) -> EditedPlan:
    id_heading = next(filter(None, map(_match_id_heading, table.header)))
    check_format(int(id_heading["format"]), PLAN_FORMAT, "The plan")
    if table.omissions:
        raise PersonCorefError(table.omissions[0])
    headings = list(map(normalize_heading, table.header))
    for heading in _EDITABLE_HEADINGS:
        if (count := headings.count(heading)) != 1:
            raise PersonCorefError(f"the header has {count} columns named {heading!r}, but needs exactly one.")
    columns = [headings.index(heading) for heading in (*_EDITABLE_HEADINGS, id_heading[0])]
    return EditedPlan(id_heading["fingerprint"], list(_iter_rows(table, columns)))


def _iter_rows(table: Table, columns: list[int]) -> Iterator[EditedRow]:
    """Yield the data rows. Sorting may move some above the header, where skipping them would leak their values."""
    for row in table.title:
        entity_type, value, *_ = cells = _get_cells(row, columns)
        if (entity_type and value) or _find_row_ids(row):
            yield _parse_row(row, cells)
    for row in table.rows:
        if any(cells := _get_cells(row, columns)) or _find_row_ids(row):
            yield _parse_row(row, cells)


def _get_cells(row: Row, columns: list[int]) -> list[str]:
    cells = (row.cells[column] if column < len(row.cells) else "" for column in columns)
    return [unicodedata.normalize("NFC", cell.strip()) for cell in cells]


def _parse_row(row: Row, cells: list[str]) -> EditedRow:
    entity_type, value, label, id_cell = cells
    row_id = _make_row_id(match) if (match := _ROW_ID.fullmatch(id_cell.lower())) else None
    entity_type, value = unicodedata.normalize("NFKC", entity_type), value.removeprefix("'").strip()
    edited_row = EditedRow(row.number, entity_type, value, label, row_id)
    if find_decode_error("", " ".join(cells)):
        raise edited_row.make_error("the encoding is not recognized. Save the plan as UTF-8.")
    if id_cell and not row_id:
        raise edited_row.make_error(f"the id {id_cell!r} is damaged. Restore it, or clear it in an added row.")
    if _find_row_ids(row) - {row_id}:
        raise edited_row.make_error(
            "an id is outside the id column, so cells were shifted or rows were joined. Restore the row."
        )
    return edited_row


def _find_row_ids(row: Row) -> set[RowId]:
    return set(map(_make_row_id, _ROW_ID.finditer(" ".join(row.cells).lower())))


def _make_row_id(match: re.Match[str]) -> RowId:
    return RowId(match[1], int(match[2]))
