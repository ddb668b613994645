"""Find the header of a table of people, and the cells that hold names."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from ..data import load_word_labels
from ..types import FIRST, LAST, PATRONYMIC
from .columns import (
    FULL_NAME,
    Evidence,
    NameColumn,
    classify_heading,
    is_explicit_heading,
    is_field_label,
    is_name_value,
    looks_like_name,
)

type Rows = Sequence[Sequence[str]]

_SAMPLE_ROW_COUNT = 20
_MIN_NAME_RATIO = 0.5
# Beside them, «Имя» may head the names of files or settings
_OBJECT_HEADINGS = frozenset(["значение", "тип", "размер"])


class NameCell(NamedTuple):
    """A cell that holds a name or one part of it."""

    row_index: int
    column_index: int
    column: NameColumn
    record_index: int  # the row in which this person's cells start; a form spreads them over several rows


def find_name_cells(
    rows: Rows, *, is_certain_table: bool = True, block_starts: Container[int] = ()
) -> Iterator[NameCell]:
    """Yield the cells under a name heading, and those of a form: right of a name label, or above a name caption.

    is_certain_table: If False, `rows` may be prose that was split at commas, so a heading needs names below it.
    block_starts: The indexes of the rows that follow an empty row, where another table may start.
    """
    columns: dict[int, NameColumn] = {}
    name_ratios: dict[int, float] = {}
    is_top_row, form_start, form_end = True, 0, -2
    for row_index, cells in enumerate(rows):
        if columns and row_index in block_starts and _starts_other_table(rows, row_index, columns):
            columns, is_top_row = {}, True
        yield from _find_captioned_cells(rows, row_index)
        headings = _find_headings(cells, columns)
        header = {
            index: column
            for index, column in headings.items()
            if _is_column_heading(rows, row_index, index, is_top_row=is_top_row, is_certain_table=is_certain_table)
        }
        for index, column in headings.items():
            if not columns or column.evidence is Evidence.EXPLICIT:
                for value_index in _find_values_beside(cells, index, is_column_heading=index in header):
                    form_start = form_start if form_end in (row_index - 1, row_index) else row_index
                    form_end = row_index
                    yield NameCell(row_index, value_index, column, form_start)
        data_columns = columns
        if header:
            # A homonym such as «Ник» in a data row must not end the columns of «Фамилия» and «Имя».
            is_new_table = row_index in block_starts or bool(_select_explicit(header))
            data_columns = {} if is_new_table else _select_explicit(columns)
            columns = header | data_columns
            name_ratios = {index: _compute_name_ratio(rows, row_index, index) for index in columns}
        for index, column in data_columns.items():
            has_names_nearby = name_ratios[index] >= _MIN_NAME_RATIO
            if index < len(cells) and is_name_value(cells[index], column, has_names_nearby=has_names_nearby):
                yield NameCell(row_index, index, column, row_index)
        is_top_row &= sum(map(bool, cells)) < 2


def iter_name_cells_by_row(rows: Rows, block_starts: Container[int] = ()) -> Iterator[list[NameCell]]:
    """Yield the results of `find_name_cells` for each of `rows`, without collecting them all."""
    name_cells = find_name_cells(rows, block_starts=block_starts)
    pending: dict[int, list[NameCell]] = defaultdict(list)
    for row_index in range(len(rows)):
        # A caption adds a cell to the previous row, so a row is complete once the row after the next has a cell.
        while max(pending, default=0) < row_index + 2 and (name_cell := next(name_cells, None)):
            pending[name_cell.row_index].append(name_cell)
        yield pending.pop(row_index, [])


def _find_headings(cells: Sequence[str], active_columns: dict[int, NameColumn]) -> dict[int, NameColumn]:
    """Return the name headings of a row by column index. A data row, with a name in `active_columns`, has none."""
    for index in active_columns:
        if index < len(cells) and looks_like_name(cells[index]) and not classify_heading(cells[index]):
            return {}
    headings = {index: column for index, cell in enumerate(cells) if (column := classify_heading(cell))}
    has_only_bare_name = [cells[index].strip().lower() for index in headings] == ["имя"]
    if has_only_bare_name and any(cell.strip().lower() in _OBJECT_HEADINGS for cell in cells):
        headings = dict.fromkeys(headings, NameColumn(FULL_NAME, Evidence.WEAK))
    if active_columns and any(cell.strip().isdecimal() for cell in cells):
        return _select_explicit(headings)
    return headings


def _select_explicit(columns: dict[int, NameColumn]) -> dict[int, NameColumn]:
    return {index: column for index, column in columns.items() if column.evidence is Evidence.EXPLICIT}


def _starts_other_table(rows: Rows, row_index: int, columns: dict[int, NameColumn]) -> bool:
    """Return True if the row is the header of a table that has no names in `columns`, such as «Товар; Цена»."""
    cells = list(filter(str.strip, rows[row_index]))
    if len(cells) < 2 or any(looks_like_name(cell) or any(map(str.isdigit, cell)) for cell in cells):
        return False
    return all(
        len(cells_below := _get_cells_below(rows, row_index, index)) > 1 and not any(map(looks_like_name, cells_below))
        for index in columns
    )


def _find_captioned_cells(rows: Rows, row_index: int) -> Iterator[NameCell]:
    """Yield the cells of the previous row that stand above a caption such as «(фамилия)»."""
    cells_above = rows[row_index - 1] if row_index else ()
    for index, (value, cell) in enumerate(zip(cells_above, rows[row_index], strict=False)):
        column = classify_heading(cell[1:-1]) if cell.startswith("(") and cell.endswith(")") else None
        is_value = column and column.evidence is Evidence.EXPLICIT and value[:1].isupper() and not _is_form_label(value)
        if column and is_value and is_name_value(value, column):
            yield NameCell(row_index - 1, index, column, row_index - 1)


def _is_label(text: str) -> bool:
    return classify_heading(text) is not None or is_field_label(text)


def _get_cells_below(rows: Rows, row_index: int, column_index: int) -> list[str]:
    following_rows = rows[row_index + 1 : row_index + 1 + 2 * _SAMPLE_ROW_COUNT]
    cells = (cells[column_index] for cells in following_rows if column_index < len(cells))
    return list(islice(filter(str.strip, cells), _SAMPLE_ROW_COUNT))


def _compute_name_ratio(rows: Rows, row_index: int, column_index: int) -> float:
    """Return the ratio of cells that look like names, from below a heading down to the next one."""
    cells = list(takewhile(lambda cell: not is_explicit_heading(cell), _get_cells_below(rows, row_index, column_index)))
    return sum(map(looks_like_name, cells)) / max(len(cells), 1)


def _is_column_heading(rows: Rows, row_index: int, index: int, *, is_top_row: bool, is_certain_table: bool) -> bool:
    """Return True if the cell heads a column, and is not a form's label or a job title in a data row."""
    if _compute_name_ratio(rows, row_index, index) >= _MIN_NAME_RATIO:
        return True
    cells = rows[row_index]
    neighbor = cells[index + 1].strip() if index + 1 < len(cells) else ""
    labels_below = [cell for cell in _get_cells_below(rows, row_index, index)[:2] if _is_label(cell)]
    is_form = not _is_label(neighbor) and (
        looks_like_name(neighbor) or any(is_field_label(cell) or is_explicit_heading(cell) for cell in labels_below)
    )
    return is_certain_table and not is_form and (is_top_row or is_explicit_heading(cells[index]))


def _find_values_beside(cells: Sequence[str], index: int, *, is_column_heading: bool) -> list[int]:
    """Return the indexes of the names right of a label: the next non-empty cell, or all in a transposed table."""
    indexes = (value_index for value_index in range(index + 1, len(cells)) if cells[value_index].strip())
    first_index = next(indexes, None)
    if first_index is None or not _is_value_of_label(cells, index, cells[first_index].strip(), is_column_heading):
        return []
    if not is_explicit_heading(cells[index]):
        return [first_index]
    other_indexes = list(takewhile(lambda value_index: not _is_form_label(cells[value_index]), indexes))
    name_count = sum(looks_like_name(cells[value_index]) for value_index in other_indexes)
    is_transposed = name_count >= _MIN_NAME_RATIO * len(other_indexes)
    return [first_index, *other_indexes] if is_transposed else [first_index]


def _is_form_label(text: str) -> bool:
    """Unlike `_is_label`, return False for a person noun that may be a surname, such as «Король»."""
    column = classify_heading(text)
    return is_field_label(text) or (column is not None and column.evidence is not Evidence.WEAK)


def _is_value_of_label(cells: Sequence[str], index: int, value: str, is_column_heading: bool) -> bool:
    column = classify_heading(cells[index])
    if column is None or _is_label(value):
        return False
    if is_column_heading or column.evidence is not Evidence.EXPLICIT:
        return looks_like_name(value) and (not is_column_heading or len(list(filter(str.strip, cells))) == 2)
    return value[:1].isupper() and is_name_value(value, column)


def find_name_header(rows: Rows, *, needs_names_below: bool = False) -> int | None:
    """Return the index of the row that heads a list of people, or None if the list has no header.

    needs_names_below: Require names under a heading such as «Сотрудник», even in the first row.
    """
    trusted_index = None if needs_names_below else 0

    def score_row(row_index: int) -> tuple[bool, bool]:
        cells = rows[row_index]
        return any(map(is_explicit_heading, cells)), sum(map(bool, cells)) > 1

    def is_header(row_index: int) -> bool:
        cells = rows[row_index]
        values = [cell for cell in cells if cell.strip() and not _is_label(cell)]
        return not any(map(looks_like_name, values)) and any(
            is_explicit_heading(cell)
            or (
                _is_listed_heading(cell, cells)
                and (row_index == trusted_index or _compute_name_ratio(rows, row_index, index) >= _MIN_NAME_RATIO)
            )
            for index, cell in enumerate(cells)
        )

    return max(filter(is_header, range(len(rows))), key=score_row, default=None)


def _is_listed_heading(cell: str, cells: Sequence[str]) -> bool:
    """Return True for a name heading. An unlisted person noun may be a nickname, so its row needs another heading."""
    column = classify_heading(cell)
    if column is None or column.evidence is not Evidence.WEAK:
        return column is not None
    return not column.owner or column.owner in load_word_labels("name_headings") or any(map(is_field_label, cells))


def select_name_columns(header: Sequence[str]) -> dict[str, int]:
    """Return the column index of each name part. Of several people in a row, the first with explicit headings wins."""
    columns = [(index, column) for index, cell in enumerate(header) if (column := classify_heading(cell))]
    columns.sort(key=lambda item: (item[1].evidence is not Evidence.EXPLICIT, bool(item[1].owner), item[0]))
    indexes: dict[str, int] = {}
    for index, column in columns:
        if column.owner in ("", columns[0][1].owner):
            indexes.setdefault(column.part, index)
    return indexes


def join_name_cells(cells: Sequence[str], indexes: dict[str, int]) -> str:
    """Return the full name in a row, by `select_name_columns`. Beside a surname, `name` may be the first name."""
    values = {part: cells[index].strip() for part, index in indexes.items()}
    full_name, surname = values.get(FULL_NAME, ""), values.get(LAST, "")
    if full_name and surname.lower() in full_name.lower():
        return full_name
    return " ".join(filter(None, [values.get(FIRST) or full_name, values.get(PATRONYMIC), surname]))
