"""Stored sessions, shares, histories and data sets. Only `prune` deletes work."""

import secrets
import sqlite3
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path

from cachetools import LRUCache

from kviz.data.dataset import Dataset
from kviz.errors import NotFoundError, StorageError
from kviz.sessions.database import Database
from kviz.sessions.history import Display, History
from kviz.sessions.packing import Description, Packed, unpack

SECONDS_A_DAY = 86_400
# Parsed, a history takes about ten times its text.
CACHED_HISTORY_TEXT = 4 * 2**20

USED_BYTES = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size()
"""
UPDATE = """
UPDATE sessions SET history = ?, cursor = ?, display = ?, touched = ?, version = version + 1
WHERE id = ? AND version = ?
"""
DELETE_UNUSED_HISTORIES = """
DELETE FROM histories WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE history = key)
"""
DELETE_UNUSED_DATASETS = """
DELETE FROM datasets WHERE touched < ? AND id NOT IN (SELECT dataset FROM histories)
"""


@dataclass(frozen=True)
class Record:
    history: History
    cursor: int = 0
    display: Display = Display()  # noqa: RUF009 - it is frozen
    id: str = ""
    #: Counts the writes, so that one made from a stale read can be told.
    version: int = 0


class StaleRecordError(Exception):
    """Another request changed the session first."""


class Store:
    def __init__(self, folder: Path, budget_mb: int) -> None:
        self._database = Database(folder)
        self._budget_mb = budget_mb
        self._histories: LRUCache[str, History] = LRUCache(
            CACHED_HISTORY_TEXT, lambda history: min(len(history.text), CACHED_HISTORY_TEXT)
        )
        self._histories_lock = threading.Lock()

    def put_dataset(self, packed: Packed) -> str:
        with self._database.transaction() as connection:
            self._insert_dataset(connection, packed)
        return packed.id

    def packed(self, dataset_id: str) -> Packed:
        query = "SELECT description, content FROM datasets WHERE id = ?"
        if (row := self._database.read(query, dataset_id)) is None:
            raise NotFoundError("error.no_dataset", "dataset")
        return Packed(Description.model_validate_json(row[0]), row[1])

    def dataset(self, dataset_id: str) -> Dataset:
        return unpack(self.packed(dataset_id))

    def create(
        self, record: Record, packed: Packed | None = None, *, is_share: bool = False
    ) -> Record:
        record = replace(record, id=secrets.token_urlsafe(16), version=0)
        row = record.id, is_share, record.history.key, record.cursor, _display_text(record)
        with self._database.transaction() as connection:
            if packed:
                self._insert_dataset(connection, packed)
            self._insert_history(connection, record.history)
            connection.execute(
                "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, 0, ?)", (*row, time.time())
            )
        return record

    def get(self, session_id: str, *, is_share: bool = False) -> Record:
        query = (
            "SELECT history, cursor, display, version FROM sessions WHERE id = ? AND is_share = ?"
        )
        while row := self._database.read(query, session_id, is_share):
            key, cursor, display, version = row
            if history := self._history(key):  # gone if an edit came between the two reads
                return Record(
                    history, cursor, Display.model_validate_json(display), session_id, version
                )
        raise (
            NotFoundError("error.no_share", "share")
            if is_share
            else NotFoundError("error.no_session", "id")
        )

    def update(self, old: Record, new: Record, request_id: str | None = None) -> None:
        row = new.history.key, new.cursor, _display_text(new), time.time(), old.id, old.version
        if new.history.key == old.history.key and not request_id:
            if not self._database.write(UPDATE, *row):
                raise StaleRecordError
            return
        with self._database.transaction() as connection:
            if new.history.key != old.history.key:
                self._insert_history(connection, new.history)
            if not connection.execute(UPDATE, row).rowcount:
                raise StaleRecordError
            connection.execute(DELETE_UNUSED_HISTORIES + "AND key = ?", (old.history.key,))
            if request_id:
                connection.execute("INSERT INTO requests VALUES (?, ?)", (old.id, request_id))

    def has_served(self, session_id: str, request_id: str) -> bool:
        query = "SELECT 1 FROM requests WHERE session = ? AND id = ?"
        return self._database.read(query, session_id, request_id) is not None

    def prune(self, days: float, *, shares_too: bool) -> int:
        """Delete what has not changed for `days`. Gives the number of sessions and shares gone."""
        cutoff = time.time() - days * SECONDS_A_DAY
        with self._database.transaction() as connection:
            deleted = connection.execute(
                "DELETE FROM sessions WHERE touched < ? AND is_share <= ?", (cutoff, shares_too)
            ).rowcount
            connection.execute(DELETE_UNUSED_HISTORIES)
            connection.execute(DELETE_UNUSED_DATASETS, (cutoff,))
        self._database.write("VACUUM")
        return deleted

    def _history(self, key: str) -> History | None:
        with self._histories_lock:
            if history := self._histories.get(key):
                return history
        if (row := self._database.read("SELECT body FROM histories WHERE key = ?", key)) is None:
            return None
        history = History.from_text(row[0])
        with self._histories_lock:
            self._histories[key] = history
        return history

    def _insert_dataset(self, connection: sqlite3.Connection, packed: Packed) -> None:
        renewal = "UPDATE datasets SET touched = ? WHERE id = ?"
        if not connection.execute(renewal, (time.time(), packed.id)).rowcount:
            self._check_room(connection, len(packed.text) + len(packed.values))
            row = packed.id, time.time(), packed.text, packed.values
            connection.execute("INSERT INTO datasets VALUES (?, ?, ?, ?)", row)

    def _insert_history(self, connection: sqlite3.Connection, history: History) -> None:
        self._check_room(connection, len(history.text))
        row = history.key, history.dataset, history.text
        connection.execute("INSERT OR IGNORE INTO histories VALUES (?, ?, ?)", row)

    def _check_room(self, connection: sqlite3.Connection, size: int) -> None:
        if connection.execute(USED_BYTES).fetchall()[0][0] + size > self._budget_mb * 2**20:
            raise StorageError("error.disk_budget", budget=self._budget_mb)


def _display_text(record: Record) -> str:
    return record.display.model_dump_json(exclude_defaults=True)
