"""Stored sessions, shares and histories. Only `prune` deletes work."""

import secrets
import sqlite3
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from cachetools import LRUCache
from pydantic_core import from_json

from kviz.arrays import Floats
from kviz.data.dataset import Dataset
from kviz.errors import BusyError, NotFoundError, StorageError
from kviz.sessions import costs, format1, room_tables
from kviz.sessions.database import Database
from kviz.sessions.gate import NO_GATE, Gate
from kviz.sessions.history import Display, History
from kviz.sessions.packing import Packed, unpack
from kviz.sessions.session import Record
from kviz.sessions.states import Checks
from kviz.sessions.stored_data import StoredData

SECONDS_A_DAY = 86_400
# Parsed, a history takes about ten times its text.
CACHED_HISTORY_TEXT = 4 * 2**20
REMEMBERED_WRITES = 4_096

USED_BYTES = """
SELECT (page_count - freelist_count) * page_size
FROM pragma_page_count(), pragma_freelist_count(), pragma_page_size()
"""
INSERT = """
INSERT INTO sessions (history, cursor, display, checks, touched, id, is_share, version)
VALUES (?, ?, ?, ?, ?, ?, ?, 0)
"""
SELECT = """
SELECT history, cursor, display, checks, version FROM sessions WHERE id = ? AND is_share = ?
"""
HAS_HISTORY = "SELECT 1 FROM histories WHERE key = ?"
UPDATE = """
UPDATE sessions
SET history = ?, cursor = ?, display = ?, checks = ?, touched = ?, version = version + 1
WHERE id = ? AND version = ?
"""
# Naming the history, even the same one, would write its index too.
MOVE = """
UPDATE sessions SET cursor = ?, display = ?, checks = ?, touched = ?, version = version + 1
WHERE id = ? AND version = ?
"""
DELETE_UNUSED_HISTORIES = """
DELETE FROM histories WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE history = key)
AND NOT EXISTS (SELECT 1 FROM lecture_histories WHERE history = key)
"""


class StaleRecordError(Exception):
    """Another request changed the session first."""


class Store:
    def __init__(self, folder: Path, budget_mb: int, gate: Gate = NO_GATE) -> None:
        self.gate = gate
        self.database = Database(folder)
        self.data = StoredData(self.database, self.check_budget)
        self._budget_mb = budget_mb
        self._histories: LRUCache[str, History] = LRUCache(
            CACHED_HISTORY_TEXT, lambda history: min(len(history.text), CACHED_HISTORY_TEXT)
        )
        self._histories_lock = threading.Lock()
        # Each session's row as this process last wrote it, the oldest first.
        self._written: OrderedDict[str, tuple[str, int, Display, Checks, int]] = OrderedDict()
        self._loaded: WeakValueDictionary[str, Floats] = WeakValueDictionary()

    def dataset(self, dataset_id: str) -> Dataset:
        """However many sessions use a data set, its values are in memory once."""
        with self.gate.turn(costs.of_data(self.dataset_bytes(dataset_id))):
            description, values = self.data.description(dataset_id), self._loaded.get(dataset_id)
            content = self.data.values(dataset_id) if values is None else values.data
            dataset = unpack(Packed(description, content))
            return replace(dataset, values=self._loaded.setdefault(dataset_id, dataset.values))

    def dataset_bytes(self, dataset_id: str) -> int:
        return self.data.sizes(dataset_id)[1]

    def create(
        self, record: Record, packed: Packed | None = None, *, is_share: bool = False
    ) -> Record:
        record = replace(record, id=secrets.token_urlsafe(16), version=0)
        # A whole class opening one link adds nothing that is worth waiting for the disk.
        is_new = is_share or self.database.read(HAS_HISTORY, record.history.key) is None
        with self.data.transaction([packed] if packed else [], is_durable=is_new) as connection:
            self.check_budget(connection, len(record.history.text))
            self.insert_history(connection, record.history)
            connection.execute(INSERT, (*_row(record), record.id, is_share))
        return record

    def get(self, session_id: str, *, is_share: bool = False) -> Record:
        while row := self.database.read(SELECT, session_id, is_share):
            key, cursor, shown, checked, version = row
            with suppress(StaleRecordError):
                display, checks = _display(shown), Checks.model_validate_json(checked)
                return Record(self.history(key), cursor, display, checks, session_id, version)
        raise (
            NotFoundError("error.no_share", "share")
            if is_share
            else NotFoundError("error.no_session", "id")
        )

    def last_written(self, session_id: str) -> Record | None:
        """A guess that spares reading the row. It is given once, and `update` tells if it held."""
        if row := self._written.pop(session_id, None):
            key, cursor, display, checks, version = row
            if history := self._remembered(key):
                return Record(history, cursor, display, checks, session_id, version)
        return None

    def update(self, old: Record, new: Record, request_id: str | None = None) -> None:
        self._update(old, new, request_id)
        row = new.history.key, new.cursor, new.display, new.checks, old.version + 1
        self._written[old.id] = row
        if len(self._written) > REMEMBERED_WRITES:
            self._written.popitem(last=False)

    def _update(self, old: Record, new: Record, request_id: str | None) -> None:
        row = *_row(new), old.id, old.version
        if new.history.key == old.history.key and not request_id:
            if not self.database.write(MOVE, *row[1:]):
                raise StaleRecordError
            return
        with self.database.transaction() as connection:
            # Undo and Redo add no work, so they go on at the budget.
            if new.history.actions != old.history.actions:
                self.check_budget(connection, len(new.history.text))
            if new.history.key != old.history.key:
                self.insert_history(connection, new.history)
            if not connection.execute(UPDATE, row).rowcount:
                raise StaleRecordError
            connection.execute(DELETE_UNUSED_HISTORIES + "AND key = ?", (old.history.key,))
            if request_id:
                connection.execute("INSERT INTO requests VALUES (?, ?)", (old.id, request_id))

    def has_served(self, session_id: str, request_id: str) -> bool:
        query = "SELECT 1 FROM requests WHERE session = ? AND id = ?"
        if is_served := self.database.read(query, session_id, request_id) is not None:
            self.database.flush()  # the first try may still be waiting for the disk
        return is_served

    def prune(self, days: float, *, shares_too: bool, lectures_too: bool = False) -> int:
        """Delete what has not changed for `days`. Gives the number of items gone."""
        cutoff = time.time() - days * SECONDS_A_DAY
        with self.database.transaction() as connection:
            deleted = connection.execute(
                "DELETE FROM sessions WHERE touched < ? AND is_share <= ?", (cutoff, shares_too)
            ).rowcount
            deleted += connection.execute(
                "DELETE FROM lectures WHERE touched < ? AND CASE WHEN is_share THEN ? ELSE ? END",
                (cutoff, shares_too, lectures_too),
            ).rowcount
            connection.execute(room_tables.PRUNE, (cutoff,))
            connection.execute(DELETE_UNUSED_HISTORIES)
            self.data.prune(connection, cutoff)
        self.database.shrink()
        return deleted

    def history(self, key: str) -> History:
        while not (history := self._remembered(key)):
            with self.gate.alone(("history", key), lambda: self._remembered(key)) as is_mine:
                if is_mine:
                    return self._remember(self._read_history(key))
        return history

    def _remembered(self, key: str) -> History | None:
        with self._histories_lock:
            return self._histories.get(key)

    def _remember(self, history: History) -> History:
        with self._histories_lock:
            self._histories[history.key] = history
        return history

    def _read_history(self, key: str) -> History:
        if (row := self.database.read("SELECT body FROM histories WHERE key = ?", key)) is None:
            raise StaleRecordError  # an edit came between the session's row and this one
        if "format" in from_json(row[0]):
            return History.model_validate_json(row[0]).stored_under(key)
        old = format1.OldHistory.model_validate_json(row[0])
        with self.gate.turn(costs.of_replay(self.dataset_bytes(old.dataset), len(old.actions))):
            history = format1.migrated(old, old.dataset, self.dataset(old.dataset))
        # One statement, so a crash leaves either format. If it fails, the next reader migrates.
        with suppress(StorageError, BusyError):
            self.database.write("UPDATE histories SET body = ? WHERE key = ?", history.text, key)
        return history.stored_under(key)

    def insert_history(self, connection: sqlite3.Connection, history: History) -> None:
        row = history.key, history.dataset, history.text
        connection.execute("INSERT OR IGNORE INTO histories VALUES (?, ?, ?)", row)
        self._remember(history)

    def check_budget(self, connection: sqlite3.Connection, size: int) -> None:
        if connection.execute(USED_BYTES).fetchall()[0][0] + size > self._budget_mb * 2**20:
            raise StorageError("error.disk_budget", budget=self._budget_mb)


@lru_cache(maxsize=256)
def _display(text: str) -> Display:
    return Display.model_validate_json(text)


def _row(record: Record) -> tuple[object, ...]:
    display = record.display.model_dump_json(exclude_defaults=True)
    checks = record.checks.model_dump_json(exclude_defaults=True)
    return record.history.key, record.cursor, display, checks, time.time()
