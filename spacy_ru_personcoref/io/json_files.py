"""Read JSON and JSON Lines. Numbers keep their literal form, so that other fields pass through unchanged."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import simplejson
from simplejson import RawJSON

from ..errors import PersonCorefError
from .encoding import read_lines
from .input_file import InputFile
from .records import (
    DEFAULT_TEXT_FIELD,
    ReadOptions,
    Record,
    RecordError,
    describe_position,
    find_decode_error,
    validate_record,
)
from .tables import HeaderFinder, Table, make_headerless_table
from .telegram import find_chats, format_chat

_STRING_OR_BRACE = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*:)?|[{}]')


class _DuplicateKeyError(Exception):
    """An object has two members with one key."""


def _build_object(members: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(members)
    if len(fields) < len(members):
        raise _DuplicateKeyError
    return fields


_DECODER = simplejson.JSONDecoder(
    parse_float=RawJSON, parse_int=RawJSON, parse_constant=RawJSON, allow_nan=True, object_pairs_hook=_build_object
)


class ParsedJson(NamedTuple):
    """A JSON value, and the file or line that it was parsed from."""

    source: str
    value: Any


def to_json(value: Any, indent: int | None = None, *, sort_keys: bool = False) -> str:
    """Serialize `value`, which may hold the literal numbers of `parse_json`. Non-ASCII characters are not escaped."""
    return simplejson.dumps(value, ensure_ascii=False, indent=indent, sort_keys=sort_keys)


def parse_json(source: str, text: str) -> ParsedJson | RecordError:
    """Return the value in `text`, with each number as a RawJSON literal.

    A syntax error or a duplicate key gives a RecordError with its position.
    """
    try:
        return find_decode_error(source, text) or ParsedJson(source, _DECODER.decode(text))
    except simplejson.JSONDecodeError as error:
        return RecordError(source, f"invalid JSON at {describe_position(text, error.pos)}: {error.msg}")
    except _DuplicateKeyError:
        position = describe_position(text, next(_iter_duplicate_keys(text)))  # the key itself may be a person's name
        return RecordError(source, f"duplicate JSON key at {position}: rename or remove it, or a value would be lost")
    except RecursionError:
        return RecordError(source, "invalid JSON: it is nested too deeply")


def _iter_duplicate_keys(text: str) -> Iterator[int]:
    """Yield the offset of each key in the JSON `text` that repeats an earlier key of its object."""
    open_objects: list[set[str]] = []
    for match in _STRING_OR_BRACE.finditer(text):
        if match[0] == "{":
            open_objects.append(set())
        elif match[0] == "}":
            open_objects.pop()
        elif match["colon"]:
            if (key := _DECODER.decode(match["string"])) in open_objects[-1]:
                yield match.start()
            open_objects[-1].add(key)


def iter_json_lines(name: str, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the source and the text of each non-empty line of the JSON Lines file `name`."""
    for line_number, line in enumerate(lines, start=1):
        if not (line := line.lstrip("\ufeff").strip()):
            continue
        if line_number == 1 and line in ("[", "{"):
            raise PersonCorefError("this is one JSON document, not JSON Lines: give it the extension .json")
        yield f"{name}:{line_number}", line


def has_value_per_line(text: str) -> bool:
    """Return True if `text` is JSON Lines, which is often saved with the suffix `.json`."""
    first_line, _, rest = text.strip().partition("\n")
    return first_line.rstrip().endswith("}") and rest.lstrip().startswith("{") and first_line.startswith("{")


def read_jsonl_records(input_file: InputFile, options: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the records of a JSON Lines file, in constant memory."""
    return _read_line_records(input_file.name, read_lines(input_file.stream, input_file.encoding), options)


def read_json_records(input_file: InputFile, options: ReadOptions) -> Iterator[Record | RecordError]:
    """Yield the records of an array of objects or strings, of a single object, or of Telegram's export."""
    text = input_file.read_text()
    if has_value_per_line(text):
        return _read_line_records(input_file.name, text.split("\n"), options)
    return _extract_records(parse_json(input_file.name, text), options)


def read_json_list(input_file: InputFile, _: HeaderFinder) -> Iterator[Table]:
    """Yield an array of strings, or of arrays of strings, as a table with a row for each item."""
    value = json.loads(input_file.read_text())
    items: list[Any] = value if isinstance(value, list) else [None]
    rows = [item if isinstance(item, list) else [item] for item in items]
    if not all(isinstance(cell, str) for cells in rows for cell in cells):
        raise PersonCorefError("a JSON list must be an array of strings, or of arrays of strings")
    yield make_headerless_table(rows)


def _read_line_records(name: str, lines: Iterable[str], options: ReadOptions) -> Iterator[Record | RecordError]:
    for source, line in iter_json_lines(name, lines):
        if record := _parse_result_record(source, line, options):
            yield record
        else:
            yield from _extract_records(parse_json(source, line), options)


def _parse_result_record(source: str, text: str, options: ReadOptions) -> Record | RecordError | None:
    """Return the record in `text` if it has a precomputed result. Its numbers are parsed, which is also much faster.

    Such a record needs no text, as a Spark job may have dropped that column.
    """
    if options.find_result is None:
        return None
    with suppress(ValueError, RecursionError):  # `parse_json` reports these
        if isinstance(fields := json.loads(text), dict) and (result := options.find_result(fields)) is not None:
            text_field = options.text_field or DEFAULT_TEXT_FIELD
            record_text = fields[text_field] if isinstance(fields.get(text_field), str) else ""
            return find_decode_error(source, text) or Record(source, record_text, fields, text_field, result)
    return None


def _extract_records(parsed: ParsedJson | RecordError, options: ReadOptions) -> Iterator[Record | RecordError]:
    if isinstance(parsed, RecordError):
        yield parsed
        return
    source, value = parsed
    if isinstance(value, list):
        yield from (_make_record(f"{source}:{index + 1}", item, options) for index, item in enumerate(value))
    elif (chats := find_chats(value)) and (options.text_field or DEFAULT_TEXT_FIELD) not in value:
        for index, chat in enumerate(chats):
            yield validate_record(Record(source if chat is value else f"{source}:{index + 1}", format_chat(chat)))
    else:
        yield _make_record(source, value, options)


def _make_record(source: str, value: Any, options: ReadOptions) -> Record | RecordError:
    text_field = options.text_field or DEFAULT_TEXT_FIELD
    fields = {text_field: value} if isinstance(value, str) else value
    non_null_fields = None
    if isinstance(fields, dict):
        has_result = options.find_result and options.find_result(fields) is not None
        if has_result and (record := _parse_result_record(source, to_json(fields), options)):
            return record
        if isinstance(text := fields.get(text_field), str):
            return validate_record(Record(source, text, fields, text_field))
        if text is None:
            non_null_fields = frozenset(name for name, item in fields.items() if item is not None)
    message = f"no text in the field {text_field!r}: name the right one with --text-field"
    return RecordError(source, message, non_null_fields)
