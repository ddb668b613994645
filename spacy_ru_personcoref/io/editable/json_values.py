"""Open JSON and JSON Lines for editing: every string, long integer and field name is a segment, at any depth."""

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from simplejson import RawJSON

from ...errors import PersonCorefError
from ...text.edits import Edit, apply_edits
from ...text.normalization import encode_utf8
from ..encoding import read_lines
from ..input_file import InputFile
from ..json_files import has_value_per_line, iter_json_lines, parse_json, to_json
from ..records import RecordError, make_numbered_name
from ..spooled_list import SpooledList
from .document import Document, EditOptions, Segment, SegmentType
from .json_fields import LONG_INTEGER, get_segment_text, iter_value_segments

# An edit that puts this noncharacter before the digits of a string turns the string into a number.
NUMBER_MARKER = "\ufdd0"


def open_json(input_file: InputFile, _: EditOptions) -> Document:
    """Open a JSON file. Each item of a top-level array is a passage."""
    name, text = input_file.name, input_file.read_text()
    if has_value_per_line(text):
        return _open_lines(name, io.StringIO(text, newline=""), ".json")
    parsed = parse_json(name, text)
    if isinstance(parsed, RecordError):
        raise PersonCorefError(parsed.message)
    records = parsed.value if isinstance(parsed.value, list) else [parsed.value]
    passages = _make_passages(records)

    def write(edits: Iterator[list[Edit]]) -> Iterator[bytes]:
        edited = [_edit_record(record, passage, edits) for record, passage in zip(records, passages, strict=True)]
        value = edited if records is parsed.value else edited[0]
        yield encode_utf8(to_json(value, indent=2 if "\n" in text.strip() else None) + "\n")

    return Document(".json", passages, write)


def open_json_lines(input_file: InputFile, _: EditOptions) -> Document:
    """Open a JSON Lines file, with a passage for each record. A malformed line is omitted and reported."""
    suffix = input_file.suffix if input_file.suffix in (".ndjson", ".json") else ".jsonl"
    return _open_lines(input_file.name, read_lines(input_file.stream, input_file.encoding), suffix)


def _open_lines(name: str, lines: Iterable[str], suffix: str) -> Document:
    records, errors = SpooledList[Any](), []
    for source, line in iter_json_lines(name, lines):
        if isinstance(parsed := parse_json(source, line), RecordError):
            errors.append(parsed)
        else:
            records.append(parsed.value)
    passages = _make_passages(records)

    def write(edits: Iterator[list[Edit]]) -> Iterator[bytes]:
        for record, passage in zip(records, passages, strict=True):
            yield encode_utf8(to_json(_edit_record(record, passage, edits)) + "\n")

    return Document(suffix, passages, write, errors)


def _make_passages(records: Sequence[Any]) -> Sequence[list[Segment]]:
    """Return the values and then the field names of each record, so that no field name separates two name parts."""
    return SpooledList(
        [*values, *map(Segment, dict.fromkeys(_iter_field_names(record)))]
        for record, values in zip(records, iter_value_segments(records), strict=True)
    )


def _iter_field_names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _iter_field_names(item)


def _edit_record(record: Any, passage: list[Segment], edits: Iterator[list[Edit]]) -> Any:
    """Return a copy of `record` with its values and field names edited. Consumes the edits of `passage`."""
    values: list[str | RawJSON] = []
    field_names: dict[str, str] = {}
    for segment in passage:
        text = apply_edits(segment.text, next(edits))
        if segment.json_path is not None:
            values.append(_parse_value(segment, text))
        else:
            field_names[segment.text] = text
    remaining_values, unique_names = iter(values), _number_duplicates(field_names)

    def rebuild(value: Any) -> Any:
        if isinstance(value, dict):
            return {unique_names[field]: rebuild(item) for field, item in value.items()}
        if isinstance(value, list):
            return list(map(rebuild, value))
        return value if get_segment_text(value) is None else next(remaining_values)

    return rebuild(record)


def _parse_value(segment: Segment, edited_text: str) -> str | RawJSON:
    """Return `edited_text` as a number if `segment` is one and still reads as one, or if an edit has marked it."""
    digits = edited_text if segment.text.startswith(NUMBER_MARKER) else edited_text.removeprefix(NUMBER_MARKER)
    is_number = segment.type is SegmentType.NUMBER or digits != edited_text
    return RawJSON(digits) if is_number and LONG_INTEGER.fullmatch(digits) else edited_text


def _number_duplicates(new_names: dict[str, str]) -> dict[str, str]:
    """Return `new_names` with its repeated values numbered, so that two spellings of one name stay two fields."""
    reserved_names = set(new_names.values())
    old_names: dict[str, str] = {}  # by unique new name
    for index, (old_name, new_name) in enumerate(new_names.items()):
        if new_name in old_names:
            new_name = make_numbered_name(new_name, index, reserved_names)
            reserved_names.add(new_name)
        old_names[new_name] = old_name
    return {old_name: new_name for new_name, old_name in old_names.items()}
