"""What every reader yields: a text with its source, or an error instead."""

from collections.abc import Callable, Container
from itertools import count
from typing import Any, NamedTuple

from ..errors import PersonCorefError, check_text_length

DEFAULT_TEXT_FIELD = "text"

# Takes a JSON object, and returns the pipeline's result that an earlier run stored in it, or None.
type ResultFinder = Callable[[dict[str, Any]], Any]


class ReadOptions(NamedTuple):
    """The settings that every reader takes."""

    text_field: str | None = None  # the JSON field or the column that holds the text, instead of the default
    find_result: ResultFinder | None = None  # sets `Record.result`


class Record(NamedTuple):
    """One text of an input. `source` is the file's name, with the line or row number if it has several texts."""

    source: str
    text: str  # may be empty in a record that has a `result`
    fields: dict[str, Any] | None = None  # the whole JSON object, or a table's row
    text_field: str = DEFAULT_TEXT_FIELD
    result: Any = None  # precomputed, with its numbers parsed

    @property
    def other_fields(self) -> dict[str, Any]:
        """All fields except the text."""
        return {name: value for name, value in (self.fields or {}).items() if name != self.text_field}


class RecordError(NamedTuple):
    """The reason why a file, a record or a part of one was not read."""

    source: str
    message: str
    non_null_fields: frozenset[str] | None = None  # set for a JSON object whose text is null or absent


def make_numbered_name(stem: str, first_number: int, used_names: Container[str]) -> str:
    """Return `stem` with the lowest number, from `first_number` on, that gives a field name not in `used_names`."""
    return next(name for number in count(first_number) if (name := f"{stem} {number}") not in used_names)


def validate_record(record: Record) -> Record | RecordError:
    """Return `record`, or a RecordError if its text is too long, is binary data or has an undecodable byte."""
    text = record.text
    try:
        check_text_length(len(text))
    except PersonCorefError as error:
        return RecordError(record.source, str(error))
    binary_error = find_binary_error(record.source, text) if record.fields is None else None
    return binary_error or find_decode_error(record.source, text) or record


def find_binary_error(source: str, text: str) -> RecordError | None:
    """Return an error if `text` has many bytes 0 or 4, the high bytes of ASCII and Cyrillic in UTF-16."""
    if sum(map(text.count, "\0\4")) > 2 + len(text) // 1000:
        return RecordError(
            source, "this is a binary file, or UTF-16 without a byte-order mark: try --encoding utf-16-le"
        )
    return None


def find_decode_error(source: str, text: str) -> RecordError | None:
    """Return an error with the position of the first undecodable byte in `text`, or None if there is none."""
    try:
        text.encode("utf-8")
    except UnicodeEncodeError as error:
        position = describe_position(text, error.start)
        return RecordError(source, f"{position} can't be decoded: repair the file, or give --encoding")
    return None


def describe_position(text: str, offset: int) -> str:
    """Return the line and the column of `offset`, counted from 1, for a message. A one-line `text` has no line."""
    line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
    return f"line {line}, character {column}" if "\n" in text else f"character {column}"
