"""Read a table that has a text column as a record for each row."""

from collections.abc import Iterator
from itertools import islice

from .input_file import InputFile
from .records import ReadOptions, Record, RecordError, find_decode_error, make_numbered_name, validate_record
from .tables import HeaderFinder, Row, Table, match_headings, read_tables

TEXT_HEADINGS = ("text", "текст")
_SAMPLE_ROW_COUNT = 10
_MAX_REPORTED_HEADINGS, _MAX_REPORTED_LENGTH = 12, 30


def read_table_records(input_file: InputFile, options: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield a record for each row of a CSV or XLSX file, and an error for each non-empty table with no text column."""
    name, headings = input_file.name, (options.text_field,) if options.text_field else TEXT_HEADINGS
    table_count = 0
    for table in read_file_tables(input_file, match_headings(headings)):
        yield from (RecordError(name, message) for message in table.omissions)
        text_index = table.find_column(headings)
        if text_index is None:
            if rows := [row.cells for row in islice(table.rows, _SAMPLE_ROW_COUNT)]:
                yield _make_missing_column_error(f"{name}:{table.sheet}" if table.sheet else name, rows, headings[0])
            continue
        table_count += 1
        source = name if table_count == 1 else f"{name}:{table.sheet}"
        field_names = _make_field_names(table.header)
        for row in table.rows:
            yield _make_record(f"{source}:{row.number}", table, field_names, text_index, row)


def read_file_tables(input_file: InputFile, find_header: HeaderFinder) -> Iterator[Table]:
    """Yield the tables of a CSV or XLSX file."""
    return read_tables(input_file.stream, find_header, input_file.encoding)


def _make_missing_column_error(source: str, rows: list[list[str]], heading: str) -> RecordError:
    widest_row = max(rows, key=lambda cells: sum(map(bool, cells)))
    header = [cell.strip()[:_MAX_REPORTED_LENGTH] for cell in widest_row if cell.strip()]
    headings = ", ".join(map(repr, header[:_MAX_REPORTED_HEADINGS]))
    return find_decode_error(source, "".join(header)) or RecordError(
        source, f"no column {heading!r} among {headings}: name the right one with --text-field"
    )


def _make_field_names(header: list[str]) -> list[str]:
    """Return a unique name for each column. An empty or repeated heading gets the column's number."""
    names: dict[str, None] = {}
    for column_number, heading in enumerate(header, start=1):
        is_unique = heading and heading not in names
        names[heading if is_unique else make_numbered_name(heading or "column", column_number, names)] = None
    return list(names)


def _make_record(source: str, table: Table, field_names: list[str], text_index: int, row: Row) -> Record | RecordError:
    cells = row.cells
    if len(cells) > len(field_names):
        if not table.sheet:
            cause = f"a cell with {table.delimiter!r} in it needs quotation marks"
            return RecordError(source, f"the row has {len(cells)} cells, and the header {len(field_names)}: {cause}")
        field_names = _make_field_names(table.header + [""] * (len(cells) - len(field_names)))
    headings = [*table.header, *[""] * len(cells)]
    fields = {name: cell for name, cell, heading in zip(field_names, cells, headings, strict=False) if heading or cell}
    return find_decode_error(source, " ".join(cells)) or validate_record(
        Record(source, cells[text_index], fields, field_names[text_index])
    )
