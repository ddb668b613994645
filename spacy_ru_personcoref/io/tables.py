"""Read CSV, TSV and XLSX as people save them: any usual delimiter or encoding, a title above the header, empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import MAX_CHARACTERS, PersonCorefError
from ..text.normalization import normalize_word
from .archives import OLE_SIGNATURE, ZIP_SIGNATURE
from .encoding import read_all_bytes, read_lines
from .xlsx import read_sheets

_DELIMITERS = ";\t,|"  # a tie goes to the earlier, as prose is full of commas
_DELIMITER_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's first line
_SAMPLE_LINE_COUNT = 200
_MAX_HEADER_INDEX = 30

# Takes the first non-empty rows of a table, and returns the index of its header, if it has one.
type HeaderFinder = Callable[[list[list[str]]], int | None]


class Row(NamedTuple):
    """A non-empty row of a table."""

    number: int  # as a spreadsheet shows it
    cells: list[str]


class Table(NamedTuple):
    """A table of a text file or a sheet, whose rows are read lazily."""

    header: list[str]  # empty if no header was found; then `rows` are all the rows
    rows: Iterator[Row]  # none is empty, and none is shorter than the header
    title: list[Row]  # the rows above the header
    delimiter: str = ","
    sheet: str = ""
    omissions: Sequence[str] = ()  # messages about content that `rows` lacks

    def find_column(self, headings: Iterable[str]) -> int | None:
        """Return the index of the first of `headings` that the header has."""
        header = list(map(normalize_heading, self.header))
        return next((header.index(heading) for heading in map(normalize_heading, headings) if heading in header), None)


def normalize_heading(heading: str) -> str:
    """Return the form in which headings are compared: «Ф.И.О.», «фио» and « ФИО: » are equal."""
    return normalize_word(re.sub(r"[\W_]", "", heading)) or heading.strip()


def match_headings(headings: Iterable[str]) -> HeaderFinder:
    """Return a finder of the first row that has one of `headings`. A row of one cell may be a title, so it is last."""
    expected = set(map(normalize_heading, headings))

    def find_header(rows: list[list[str]]) -> int | None:
        matches = [index for index, cells in enumerate(rows) if not expected.isdisjoint(map(normalize_heading, cells))]
        return next((index for index in matches if sum(map(bool, rows[index])) > 1), matches[0] if matches else None)

    return find_header


def read_tables(file: io.BufferedReader, find_header: HeaderFinder, encoding: str | None = None) -> Iterator[Table]:
    """Yield the one table of a text file, or one for each sheet. Consume a table's rows before taking the next table.

    An undecodable byte stays in its cell, for `find_decode_error`.
    """
    if file.peek(4).startswith(ZIP_SIGNATURE):
        for sheet in read_sheets(read_all_bytes(file)):
            yield _make_table(sheet.rows, find_header)._replace(sheet=sheet.title, omissions=sheet.omissions)
    elif file.peek(4).startswith(OLE_SIGNATURE):
        raise PersonCorefError("this is an old or password-protected Excel file: save it as plain XLSX or CSV")
    else:
        yield read_delimited(read_lines(file, encoding), find_header)


def make_headerless_table(cell_rows: Iterable[list[str]]) -> Table:
    """Return a table in which every non-empty row of `cell_rows` is data."""
    return _make_table(cell_rows, lambda _: None)


def read_delimited(lines: Iterator[str], find_header: HeaderFinder) -> Table:
    """Return the table in `lines` of CSV, whose delimiter is detected."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    sample = list(islice(lines, _SAMPLE_LINE_COUNT))
    sample[:1] = [line.removeprefix("\ufeff") for line in sample[:1]]
    if sample and (hint := _DELIMITER_HINT.fullmatch(sample[0])):
        delimiter, sample = hint[1], sample[1:]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _score_delimiter(sample, candidate, find_header))
    return _make_table(_parse_rows(sample, lines, delimiter), find_header)._replace(delimiter=delimiter)


def _score_delimiter(sample: list[str], delimiter: str, find_header: HeaderFinder) -> tuple[bool, bool, float]:
    """Return whether `delimiter` gives a header, whether it gives columns, and the ratio of rows of that width."""
    rows = [cells for cells in _make_reader(sample, delimiter) if any(map(str.strip, cells))]
    header_index = find_header(rows[:_MAX_HEADER_INDEX])
    widths = Counter(map(len, rows[header_index:]))
    if not widths:
        return False, False, 0.0
    has_header = header_index is not None
    width = widths.most_common(1)[0][0] if header_index is None else len(rows[header_index])
    ratio = widths[width] / widths.total()
    return has_header, width > 1 and (has_header or ratio > 0.5), ratio


def _make_reader(lines: Iterable[str], delimiter: str, **options: Any) -> Any:
    lines = (line.replace("\0", " ") for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options)


def _parse_rows(sample: list[str], remaining_lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    may_be_unquoted = delimiter == "\t" or not any(delimiter in line for line in sample)
    quoting = csv.QUOTE_NONE if may_be_unquoted and _has_unescaped_quote(sample, delimiter) else csv.QUOTE_MINIMAL
    try:
        yield from _parse_strictly(chain(sample, remaining_lines), delimiter, quoting)
    except csv.Error as error:  # a lenient reader would merge the following rows into one cell
        raise PersonCorefError(
            f"the row at {error.__notes__[0]} has an unescaped quotation mark: double it, and quote its cell; "
            "stopped reading here"
        ) from error


def _parse_strictly(lines: Iterable[str], delimiter: str, quoting: int) -> Iterator[list[str]]:
    """Parse CSV, allowing spaces after a row's last closing quote. A csv.Error gets its line number as a note."""
    quote_count, line_number = 0, 1  # of the current row

    def strip_padding(line: str) -> str:
        nonlocal quote_count
        quote_count += line.count('"')
        text = line.rstrip("\r\n")
        is_padded = quote_count % 2 == 0 and text.rstrip(" ").endswith('"')
        return text.rstrip(" ") + line[len(text) :] if is_padded else line

    reader = _make_reader(map(strip_padding, lines), delimiter, strict=True, quoting=quoting)
    try:
        for cells in reader:
            quote_count, line_number = 0, reader.line_num + 1
            yield cells
    except csv.Error as error:
        error.add_note(f"line {line_number}")
        raise


def _has_unescaped_quote(sample: list[str], delimiter: str) -> bool:
    """Return True if a cell starts with a quotation and continues after it, as in a TSV written without quoting."""
    try:
        list(_parse_strictly(sample, delimiter, csv.QUOTE_MINIMAL))
    except csv.Error as error:
        return "expected after" in str(error)
    return False


def _make_table(cell_rows: Iterable[list[str]], find_header: HeaderFinder) -> Table:
    rows = (Row(number, cells) for number, cells in enumerate(cell_rows, start=1) if any(map(str.strip, cells)))
    first_rows = list(islice(rows, _MAX_HEADER_INDEX))
    header_index = find_header([row.cells for row in first_rows])
    if header_index is None:
        return Table([], chain(first_rows, rows), [])
    header = [heading.strip() for heading in first_rows[header_index].cells]
    while not header[-1]:
        header.pop()
    data_rows = chain(first_rows[header_index + 1 :], rows)
    return Table(header, (_pad_row(row, len(header)) for row in data_rows), first_rows[:header_index])


def _pad_row(row: Row, width: int) -> Row:
    cells = row.cells + [""] * (width - len(row.cells))
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    return Row(row.number, cells)
