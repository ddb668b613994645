"""The SQLite file of a store: its schema, its migrations and its transactions."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..data import check_format
from ..errors import PersonCorefError
from .text_identity import compute_format_1_digest

STORE_FORMAT = 3
_APPLICATION_ID = int.from_bytes(b"PCrf", "big")
_LOCK_TIMEOUT = 600  # seconds
_POLL_INTERVAL = 0.2  # seconds; Python can't handle a signal while SQLite waits
_NOTICE_DELAY = 1.0  # seconds
_FORMAT_1_SCHEMA = (
    "CREATE TABLE texts (id INTEGER PRIMARY KEY, source TEXT NOT NULL UNIQUE, title TEXT, file TEXT UNIQUE)",
    """CREATE TABLE appearances (
        text INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE, chain INTEGER NOT NULL,
        name BLOB NOT NULL, bynames BLOB NOT NULL, positions BLOB NOT NULL, doubtful_form TEXT,
        mention_count INTEGER NOT NULL, details BLOB NOT NULL)""",
    "CREATE INDEX appearances_by_text ON appearances (text)",
    "CREATE TABLE known (entry BLOB NOT NULL)",
    "CREATE TABLE ids (number INTEGER PRIMARY KEY, sources BLOB NOT NULL, name BLOB NOT NULL, is_current NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    "PRAGMA user_version = 1",
)
_FORMAT_2_CHANGES = (
    "ALTER TABLE texts ADD COLUMN digest TEXT",
    "ALTER TABLE texts ADD COLUMN has_declared_id INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX texts_by_digest ON texts (digest)",
    # Sources that have changed since `ids` was last written, in order.
    "CREATE TABLE renames (old_source TEXT NOT NULL, new_source TEXT NOT NULL)",
    "PRAGMA user_version = 2",
)
# Format 3 also adds the relations to `appearances.details`.
_FORMAT_3_CHANGES = ("ALTER TABLE texts ADD COLUMN date TEXT", "PRAGMA user_version = 3")

logger = logging.getLogger(__name__)


class Database:
    """A connection to a store, which threads may share."""

    def __init__(self, path: Path | None) -> None:
        """Open or create the store `path`. Without a path, SQLite keeps a private temporary file."""
        self.name = f"The store {path}" if path else "The temporary store"
        self._lock = threading.RLock()
        with self._convert_errors():
            self._connection = sqlite3.connect(
                path.absolute() if path else "", timeout=_POLL_INTERVAL, isolation_level=None, check_same_thread=False
            )
            self._connection.execute("PRAGMA foreign_keys = ON")
        try:
            self._create_schema()
        except PersonCorefError:
            self.close()
            raise

    def _create_schema(self) -> None:
        with self.transaction(write=False):
            is_empty = self._is_empty()
        if is_empty:
            with self.transaction() as connection:
                if self._is_empty():  # another writer may have come first
                    for statement in (*_FORMAT_1_SCHEMA, *_FORMAT_2_CHANGES, *_FORMAT_3_CHANGES):
                        connection.execute(statement)

    def _is_empty(self) -> bool:
        """Raise PersonCorefError unless the file is empty or a store in a known format."""
        if self.read_value("PRAGMA application_id") == _APPLICATION_ID:
            check_format(self.format, STORE_FORMAT, self.name)
            return False
        if self.read_value("SELECT count(*) FROM sqlite_master"):
            raise PersonCorefError(f"{self.name} is another program's database: name a new file.")
        return True

    @property
    def format(self) -> int:
        return self.read_value("PRAGMA user_version")

    def migrate(self) -> None:
        """Upgrade to `STORE_FORMAT`, inside a write transaction. Only adding a text needs it."""
        if self.format == 1:
            self._add_digests()
        if self.format == 2:
            for statement in _FORMAT_3_CHANGES:
                self._connection.execute(statement)

    def _add_digests(self) -> None:
        for statement in _FORMAT_2_CHANGES:
            self._connection.execute(statement)
        for text_id, source in self._connection.execute("SELECT id, source FROM texts").fetchall():
            rows = self._connection.execute("SELECT details FROM appearances WHERE text = ?", (text_id,))
            digest = compute_format_1_digest(source, (details for (details,) in rows))
            self._connection.execute("UPDATE texts SET digest = ? WHERE id = ?", (digest, text_id))

    def read_value(self, query: str) -> int:
        """Return the single value of `query`. Call it inside a transaction."""
        return self._connection.execute(query).fetchone()[0]

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """Wait for the lock, and commit unless the block raises. A reader does not wait for an uncommitted writer."""
        with self._lock, self._convert_errors():
            try:
                self._execute_when_unlocked("BEGIN IMMEDIATE" if write else "BEGIN")
                self._execute_when_unlocked("PRAGMA schema_version")  # takes the read lock
                yield self._connection
                self._execute_when_unlocked("COMMIT")
            finally:
                self._connection.rollback()

    def _execute_when_unlocked(self, statement: str) -> None:
        start_time, has_logged = time.monotonic(), False
        while True:
            try:
                self._connection.execute(statement).fetchall()
                return
            except sqlite3.OperationalError as error:
                elapsed = time.monotonic() - start_time
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or elapsed > _LOCK_TIMEOUT:
                    raise
                if elapsed > _NOTICE_DELAY and not has_logged:
                    logger.warning("%s is locked by another process: waiting up to %d s.", self.name, _LOCK_TIMEOUT)
                    has_logged = True

    @contextmanager
    def _convert_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise PersonCorefError(f"{self.name} can't be used: {error}.") from error

    def close(self) -> None:
        """Close the connection."""
        self._connection.close()
