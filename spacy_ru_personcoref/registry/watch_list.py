"""Read a watch-list from a CSV or XLSX file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import PersonCorefError
from ..io.name_cells import find_name_header, join_name_cells, select_name_columns
from ..io.name_lists import find_alias_columns
from ..io.readers import READ_ERRORS, to_record_error
from ..io.records import RecordError, find_decode_error
from ..io.tables import Row, Table, read_tables
from ..names.parsing.parser import parse_name

# The headings of each column besides the name's, the likeliest first.
_HEADINGS = {
    "id": "id, ид, идентификатор, person_id, код, табельный номер, таб. №, code, key".split(", "),
    "number": "номер, №, № п/п, п/п, n, no, #".split(", "),
    "gender": "gender, sex, пол".split(", "),
    "positions": "positions, position, должность, должности, профессия, job, job title".split(", "),
    "only_in": "only in, только в".split(", "),
}
_TOTAL = re.compile(r"(?i)(итого|всего|total)\b")
_ZERO_FRACTION = re.compile(r"(?<=\d)\.0$")  # pandas writes 17.0 in a column that has gaps
_FIRST_ROW_NUMBER = re.compile(r"0*[01][.)]?")
_EMPTY_VALUES = frozenset(["-", "–", "—", "нет", "н/д", "n/a", "null", "none", "nan"])


class WatchList(NamedTuple):
    entries: list[dict[str, Any]]  # as `People` takes them in `known`
    errors: list[RecordError]  # the sheets that were skipped


def read_watch_list(path: Path) -> WatchList:
    """Read every sheet of `path` that has a name column, or else the first sheet as a bare list of names."""
    entries: list[dict[str, Any]] = []
    headerless_tables: list[tuple[str, list[Row]]] = []
    try:
        with path.open("rb") as file:
            for table in read_tables(file, find_name_header):
                location = f"{path}, sheet {table.sheet}" if table.sheet else str(path)
                if table.omissions:
                    raise PersonCorefError(table.omissions[0])
                if table.header:
                    entries += _assign_row_ids(list(_read_entries(table, location)))
                elif rows := list(table.rows):
                    headerless_tables.append((location, rows))
        if not entries and headerless_tables:
            entries = [_read_headerless_entry(row, path) for row in headerless_tables.pop(0)[1]]
            is_row_counter = _is_row_counter(entries, "id")
            entries = [entry | {"is_row_numbered": is_row_counter} for entry in entries]
    except READ_ERRORS as error:
        raise PersonCorefError(f"{path}: {to_record_error('', error).message}") from error
    if not entries:
        raise PersonCorefError(f"{path}: the watch-list has no people.")
    message = "the sheet has no name column and was skipped: if it lists people, add a heading such as ФИО"
    return WatchList(entries, [RecordError(location, message) for location, _ in headerless_tables])


def _read_entries(table: Table, location: str) -> Iterator[dict[str, Any]]:
    columns = {field: table.find_column(headings) for field, headings in _HEADINGS.items()}
    name_columns, alias_columns = select_name_columns(table.header), find_alias_columns(table.header)
    width = len(table.header)
    for row in table.rows:
        cells = _clean_cells(row)
        if len(cells) > width and width - 1 not in alias_columns:
            raise PersonCorefError(f"row {row.number} has more cells than the header: quote a cell that has a comma")
        entry = {field: _ZERO_FRACTION.sub("", cells[index]) for field, index in columns.items() if index is not None}
        name = join_name_cells(cells, name_columns)
        if cells != table.header and not _is_note(list(filter(None, cells)), name):
            aliases = _split_aliases(";".join([*(cells[index] for index in alias_columns), *cells[width:]]), name)
            yield {**entry, "name": name, "aliases": aliases, "source_location": f"{location}, row {row.number}"}


def _assign_row_ids(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A column «№» holds ids, unless it counts the rows: an inserted row would pass such an id to another person."""
    is_row_counter = _is_row_counter(entries, "number")
    for entry in entries:
        if "id" not in entry and "number" in entry:
            entry.update({"is_row_numbered": True} if is_row_counter else {"id": entry["number"]})
    return entries


def _is_row_counter(entries: list[dict[str, Any]], field: str) -> bool:
    return any(_FIRST_ROW_NUMBER.fullmatch(entry.get(field, "")) for entry in entries)


def _is_note(cells: list[str], name: str) -> bool:
    """Return True for a section's heading, a total or a note. An id alone is a row that has lost its name."""
    if not cells or _TOTAL.match(cells[0]):
        return True
    return len(cells) == 1 and not name and (" " in cells[0] or not any(map(str.isdigit, cells[0])))


def _clean_cells(row: Row) -> list[str]:
    if find_decode_error("", "".join(row.cells)):
        raise PersonCorefError(f"row {row.number}: the encoding is unusual: save the list as XLSX, or as CSV in UTF-8")
    return ["" if cell.strip().lower() in _EMPTY_VALUES else cell.strip() for cell in row.cells]


def _split_aliases(cell: str, name: str) -> list[str]:
    aliases = []
    for item in re.split(r"[;|/\r\n]", cell):
        # A comma separates aliases, unless it only inverts a name: «Белова, Аня».
        words = [word.strip() for word in item.split(",")]
        is_inverted = len(words) == 2 and " " not in words[0] and _is_first_name(words[1]) and words[0] in name
        aliases += [item] if is_inverted else words
    return aliases


def _is_first_name(text: str) -> bool:
    return bool(text) and parse_name(text).lastname is None and parse_name(text).firstname is not None


def _read_headerless_entry(row: Row, path: Path) -> dict[str, Any]:
    """Read a name, or a number and a name. A wider row needs a header."""
    cells = list(filter(None, _clean_cells(row)))
    ids = [cell for cell in cells if any(map(str.isdigit, cell))]
    names = [cell for cell in cells if cell not in ids]
    if len(names) != 1 or len(ids) > 1:
        raise PersonCorefError(f"row {row.number} is unclear: add a header, such as id, name, aliases (or ФИО)")
    entry = {"name": names[0], "source_location": f"{path}, row {row.number}"}
    return entry | {"id": ids[0]} if ids else entry
