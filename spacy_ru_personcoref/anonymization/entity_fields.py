"""Find the headings of a file's table cells and JSON fields, and the entities under a heading that names a label."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from ..data import load_word_labels
from ..io.columns import classify_heading, is_explicit_heading, is_field_label
from ..io.name_cells import Rows
from .labels import find_existing_placeholders, make_entity
from .overlaps import collect_ranges
from .recognizers.entity import ADDRESS, EMAIL, USERNAME, EntitySpan
from .recognizers.registry import find_field_entities, get_heading_label

_FIELD_CONFIDENCE = 0.9
_MAX_FORM_DISTANCE = 3  # in rows, between two headings of a form
_MIN_NUMBER_DIGITS = 4  # a passport's series, or a year
_MAX_NUMBER_WORDS = 3  # beside the digits of a value that no recognizer accepts
_DATA = re.compile(r"\d\D?\d\D?\d|\w@\w")  # a heading may be «Телефон 2»
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_LIST_ITEM = re.compile(r"[^\s,;](?:[^,;\n]*[^\s,;])?")
_DIGIT_RANGE = re.compile(r"[+(]{0,2}\d(?:.*\d)?")
_BARE_NUMBER = re.compile(r"(?:[+() .-]{0,3}\d){4,20}")  # the heading is enough for it, which saves time
_WORD = re.compile(r"[^\W\d_]+(?:/\w)?")
_FLOAT_INTEGER = re.compile(r"\d+\.0")  # pandas writes an integer column with gaps so
# These fields take the heading of their parent: {"passport": {"series": "4510"}}.
_COMPONENT_FIELD = re.compile(
    r"(?i)\d+|values?|text|full|raw|num(?:ber)?|no|serie?s|serial|code|home|work|mobile|main|primary|ru|en"
    r"|значение|номер|серия|код|домашний|рабочий|мобильный|основной"
)
_METADATA_FIELD = re.compile(r"(?i)(?:.*_)?(?:type|kind|id|status|label|source|at|date|тип|вид|статус|дата)")


class EntityField(NamedTuple):
    """A span of text whose heading says that it holds a value of `label`."""

    start: int
    end: int
    label: str


class HeadedCell(NamedTuple):
    """A table cell, and the heading above or left of it."""

    row_index: int
    column_index: int
    heading: str


def select_field_heading(headings: Sequence[str]) -> str:
    """Return the heading that describes a nested field. `headings` are the names of its ancestors, and then its own."""
    field_name = headings[-1] if headings else ""
    heading = next(filter(_classify_cell, reversed(headings)), field_name)
    if get_heading_label(heading) == ADDRESS:
        return field_name if _METADATA_FIELD.fullmatch(field_name) else heading
    return heading if _COMPONENT_FIELD.fullmatch(field_name) else field_name


def find_headed_cells(rows: Rows, block_starts: Container[int]) -> Iterator[HeadedCell]:
    """Yield the non-empty cells under a header, and those of a form that are right of an entity heading.

    block_starts: The indexes of the rows where a table may start: the first, and those that follow an empty row.
    """
    header: dict[int, str] = {}
    is_block_top = False
    for row_index, cells in enumerate(rows):
        filled = {index: cell for index, cell in enumerate(cells) if cell.strip()}
        has_data = any(map(_DATA.search, cells))
        is_block_top |= row_index in block_starts
        is_first_row, is_block_top = is_block_top and len(filled) > 1, is_block_top and len(filled) < 2
        if form_cell := _find_form_cell(rows, row_index, list(filled), has_data=has_data):
            yield form_cell
            continue
        headings = {index: cell for index, cell in filled.items() if _classify_cell(cell)}
        heading_count = len(headings) + (bool(headings) and any(map(is_explicit_heading, cells)))
        if not has_data and (heading_count > 1 or is_first_row):
            header = filled
            continue
        yield from (HeadedCell(row_index, index, header[index]) for index in filled if index in header)
        # A lone heading may be a value, such as the product «Телефон», so it replaces no other.
        header = headings | header if is_first_row or not has_data else header


def _find_form_cell(rows: Rows, row_index: int, filled: list[int], *, has_data: bool) -> HeadedCell | None:
    """Return the value cell of a row that has only an entity heading and its value, after an optional row number."""
    cells = rows[row_index]
    if len(filled) == 3 and cells[filled[0]].strip(" .").isdecimal():
        filled = filled[1:]
    if len(filled) != 2 or not _classify_cell(cells[filled[0]]) or _is_heading(cells[filled[1]]):
        return None
    heading_index, value_index = filled
    nearby_rows = rows[max(row_index - _MAX_FORM_DISTANCE, 0) : row_index + _MAX_FORM_DISTANCE + 1]
    heading_count = sum(_is_heading(row[heading_index]) for row in nearby_rows if heading_index < len(row))
    return HeadedCell(row_index, value_index, cells[heading_index]) if has_data or heading_count > 1 else None


def _classify_cell(cell: str) -> str | None:
    return None if _DATA.search(cell) else get_heading_label(cell)


def _is_heading(cell: str) -> bool:
    """Return True for a heading of any kind. «Улица Ленина» starts like one, but has a proper noun."""
    is_common_field = is_field_label(cell) and (cell.isupper() or cell[1:].islower()) and not re.search(r"\d", cell)
    return is_common_field or bool(_classify_cell(cell) or classify_heading(cell))


def find_entities_in_field(text: str, field: EntityField) -> list[EntitySpan]:
    """Return the entities in a `field` of `text`, even those that its recognizer rejects. «Нет» is no entity."""
    content = _TRIMMED.search(text, field.start, field.end)
    if content is None or _is_empty_value(content[0]):
        return []
    value, label, (start, end) = content[0], field.label, content.span()
    is_one_token = len(value.split()) == 1
    if label == ADDRESS:  # the heading may also mean a URL, an e-mail address or an IP address
        is_entity = not (is_one_token and value.isascii() and re.search(r"\w[.:@]+[\w/]", value))
    elif label in (EMAIL, USERNAME):
        is_entity = is_one_token and ("@" in value[1:]) == (label == EMAIL) and not re.search("[,;]", value)
    else:
        return _find_numbers(text, EntityField(start, end - len(".0") * bool(_FLOAT_INTEGER.fullmatch(value)), label))
    return [make_entity(text, start, end, label, _FIELD_CONFIDENCE)] if is_entity else []


def _is_empty_value(value: str) -> bool:
    if value.startswith("[") and value.endswith("]") and find_existing_placeholders(value):
        return True
    categories = load_word_labels("name_headings")
    words = _WORD.findall(value.lower())
    return not re.search(r"\d", value) and all(
        word in ("не", "данных") or categories.get(word) == "empty" for word in words
    )


def _find_numbers(text: str, field: EntityField) -> list[EntitySpan]:
    """Return what the recognizer finds in `field`, and the digits of each other list item that has few words."""
    value = text[field.start : field.end]
    entities = [
        entity._replace(start=field.start + entity.start, end=field.start + entity.end)
        for entity in (() if _BARE_NUMBER.fullmatch(value) else find_field_entities(value, field.label))
    ]
    recognized = collect_ranges(entities)
    max_word_count = 0 if entities else _MAX_NUMBER_WORDS
    for item in _LIST_ITEM.finditer(text, field.start, field.end):
        is_number = sum(map(str.isdecimal, item[0])) >= _MIN_NUMBER_DIGITS and not recognized.overlaps(*item.span())
        if is_number and len(_WORD.findall(item[0])) <= max_word_count:
            entities += [
                make_entity(text, *match.span(), field.label, _FIELD_CONFIDENCE)
                for match in _DIGIT_RANGE.finditer(text, *item.span())
            ]
    return entities
