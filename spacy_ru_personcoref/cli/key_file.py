"""The anonymization key on disk."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer
from filelock import FileLock, Timeout

from ..anonymization.key import AnonymizationKey
from ..errors import PersonCorefError
from ..text.normalization import encode_utf8
from .output_file import open_destination


def check_confidential_path(path: Path, option: str, noun: str, other_paths: list[Path | None]) -> None:
    """Raise PersonCorefError unless `path` can be a file of real values: a regular file outside `other_paths`.

    option, noun: The option that gave `path`, and the term for the file, for the error message.
    """
    if path.exists() and not path.is_file():
        raise PersonCorefError(f"{option} {path} must be a file.")
    if not path.resolve().parent.is_dir():
        raise PersonCorefError(f"{option} {path}: no such directory.")
    for other_path in filter(None, other_paths):
        if path.resolve().is_relative_to(other_path.resolve()):
            raise PersonCorefError(
                f"{option} {path} is in {other_path}: keep the {noun} apart from the inputs and the output."
            )


def check_key_path(path: Path, inputs: list[Path], output: Path | None) -> None:
    """Raise PersonCorefError unless `path` is a usable key file."""
    check_confidential_path(path, "--key", "key", [*inputs, output])
    read_or_create_key(path)


@contextmanager
def lock_key(path: Path) -> Iterator[None]:
    """Wait until no other run holds the key `path`, and hold it. The system releases the lock of a killed run."""
    key_path = path.resolve()
    lock_path = key_path.with_name(f".{key_path.name}.lock")
    lock = FileLock(lock_path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        typer.echo("personcoref: waiting for another run that is using the key", err=True)
        lock.acquire()
    try:
        yield
    finally:
        with suppress(OSError):  # filelock retries if it has locked a deleted file; Windows refuses the deletion
            lock_path.unlink()
        lock.release()


def read_key(path: Path) -> AnonymizationKey:
    """Return the key in `path`, or raise PersonCorefError if the file holds none."""
    try:
        return AnonymizationKey(json.loads(path.read_bytes()) or {})
    except PersonCorefError as error:
        raise PersonCorefError(f"{path}: {error}") from error
    except ValueError as error:
        raise PersonCorefError(f"{path} is not a key, or is damaged.") from error


def read_or_create_key(path: Path | None) -> AnonymizationKey:
    """Return the key in `path`, or a new key if the file is absent or empty."""
    return read_key(path) if path and path.exists() and path.stat().st_size else AnonymizationKey()


def write_key(path: Path, key: AnonymizationKey) -> None:
    """Replace `path` atomically with `key`, readable by its owner only."""
    with open_destination(path, private=True) as write:
        write(encode_utf8(json.dumps(key.to_dict(), ensure_ascii=False, separators=(",", ":"))))
