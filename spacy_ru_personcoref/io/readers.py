"""Read files, directories and standard input as a stream of records."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import PersonCorefError
from .archives import ARCHIVE_ERRORS
from .format_detection import detect_format
from .formats import JSON_LINES, PLAIN_TEXT, FileFormat
from .input_file import InputFile, is_system_file
from .records import ReadOptions, Record, RecordError, ResultFinder

STDIN = Path("-")
READ_ERRORS = (OSError, UnicodeError, RecursionError, PersonCorefError, *ARCHIVE_ERRORS)


def list_files(paths: Iterable[Path]) -> Iterator[Path | RecordError]:
    """Yield the files in `paths`. A directory is listed recursively in name order, without its system files."""
    for path in paths:
        if path == STDIN or not path.is_dir():
            yield path
            continue
        try:
            entries = sorted(entry for entry in path.iterdir() if not is_system_file(entry.name))
        except OSError as error:
            yield to_record_error(str(path), error)
            continue
        yield from list_files(entry for entry in entries if not (entry.is_symlink() and entry.is_dir()))


def read_file[Item](
    path: Path, read: Callable[[FileFormat, InputFile], Iterable[Item]], encoding: str | None, *, is_json_lines: bool
) -> Iterator[Item | RecordError]:
    """Open `path`, detect its format, and yield the items of `read`. A failure is yielded as a RecordError.

    encoding: Overrides detection.
    is_json_lines: A file of no known format is JSON Lines, not plain text.
    """
    name = get_source_name(path)
    try:
        with _open_stream(path) as stream:
            default = JSON_LINES if is_json_lines else PLAIN_TEXT
            yield from read(*detect_format(InputFile(name, stream, encoding), default))
    except READ_ERRORS as error:
        yield to_record_error(name, error)


def read_records(
    paths: Iterable[Path], text_field: str | None, encoding: str | None, find_result: ResultFinder | None = None
) -> Iterator[Record | RecordError]:
    """Yield the records of each file under `paths`, and a RecordError for each file or record that can't be read.

    text_field, find_result: See `ReadOptions`. With `find_result`, piped JSON Lines need no `text_field`.
    encoding: Overrides detection.
    """
    options = ReadOptions(text_field, find_result)

    def read(file_format: FileFormat, input_file: InputFile) -> Iterable[Record | RecordError]:
        return file_format.reader(input_file, options)

    for path in list_files(paths):
        if isinstance(path, RecordError):
            yield path
        else:
            is_piped_json = find_result is not None and path == STDIN and _peek_stdin().startswith(b'{"')
            yield from read_file(path, read, encoding, is_json_lines=text_field is not None or is_piped_json)


def get_source_name(path: Path) -> str:
    """Return the name of `path` in messages and record sources."""
    return "stdin" if path == STDIN else str(path)


def to_record_error(name: str, error: Exception) -> RecordError:
    """Return the RecordError of the file `name` for one of `READ_ERRORS`."""
    message = getattr(error, "strerror", None) or str(error)
    is_corrupt = isinstance(error, ARCHIVE_ERRORS)
    return RecordError(name, f"the file is truncated or damaged: {message}" if is_corrupt else message)


def _open_stream(path: Path) -> io.BufferedReader:
    stdin: Any = sys.stdin.buffer
    return io.BufferedReader(stdin) if path == STDIN else path.open("rb")


def _peek_stdin() -> bytes:
    stdin: Any = sys.stdin.buffer
    return stdin.peek(2) if hasattr(stdin, "peek") else stdin.getvalue()  # a caller may have substituted a BytesIO
