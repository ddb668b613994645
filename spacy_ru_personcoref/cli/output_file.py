"""Check and open the output. A file is replaced only once its new contents are complete."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path

import typer

from ..errors import PersonCorefError
from ..io.readers import STDIN, list_files
from ..output.escaping import escape_control_characters

_BINARY_SUFFIXES = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt", ".pdf", ".zip", ".gz", ".parquet")
# The suffixes that are not the name of their format. "" also stands for standard output.
_FORMAT_NAMES_BY_SUFFIX = {
    **dict.fromkeys(["", ".txt", ".log"], "table"),
    **{".spacy": "docbin", ".ndjson": "jsonl", ".htm": "html"},
}


def choose_format[Format: StrEnum](requested: Format | None, output: Path | None, formats: type[Format]) -> Format:
    """Return `requested`, which is the value of --format, or else the format of the suffix of `output`.

    formats: The formats that the command can write.
    """
    by_suffix = {f".{output_format}": output_format for output_format in formats}
    by_suffix |= {suffix: formats(name) for suffix, name in _FORMAT_NAMES_BY_SUFFIX.items() if name in formats}
    suffix = output.suffix.lower() if output else ""
    if suffix not in by_suffix and (requested is None or suffix in _BINARY_SUFFIXES):
        suffixes = ", ".join(sorted(filter(None, by_suffix)))
        remedy = "" if suffix in _BINARY_SUFFIXES else ", or give --format"
        raise PersonCorefError(f"Can't write a {suffix} file. Use one of {suffixes}{remedy}.")
    return requested or by_suffix[suffix]


def parse_output_path(value: str) -> Path:
    """Refuse a trailing slash, which Path would drop: `out/` must not become a file called `out`."""
    if value.endswith(("/", os.sep)):
        raise typer.BadParameter(f"{value} is a directory: name a file.")
    return Path(value)


def check_destination(output: Path | None, inputs: list[Path]) -> None:
    """Raise PersonCorefError if the file `output` can't be written, or is one of `inputs`."""
    if output is not None and not output.exists() and not output.resolve().parent.is_dir():
        raise PersonCorefError(f"--output {output}: no such directory.")
    if output is None or not output.exists():
        return
    if output.is_dir():
        raise PersonCorefError(f"--output {output} is a directory: name a file.")
    if not output.is_file():
        return
    if not os.access(output, os.W_OK) or not output.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise PersonCorefError(f"--output {output} is read-only.")
    for path in list_files(inputs):
        if isinstance(path, Path) and (
            _is_open_as(output, 0) if path == STDIN else path.exists() and path.samefile(output)
        ):
            raise PersonCorefError(f"--output {output} is also an input: write to a file outside the inputs.")


@contextmanager
def open_destination(output: Path | None, *, private: bool = False) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that writes to `output`, or to standard output if it is None.

    private: Make the file readable by its owner only.
    """
    if output is None or _is_open_as(output, 1):
        yield _write_to_terminal if sys.stdout.isatty() else _write_to_pipe
    elif _is_stream(output):
        with output.open("ab") as file:
            yield file.write
    else:
        target = output.resolve()
        with _allocate_temporary_path(target, private) as temporary_path:
            mode = 0o600 if private else 0o666
            with open(temporary_path, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
                if target.exists() and not private:
                    shutil.copymode(target, temporary_path)
                yield file.write
            temporary_path.replace(target)


@contextmanager
def _allocate_temporary_path(target: Path, private: bool) -> Iterator[Path]:
    """Windows ignores a file's mode, but gives a temporary directory an owner-only ACL, which its files inherit."""
    if private:
        with tempfile.TemporaryDirectory(prefix=".personcoref-", dir=target.parent) as directory:
            yield Path(directory) / "file.part"
        return
    path = target.with_name(f".personcoref-{os.getpid()}-{id(target):x}.part")
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def _is_open_as(path: Path, descriptor: int) -> bool:
    with suppress(OSError):
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    return False


def _is_stream(path: Path) -> bool:
    """Return True for a device, a named pipe, or an inherited file descriptor such as /dev/fd/3."""
    return path.exists() and (
        not path.is_file() or _is_open_as(path, 2) or path.parent.resolve() == Path("/dev/fd").resolve()
    )


def _write_to_pipe(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _write_to_terminal(data: bytes) -> None:
    sys.stdout.write(escape_control_characters(data.decode("utf-8-sig")))
    sys.stdout.flush()
