"""Open gzip and ZIP archives, and parse their XML, within the size limit."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lxml import etree

from ..errors import PersonCorefError
from .encoding import MAX_BYTES
from .input_file import is_system_file

ZIP_SIGNATURE = b"PK\x03\x04"
GZIP_SIGNATURE = b"\x1f\x8b"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # of DOC, XLS and password-protected Office files
# What a damaged archive, or the XML in it, can raise.
ARCHIVE_ERRORS = (EOFError, zlib.error, zipfile.BadZipFile, etree.XMLSyntaxError)


def open_gzip(file: io.BufferedReader) -> io.BufferedReader:
    """Return a decompressing stream if `file` is gzipped, and otherwise `file` itself."""
    contents: Any = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_SIGNATURE) else None
    return file if contents is None else io.BufferedReader(contents)


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Return the archive in `data`. Raises PersonCorefError if it is corrupt, encrypted or over `MAX_BYTES`."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise PersonCorefError("this is a DOCX or another ZIP archive, but it is truncated or damaged") from error
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:  # zipfile reads no more than is stated
        raise PersonCorefError(f"the unpacked size is over the limit of {MAX_BYTES:,} bytes: split the file")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise PersonCorefError("this archive has a password: save it without one")
    return archive


def list_members(archive: zipfile.ZipFile) -> list[str]:
    """Return the names of the files in `archive`, without system files."""
    return [
        name for name in archive.namelist() if not name.endswith("/") and not any(map(is_system_file, name.split("/")))
    ]


def read_xml(archive: zipfile.ZipFile, name: str) -> Any:
    """Return the root element of the member `name`."""
    try:
        return parse_xml(archive.read(name))
    except (KeyError, NotImplementedError) as error:
        raise PersonCorefError("the archive is damaged: an XML part is missing or unreadable") from error


def write_zip(members: Iterable[tuple[str, bytes]], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """Return an archive of the (name, contents) pairs, with no timestamps."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members:
            archive.writestr(zipfile.ZipInfo(name), data, compression)
    return buffer.getvalue()


def parse_xml(data: bytes, encoding: str | None = None) -> Any:
    """Return the root element of `data`, with entities unresolved. `encoding` overrides the declaration."""
    parser = etree.XMLParser(
        encoding=encoding, resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    return etree.fromstring(data, parser)


@lru_cache(maxsize=4_096)
def get_local_name(name: Any) -> str:
    """Return the name of a tag or an attribute without its namespace, or "" for a node that is no element."""
    return name.rpartition("}")[2] if isinstance(name, str) else ""
