"""Read and write a collection: each text's people, the watch-list, and the person ids that were assigned."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..errors import PersonCorefError
from ..types import Name
from .database import Database
from .document_entities import DocumentEntity, encode_compact_json
from .stable_ids import IdReference
from .text_identity import Placement, StoredText, find_placement, to_storable
from .watch_list_entry import WatchListEntry


class Snapshot(NamedTuple):
    entities: list[DocumentEntity]
    titles: dict[str, str]  # by source
    dates: dict[str, str]  # by source
    watch_list: list[WatchListEntry]


class Store:
    """A collection in SQLite. Every change is one transaction, so an interrupted run keeps what it has written."""

    def __init__(self, path: Path | None) -> None:
        self._is_writable = path is None or not path.exists() or os.access(path, os.W_OK)
        self._database = Database(path)
        self._write_count = 0

    def get_version(self) -> tuple[int, int]:
        """Return a value that changes with the texts or the watch-list, whichever process writes them."""
        with self._database.transaction(write=False):
            return self._write_count, self._database.read_value("PRAGMA data_version")

    def put_texts(self, texts: Iterable[StoredText]) -> list[Placement]:
        """Add `texts` in one transaction, and return the placement of each."""
        with self._database.transaction() as connection:
            self._write_count += 1
            with self._report_corruption():
                self._database.migrate()
            return [_put_text(connection, text) for text in texts]

    def remove_text(self, source: str) -> bool:
        """Delete the text `source` with its entities. Return False if there is no such text."""
        with self._database.transaction() as connection:
            self._write_count += 1
            return bool(connection.execute("DELETE FROM texts WHERE source = ?", (to_storable(source),)).rowcount)

    def put_watch_list(self, entries: Sequence[WatchListEntry]) -> None:
        """Replace the watch-list by `entries`. An unchanged list is not written."""
        if list(entries) == self.read_watch_list():
            return
        with self._database.transaction() as connection:
            self._write_count += 1
            connection.execute("DELETE FROM known")
            connection.executemany("INSERT INTO known VALUES (?)", [(encode_compact_json(entry),) for entry in entries])

    def read_watch_list(self) -> list[WatchListEntry]:
        """Return the entries of the watch-list, in their stored order."""
        with self._database.transaction(write=False) as connection, self._report_corruption():
            return _read_watch_list(connection)

    def read_snapshot(self) -> Snapshot:
        """Return the entities, the titles, the dates and the watch-list, all read in one transaction."""
        parse_name, parse_strings = cache(_parse_name), cache(_parse_strings)  # equal values share their memory
        with self._database.transaction(write=False) as connection, self._report_corruption():
            date_column = "date" if self._database.format > 2 else "NULL"
            texts = connection.execute(f"SELECT id, source, title, {date_column} FROM texts").fetchall()
            sources = {text_id: source for text_id, source, *_ in texts}
            entities = [
                DocumentEntity(
                    sources[text_id],
                    chain_index,
                    parse_name(name),
                    parse_strings(alternate_names),
                    parse_strings(positions),
                    *columns,
                )
                for text_id, chain_index, name, alternate_names, positions, *columns in connection.execute(
                    "SELECT * FROM appearances"
                )
            ]
            titles = {source: title for _, source, title, _ in texts if title}
            dates = {source: date for _, source, _, date in texts if date}
            return Snapshot(entities, titles, dates, _read_watch_list(connection))

    def update_id_references[Result](self, update: Callable[[dict[int, IdReference]], Result]) -> Result:
        """Call `update` on the references of the assigned ids, and save what it changes in them.

        The write lock is taken only if there is a change. If another process came first, `update` is called again.
        """
        with self._database.transaction(write=False) as connection:
            stored, renamed = self._read_id_references(connection)
        references = dict(renamed)
        result = update(references)
        if references == stored or not self._is_writable:
            return result
        with self._database.transaction() as connection:
            if (current := self._read_id_references(connection)) != (stored, renamed):
                stored, renamed = current
                references = dict(renamed)
                result = update(references)
            changed = [
                (serial, reference) for serial, reference in references.items() if stored.get(serial) != reference
            ]
            rows = [
                (
                    serial,
                    encode_compact_json(reference.sources),
                    encode_compact_json(reference.name),
                    reference.is_current,
                )
                for serial, reference in changed
            ]
            connection.executemany("REPLACE INTO ids VALUES (?, ?, ?, ?)", rows)
            if self._database.format > 1:
                connection.execute("DELETE FROM renames")
        return result

    def _read_id_references(
        self, connection: sqlite3.Connection
    ) -> tuple[dict[int, IdReference], dict[int, IdReference]]:
        """Return the id references as they are stored, and with the current source of each renamed text."""
        with self._report_corruption():
            stored = {
                serial: IdReference(_parse_strings(sources), _parse_name(name), bool(is_current))
                for serial, sources, name, is_current in connection.execute("SELECT * FROM ids ORDER BY number")
            }
        current_sources: dict[str, str] = {}
        renames = connection.execute("SELECT * FROM renames ORDER BY rowid DESC") if self._database.format > 1 else ()
        for old_source, new_source in renames:
            current_sources[old_source] = current_sources.get(new_source, new_source)
        if not current_sources:
            return stored, stored
        return stored, {
            serial: reference._replace(
                sources=tuple(current_sources.get(source, source) for source in reference.sources)
            )
            for serial, reference in stored.items()
        }

    @contextmanager
    def _report_corruption(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, ValueError) as error:
            raise PersonCorefError(
                f"{self._database.name} is damaged: restore it from a copy, or fill a new one."
            ) from error

    def close(self) -> None:
        """Close the database."""
        self._database.close()


def _put_text(connection: sqlite3.Connection, text: StoredText) -> Placement:
    placement = find_placement(connection, text)
    connection.execute("DELETE FROM texts WHERE id = ?", (placement.replaced_id,))
    if placement.replaced_source not in (None, placement.source):
        connection.execute("INSERT INTO renames VALUES (?, ?)", (placement.replaced_source, placement.source))
    title, date = (value and to_storable(value) for value in (text.title, text.date))
    text_id = connection.execute(
        "INSERT INTO texts (source, title, date, digest, has_declared_id) VALUES (?, ?, ?, ?, ?)",
        (placement.source, title, date, text.digest, placement.has_declared_id),
    ).lastrowid
    rows = [(text_id, *_to_row(entity)) for entity in text.entities]
    connection.executemany("INSERT INTO appearances VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    return placement


def _to_row(entity: DocumentEntity) -> tuple:
    _, chain_index, name, alternate_names, positions, form, count, details = entity
    return (
        chain_index,
        encode_compact_json(name),
        encode_compact_json(alternate_names),
        encode_compact_json(positions),
        form and to_storable(form),
        count,
        details,
    )


def _parse_name(packed: bytes) -> Name:
    return Name(*json.loads(packed))


def _parse_strings(packed: bytes) -> tuple[str, ...]:
    return tuple(json.loads(packed))


def _read_watch_list(connection: sqlite3.Connection) -> list[WatchListEntry]:
    entries = (json.loads(entry) for (entry,) in connection.execute("SELECT entry FROM known ORDER BY rowid"))
    rows = ([tuple(value) if isinstance(value, list) else value for value in entry] for entry in entries)
    return [WatchListEntry(*row) for row in rows]  # type: ignore[arg-type]
