"""Decide which stored text a new one replaces: that with the same content or the same declared id, and no other."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import NamedTuple

from ..text.normalization import encode_utf8
from .document_entities import DocumentEntity, EntityDetails


class StoredText(NamedTuple):
    """A text as the store takes it: its people and its identity, without its content."""

    source: str
    entities: list[DocumentEntity]
    digest: str  # from `compute_text_digest`
    has_declared_id: bool  # `source` is the user's id; otherwise it is a path or a guessed id, and only a label
    title: str | None = None
    date: str | None = None


class Placement(NamedTuple):
    """The source under which a new text is stored, and the stored text that it replaces, if any."""

    source: str  # unique in the store
    has_declared_id: bool
    replaced_id: int | None = None  # the row of the earlier text
    replaced_source: str | None = None


def to_storable(text: str) -> str:
    """Escape lone surrogates, which SQLite refuses. They occur in a file name of another encoding."""
    return encode_utf8(text).decode()


def compute_text_digest(text: str) -> str:
    """Return a hash that ignores line ends and other whitespace."""
    return hashlib.sha256(encode_utf8(" ".join(text.split()))).hexdigest()[:32]


def compute_format_1_digest(source: str, packed_details: Iterable[bytes]) -> str:
    """Format 1 kept no hash of a text, so such a text is recognized by its file's name and its names' offsets."""
    mentions = (mention for details in packed_details for mention in EntityDetails(*json.loads(details)).mentions)
    names = sorted((start, end, kind, text) for start, end, kind, text in mentions if kind == "name")
    return "1:" + compute_text_digest(json.dumps([PureWindowsPath(source).name, names]))


def find_placement(connection: sqlite3.Connection, text: StoredText) -> Placement:
    """Return the source under which `text` is stored, and the row that it replaces."""
    source = to_storable(text.source)
    same_source_row = connection.execute("SELECT id, source FROM texts WHERE source = ?", (source,)).fetchone()
    if text.has_declared_id:
        earlier = same_source_row or _find_duplicate(connection, text, may_have_declared_id=False)
        if not earlier:
            return Placement(source, True)
        earlier_id, earlier_source, *_ = earlier
        return Placement(source, True, earlier_id, earlier_source)
    duplicate = _find_duplicate(connection, text, may_have_declared_id=True)
    duplicate_id, duplicate_source, has_declared_id = duplicate or (None, None, False)
    suffixed_source = f"{source}#{text.digest[:12]}"
    if has_declared_id or duplicate_source in (source, suffixed_source):
        return Placement(duplicate_source, bool(has_declared_id), duplicate_id, duplicate_source)
    return Placement(suffixed_source if same_source_row else source, False, duplicate_id, duplicate_source)


def _find_duplicate(connection: sqlite3.Connection, text: StoredText, *, may_have_declared_id: bool) -> tuple | None:
    query = (
        "SELECT id, source, has_declared_id FROM texts WHERE digest = ? AND has_declared_id <= ? ORDER BY source != ?"
    )
    source = to_storable(text.source)
    duplicate = connection.execute(query, (text.digest, may_have_declared_id, source)).fetchone()
    if duplicate is None and connection.execute("SELECT 1 FROM texts WHERE digest GLOB '1:*'").fetchone():
        digest = compute_format_1_digest(source, (entity.details for entity in text.entities))
        return connection.execute(query, (digest, False, source)).fetchone()
    return duplicate
