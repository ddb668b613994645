"""An open input file, as the reader and the editor of every format receive it."""

import io
from pathlib import PurePath
from typing import NamedTuple

from .encoding import decode_bytes, read_all_bytes

_SYSTEM_FILES = frozenset(["thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "$recycle.bin", "_success"])


class InputFile(NamedTuple):
    """A named binary stream, which can be read once."""

    name: str  # as messages and record sources show it
    stream: io.BufferedReader  # decompressed, and at its start
    encoding: str | None = None  # overrides detection

    @property
    def suffix(self) -> str:
        """The lowercase extension, ignoring a final `.gz`."""
        return PurePath(self.name.lower().removesuffix(".gz")).suffix

    def read_bytes(self) -> bytes:
        """Return the contents, or raise PersonCorefError if they exceed `MAX_BYTES`."""
        return read_all_bytes(self.stream)

    def read_text(self, *, is_markup: bool = False) -> str:
        """Return the decoded contents. `is_markup` is as for `decode_bytes`."""
        return decode_bytes(self.read_bytes(), self.encoding, is_markup=is_markup)


def open_bytes(data: bytes) -> io.BufferedReader:
    """Return a stream of `data` that supports `peek`."""
    return io.BufferedReader(io.BytesIO(data))


def is_system_file(name: str) -> bool:
    """Return True for a hidden file, an Office lock file, or metadata that a file manager or Spark writes."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES
