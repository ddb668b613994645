"""Walk the strings and long integers of a JSON value, and find their headings and name columns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from simplejson import RawJSON

from ..columns import ACCOUNT_COLUMN, Evidence, NameColumn, classify_heading, is_name_value, looks_like_name
from ..name_cells import iter_name_cells_by_row
from ..spooled_list import SpooledList
from .document import Segment, SegmentType

_VALUE_FIELDS = frozenset(["name", "value", "values", "text", "ru", "en"])  # they take their parent's meaning
# The objects of Telegram's export in which an ordinary field holds a nickname, by their `type`.
_TELEGRAM_NAME_FIELDS = {"personal_chat": "name", "bot_chat": "name", "user": "name", "mention_name": "text"}
_HEADER_FIELDS, _ROW_FIELDS = ("columns", "header", "headers", "fields"), ("data", "rows", "values")
_SAMPLE_SIZE = 50
_GENERIC_VALUE_FIELDS = ("value", "values", "значение")  # a sibling names them: {"field": "Фамилия", "value": "Коваль"}
LONG_INTEGER = re.compile(r"[1-9][0-9]{3,}(?:\.0)?")  # it may be a phone or a document's number

type _TableColumns = dict[int, NameColumn]  # by the index in a row


class _Location(NamedTuple):
    """The position of a value in its record."""

    path: str = ""
    headings: tuple[str, ...] = ()
    table_header: Sequence[Any] = ()  # if the value is a row of an array of arrays


def get_segment_text(value: Any) -> str | None:
    """Return the text of a string or a long integer, or None for a value that is not a segment."""
    if isinstance(value, RawJSON):
        return value.encoded_json if LONG_INTEGER.fullmatch(value.encoded_json) else None
    return value if isinstance(value, str) else None


def iter_value_segments(records: Sequence[Any]) -> Iterator[list[Segment]]:
    """Yield the segments of each record in document order, with their paths, headings and name columns."""
    passages = SpooledList(
        list(_iter_segments(record, _Location(table_header=_get_header(records, index)), None, 0, table_columns))
        for index, (record, table_columns) in enumerate(zip(records, _iter_table_columns(records), strict=True))
    )
    name_flags: dict[str | None, list[bool]] = defaultdict(list)
    for segment in (segment for passage in passages for segment in passage if segment.name_column):
        if len(name_flags[segment.json_path]) < _SAMPLE_SIZE:
            name_flags[segment.json_path].append(looks_like_name(segment.text))

    def check_value(segment: Segment) -> Segment:
        if segment.name_column is None:
            return segment
        has_names_nearby = 2 * sum(name_flags[segment.json_path]) > len(name_flags[segment.json_path])
        is_name = is_name_value(segment.text, segment.name_column, has_names_nearby=has_names_nearby)
        return segment if is_name else segment._replace(name_column=None)

    return (list(map(check_value, passage)) for passage in passages)


def _iter_table_columns(items: Sequence[Any]) -> Iterator[_TableColumns]:
    """Read an array of arrays as a table, and yield the name columns of each item. Other items have none."""
    if not all(isinstance(item, list) for item in items):
        return ({} for _ in items)
    rows = SpooledList([cell if isinstance(cell, str) else "0" for cell in row] for row in items)
    return ({cell.column_index: cell.column for cell in cells} for cells in iter_name_cells_by_row(rows))


def _get_header(items: Sequence[Any], index: int) -> Sequence[Any]:
    """Return the first row of an array of arrays, unless `index` is that row."""
    return items[0] if index and isinstance(items[0], list) else ()


def _iter_segments(
    value: Any, location: _Location, column: NameColumn | None, record: int, table_columns: _TableColumns
) -> Iterator[Segment]:
    if isinstance(value, str):
        yield Segment(value, name_column=column, record=record, json_path=location.path, headings=location.headings)
    elif isinstance(value, list):
        yield from _iter_list_segments(value, location, column, table_columns, [])
    elif isinstance(value, dict):
        header = _find_detached_header(value)
        for field, item in value.items():
            item_location = _Location(f"{location.path}/{field}", (*location.headings, *_list_headings(field, value)))
            if header and field in _ROW_FIELDS and isinstance(item, list):
                yield from _iter_list_segments(item, item_location, None, {}, header)
            else:
                record = id(value) + (int(field) if _is_row_index(field) else 0)
                yield from _iter_segments(item, item_location, _classify_field(field, value, column), record, {})
    elif digits := get_segment_text(value):
        yield Segment(digits, SegmentType.NUMBER, json_path=location.path, headings=location.headings)


def _iter_list_segments(
    items: list[Any], location: _Location, column: NameColumn | None, table_columns: _TableColumns, header: list[str]
) -> Iterator[Segment]:
    columns_by_item = islice(_iter_table_columns([header, *items] if header else items), bool(header), None)
    for index, (item, nested_columns) in enumerate(zip(items, columns_by_item, strict=True)):
        table_column = table_columns.get(index)
        record = id(items) + index * (not table_column)
        headings = [heading for heading in location.table_header[index : index + 1] if isinstance(heading, str)]
        item_location = _Location(location.path, (*location.headings, *headings), header or _get_header(items, index))
        yield from _iter_segments(item, item_location, table_column or column, record, nested_columns)


def _list_headings(field: str, siblings: dict[str, Any]) -> list[str]:
    """Return `field`, preceded by the siblings that may name it."""
    if field.lower() not in _GENERIC_VALUE_FIELDS:
        return [field]
    return [*(label for name, label in siblings.items() if name != field and isinstance(label, str)), field]


def _find_detached_header(fields: dict[str, Any]) -> list[str]:
    """Return the headings of a table such as {"columns": [...], "data": [[...]]}, or []."""
    header = next((fields[field] for field in _HEADER_FIELDS if field in fields), None)
    return header if isinstance(header, list) and all(isinstance(heading, str) for heading in header) else []


def _is_row_index(field: str) -> bool:
    """Return True for a row index of a column that pandas wrote as an object: {"Фамилия": {"0": "Коваль"}}."""
    return field.isdecimal() and len(field) < 10


def _classify_field(field: str, siblings: dict[str, Any], parent_column: NameColumn | None) -> NameColumn | None:
    if _TELEGRAM_NAME_FIELDS.get(str(siblings.get("type"))) == field:
        return ACCOUNT_COLUMN
    if parent_column and (field.lower() in _VALUE_FIELDS or _is_row_index(field)):
        return parent_column
    if field.lower() in _GENERIC_VALUE_FIELDS:
        labels = map(classify_heading, _list_headings(field, siblings)[:-1])
        return next((label for label in labels if label and label.evidence is not Evidence.WEAK), None)
    if parent_column and field.lower() in ("first", "last", "middle", "given", "family", "full"):
        return classify_heading(f"{field} name")
    return classify_heading(field)
