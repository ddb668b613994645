"""The source text of a CSV file, in which cells are located and replaced as it is read."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ...errors import PersonCorefError
from ..encoding import read_lines
from ..input_file import InputFile
from ..records import find_binary_error, find_decode_error
from ..spooled_list import SpooledList

_MAX_CELL_GAP = 100_000  # characters of delimiters and empty rows between two cells
_MAX_PADDING = 20  # spaces between an opening quotation mark and its cell
_SAMPLE_LINE_COUNT = 200


class _CountingReader(io.RawIOBase):
    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self.byte_count = stream, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        byte_count = self._stream.readinto(buffer)
        self.byte_count += byte_count
        return byte_count


def read_source_lines(input_file: InputFile) -> tuple[Sequence[str], bool]:
    """Return the decoded lines, and whether the file was UTF-8 without a byte-order mark."""
    reader = _CountingReader(input_file.stream)
    lines = read_lines(io.BufferedReader(reader), input_file.encoding)
    sample = list(islice(lines, _SAMPLE_LINE_COUNT))
    sample[:1] = [line.removeprefix("\ufeff") for line in sample[:1]]
    if error := find_binary_error(input_file.name, "".join(sample)):
        raise PersonCorefError(error.message)
    checked_lines, utf8_byte_count = SpooledList[str](), 0
    for line_number, line in enumerate(chain(sample, lines), start=1):
        if error := find_decode_error(input_file.name, line.rstrip("\r\n")):
            raise PersonCorefError(f"line {line_number}, {error.message}")
        utf8_byte_count += len(line.encode())
        checked_lines.append(line.replace("\0", " "))
    return checked_lines, utf8_byte_count == reader.byte_count


class CellCursor:
    """Steps through the cells of the source `lines`, each written as it reads or with its quotes doubled."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines, self._buffer, self._offset = iter(lines), "", 0
        self._fill_buffer(_MAX_CELL_GAP)
        has_hint = self._buffer.lstrip('"').lower().startswith("sep=")
        self._skipped_length = self._buffer.index("=") + 2 if has_hint else 0

    def read_cell(self, cell: str) -> tuple[str, str]:
        """Return the source text before the next cell, whose value is `cell`, and the source text of that cell."""
        search_length = 2 * len(cell) + _MAX_CELL_GAP
        self._fill_buffer(search_length)
        first, limit = self._offset + self._skipped_length, self._offset + search_length
        spellings = {cell, cell.replace('"', '""')}
        spans = [
            (start, start + len(form)) for form in spellings if (start := self._buffer.find(form, first, limit)) >= 0
        ]
        if not spans:
            raise PersonCorefError("the table's quotation marks are irregular: save it again from a spreadsheet")
        start, end = min(spans, key=lambda span: (2 * span[0] - span[1], span[0]))
        gap, self._offset, self._skipped_length = self._buffer[self._offset : start], end, 0
        return gap, self._buffer[start:end]

    def is_after_quote(self, source_length: int) -> bool:
        """Return True if a quotation mark opens the last cell, whose source has `source_length` characters."""
        start = self._offset - source_length
        return self._buffer[max(start - _MAX_PADDING, 0) : start].rstrip(" ").endswith('"')

    def read_rest(self) -> Iterator[str]:
        """Yield the source text after the last cell."""
        yield self._buffer[self._offset :]
        yield from self._lines

    def _fill_buffer(self, min_length: int) -> None:
        if len(self._buffer) - self._offset >= min_length:
            return
        parts, length = [], 0
        while length < 2 * min_length and (line := next(self._lines, None)) is not None:
            parts.append(line)
            length += len(line)
        if parts:
            kept_start = max(self._offset - _MAX_PADDING, 0)
            self._buffer, self._offset = self._buffer[kept_start:] + "".join(parts), self._offset - kept_start
