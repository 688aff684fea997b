"""The SQLite file: its format, its connections and its failures."""

import itertools
import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from kviz.errors import BusyError, StorageError
from kviz.sessions import room_tables, write_log
from kviz.sessions.history import FORMAT_VERSION
from kviz.sessions.waiting import announce_wait

FILE_NAME = "kviz.sqlite3"
LOCK_PATIENCE_SECONDS = 10
WRITES_BETWEEN_CHECKS = 64
# On macOS only `fullfsync` makes the drive itself write.
SETTINGS = f"""
PRAGMA foreign_keys = ON;
PRAGMA synchronous = NORMAL;
PRAGMA fullfsync = ON;
PRAGMA checkpoint_fullfsync = ON;
PRAGMA journal_size_limit = {write_log.MOST_BYTES};
PRAGMA wal_autocheckpoint = 0;
"""
CHECKPOINT = "PRAGMA wal_checkpoint(PASSIVE)"

# Run at every start, so a new table needs no migration.
SCHEMA = """
CREATE TABLE IF NOT EXISTS datasets (
    id TEXT PRIMARY KEY, touched REAL NOT NULL, description TEXT NOT NULL, content BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS dataset_pieces (
    dataset TEXT NOT NULL, start INTEGER NOT NULL, content BLOB NOT NULL,
    PRIMARY KEY (dataset, start)
);
CREATE TABLE IF NOT EXISTS histories (
    key TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets, body TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY,
    is_share INTEGER NOT NULL,
    history TEXT NOT NULL REFERENCES histories,
    cursor INTEGER NOT NULL,
    display TEXT NOT NULL,
    version INTEGER NOT NULL,
    touched REAL NOT NULL,
    checks TEXT NOT NULL DEFAULT '{}'
);
CREATE TABLE IF NOT EXISTS requests (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id TEXT NOT NULL,
    PRIMARY KEY (session, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS lectures (
    id TEXT PRIMARY KEY,
    is_share INTEGER NOT NULL,
    version INTEGER NOT NULL,
    touched REAL NOT NULL,
    body TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS lecture_histories (
    lecture TEXT NOT NULL REFERENCES lectures ON DELETE CASCADE,
    history TEXT NOT NULL REFERENCES histories,
    PRIMARY KEY (lecture, history)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS lectures_by_history ON lecture_histories (history);
CREATE INDEX IF NOT EXISTS sessions_by_history ON sessions (history);
CREATE INDEX IF NOT EXISTS histories_by_dataset ON histories (dataset);
"""
#: By the version that each starts from. Histories are migrated one by one, when first read.
MIGRATIONS = {1: "ALTER TABLE sessions ADD COLUMN checks TEXT NOT NULL DEFAULT '{}'"}


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._local = threading.local()
        # SQLite polls for its write lock; threads of one process queue here instead.
        self._write_lock = threading.Lock()
        self._checkpoint_lock = threading.Lock()
        self._log = write_log.WriteLog(self.path)
        self._writes = itertools.count(1)
        self._is_open = False
        with self._failures():
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(self._connect()) as connection:
                self._prepare(connection)
        self._is_open = True

    def read(self, query: str, *values: object) -> Any:
        """The first row, or None."""
        try:
            rows = self._connection().execute(query, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error) from error
        return rows[0] if rows else None

    def rows(self, query: str, *values: object) -> Iterator[Any]:
        """Every row, with only one in memory at a time."""
        with self._failures(), closing(self._connection().execute(query, values)) as cursor:
            yield from cursor

    def write(self, statement: str, *values: object) -> int:
        """One statement that survives a crash of kviz, if not a power cut. Gives the rows hit."""
        with self._failures(), self._write_lock:
            count = self._connection().execute(statement, values).rowcount
        if not next(self._writes) % WRITES_BETWEEN_CHECKS:
            self._shorten_log()
        return count

    @contextmanager
    def transaction(self, *, is_durable: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing. A durable one is on the disk before it returns, with all before it."""
        with self._failures(), self._write_lock:
            connection = self._connection()
            connection.execute("BEGIN IMMEDIATE")
            with connection:
                yield connection
        if is_durable:
            self.flush()
        self._shorten_log()

    def flush(self) -> None:
        """Wait until all that is written would survive a power cut. Others write meanwhile."""
        announce_wait()
        with self._failures("error.unflushed"):
            self._connection()  # the log lasts only as long as a connection does
            self._log.flush()

    def shrink(self) -> None:
        """Give free pages back. VACUUM goes through the log, which a running server would keep."""
        self.write("VACUUM")
        self.read("PRAGMA wal_checkpoint(TRUNCATE)")

    def _shorten_log(self) -> None:
        """Copy a long log into the database. What is written stays written if this fails."""
        if not self._checkpoint_lock.acquire(blocking=False):
            return
        try:
            with suppress(sqlite3.Error, OSError):
                if self._log.is_long():
                    announce_wait()
                    self._connection().execute(CHECKPOINT).fetchall()
                    # It starts anew only once all is copied, so writers wait for the last of it.
                    with self._write_lock:
                        self._connection().execute(CHECKPOINT).fetchall()
        finally:
            self._checkpoint_lock.release()

    def _connection(self) -> sqlite3.Connection:
        if getattr(self._local, "process", None) != os.getpid():  # none may cross a fork
            self._local.connection, self._local.process = self._connect(), os.getpid()
        connection: sqlite3.Connection = self._local.connection
        return connection

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, timeout=LOCK_PATIENCE_SECONDS, isolation_level=None)
        connection.executescript(SETTINGS)
        return connection

    def _prepare(self, connection: sqlite3.Connection) -> None:
        if self._version(connection) < FORMAT_VERSION:
            connection.execute("BEGIN IMMEDIATE")
            with connection:  # asked again, as another worker may have come first
                for version in range(self._version(connection) or FORMAT_VERSION, FORMAT_VERSION):
                    connection.execute(MIGRATIONS[version])
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        while connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            try:
                connection.execute("PRAGMA journal_mode = WAL")
            except sqlite3.OperationalError as error:
                # Workers that start together race for this, and it does not wait for the lock.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            else:
                break
        connection.executescript(SCHEMA + room_tables.SCHEMA)

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise StorageError("error.newer_database", path=str(self.path), version=version)
        return version

    @contextmanager
    def _failures(self, key: str = "error.storage") -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise self._explained(error, key) from error

    def _explained(
        self, error: sqlite3.Error | OSError, key: str = "error.storage"
    ) -> BusyError | StorageError:
        if isinstance(error, OSError):
            return self._refusal(key, error.strerror or "")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return BusyError("error.busy")
        is_damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        return self._refusal("error.damaged_database" if is_damaged else key, str(error))

    def _refusal(self, key: str, cause: str) -> StorageError:
        """The whole path is for whoever runs kviz, and not for its visitors."""
        told = StorageError(key, path=str(self.path), cause=cause)
        if not self._is_open:
            return told
        logging.getLogger("kviz").error("%s", told)
        return StorageError(key, path=FILE_NAME, cause=cause)
