"""Edit a CSV file in place, so that its delimiter, quoting and empty rows are kept. A workbook becomes CSV."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from itertools import chain

from ...text.edits import Edit, apply_edits
from ..input_file import InputFile
from ..name_cells import find_name_header
from ..records import RecordError
from ..spooled_list import SpooledList
from ..table_records import TEXT_HEADINGS
from ..tables import Row, make_headerless_table, match_headings, read_delimited
from ..xlsx import read_sheets
from .csv_source import CellCursor, read_source_lines
from .document import Document, EditOptions, Segment, iter_cell_segments


def open_csv(input_file: InputFile, _: EditOptions) -> Document:
    """Open a CSV or TSV file, with a passage for each row.

    It is written in UTF-8. Excel needs a byte-order mark for that, so one is added unless the input was plain UTF-8.
    """
    lines, is_plain_utf8 = read_source_lines(input_file)
    table = read_delimited(iter(lines), _find_header)
    top_rows = [*(row.cells for row in table.title), *([table.header] if table.header else [])]
    rows = SpooledList(top_rows)
    block_starts = _append_rows(rows, table.rows)
    passages = SpooledList(iter_cell_segments(rows, block_starts=block_starts))
    validating_cursor = CellCursor(lines)
    for cell in chain.from_iterable(rows):
        validating_cursor.read_cell(cell)

    def write(edits: Iterator[list[Edit]]) -> Iterator[bytes]:
        cursor = CellCursor(lines)
        yield b"" if is_plain_utf8 else BOM_UTF8
        for cells in rows:
            yield "".join(_edit_cell(cursor, cell, next(edits), table.delimiter) for cell in cells).encode()
        yield from map(str.encode, cursor.read_rest())

    return Document(input_file.suffix, passages, write)


def _append_rows(cell_rows: SpooledList[list[str]], rows: Iterable[Row]) -> set[int]:
    """Append the cells of `rows` to `cell_rows`, and return the indexes there of those that follow an empty row."""
    block_starts, previous_number = set(), None
    for row in rows:
        if previous_number not in (None, row.number - 1):
            block_starts.add(len(cell_rows))
        cell_rows.append(row.cells)
        previous_number = row.number
    return block_starts


def _edit_cell(cursor: CellCursor, cell: str, edits: list[Edit], delimiter: str) -> str:
    """Return the source text up to the end of the next cell, whose value is `cell`, with `edits` applied."""
    gap, source = cursor.read_cell(cell)
    if not edits:
        return gap + source
    return gap + _escape_cell(apply_edits(cell, edits), cell, delimiter, cursor.is_after_quote(len(source)))


def _find_header(rows: list[list[str]]) -> int | None:
    index = match_headings(TEXT_HEADINGS)(rows)
    return find_name_header(rows) if index is None else index


def _escape_cell(cell: str, original: str, delimiter: str, is_quoted: bool) -> str:
    """Return `cell` as CSV. Quotes are added only if it has a special character that `original` lacks."""
    if is_quoted:
        return cell.replace('"', '""')
    needs_quotes = any(character in cell and character not in original for character in (delimiter, "\n", "\r"))
    needs_quotes |= cell.startswith('"') and not original.startswith('"')  # elsewhere, a quotation mark is literal
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell


def open_workbook(input_file: InputFile, _: EditOptions) -> Document:
    """Open the visible cells of an XLSX file. The sheets follow one another, with an empty row between them."""
    sheets: list[list[list[Segment]]] = []
    errors = []
    for sheet in read_sheets(input_file.read_bytes(), visible_only=True):
        rows = SpooledList[list[str]]()
        block_starts = _append_rows(rows, make_headerless_table(sheet.rows).rows)
        if rows:
            sheets.append(list(iter_cell_segments(rows, first_row=sum(map(len, sheets)), block_starts=block_starts)))
        errors += [RecordError(input_file.name, message) for message in sheet.omissions]

    def write(edits: Iterator[list[Edit]]) -> Iterator[bytes]:
        writer = csv.writer(buffer := io.StringIO())
        for index, rows in enumerate(sheets):
            if index:
                writer.writerow([])
            writer.writerows([apply_edits(segment.text, next(edits)) for segment in row] for row in rows)
        yield buffer.getvalue().encode("utf-8-sig")

    return Document(".csv", list(chain.from_iterable(sheets)), write, errors)
