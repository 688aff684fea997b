"""Stored lectures. Their histories and data sets are in the tables that sessions use."""

import secrets
import sqlite3
import time
from dataclasses import dataclass
from functools import lru_cache

from kviz.data.dataset import Dataset
from kviz.errors import InputError
from kviz.sessions.history import History
from kviz.sessions.lectures.schema import Lecture, LooseContents
from kviz.sessions.packing import Packed
from kviz.sessions.store import DELETE_UNUSED_HISTORIES, StaleRecordError, Store

SELECT = "SELECT body, is_share, version FROM lectures WHERE id = ?"
INSERT = "INSERT INTO lectures (id, is_share, body, touched, version) VALUES (?, ?, ?, ?, 0)"
UPDATE = """
UPDATE lectures SET body = ?, touched = ?, version = version + 1 WHERE id = ? AND version = ?
"""
RELEASE = "DELETE FROM lecture_histories WHERE lecture = ? RETURNING history"


@dataclass(frozen=True)
class StoredLecture:
    id: str
    lecture: Lecture
    #: A link's copy, which can be played but not changed.
    is_share: bool = False
    #: Counts the writes, so that one made from a stale read can be told.
    version: int = 0


class LectureStore:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._database = store.database

    def find(self, lecture_id: str) -> StoredLecture | None:
        if (row := self._database.read(SELECT, lecture_id)) is None:
            return None
        return StoredLecture(lecture_id, _parsed(row[0]), bool(row[1]), row[2])

    def create(
        self, lecture: Lecture, new: LooseContents, *, is_share: bool = False
    ) -> StoredLecture:
        stored, body = StoredLecture(secrets.token_urlsafe(16), lecture, is_share), _text(lecture)
        with self._store.data.transaction(new.datasets.values()) as connection:
            self._store.check_budget(connection, len(body))
            connection.execute(INSERT, (stored.id, is_share, body, time.time()))
            self._hold(connection, stored, new)
        return stored

    def update(self, old: StoredLecture, lecture: Lecture, new: LooseContents) -> StoredLecture:
        stored, body = StoredLecture(old.id, lecture, version=old.version + 1), _text(lecture)
        with self._store.data.transaction(new.datasets.values()) as connection:
            # Removing and reordering parts goes on at the budget.
            if (growth := len(body) - len(_text(old.lecture))) > 0:
                self._store.check_budget(connection, growth)
            if not connection.execute(UPDATE, (body, time.time(), old.id, old.version)).rowcount:
                raise StaleRecordError
            released = connection.execute(RELEASE, (old.id,)).fetchall()
            self._hold(connection, stored, new)
            connection.executemany(DELETE_UNUSED_HISTORIES + "AND key = ?", released)
        return stored

    def delete(self, lecture_id: str) -> None:
        with self._database.transaction() as connection:
            released = connection.execute(RELEASE, (lecture_id,)).fetchall()
            connection.execute("DELETE FROM lectures WHERE id = ?", (lecture_id,))
            connection.executemany(DELETE_UNUSED_HISTORIES + "AND key = ?", released)

    def history(self, key: str) -> History:
        try:
            return self._store.history(key)
        except StaleRecordError:
            raise InputError("error.lecture_changed", "version") from None

    def packed(self, dataset_id: str) -> Packed:
        return self._store.data.packed(dataset_id)

    def dataset(self, dataset_id: str) -> Dataset:
        return self._store.dataset(dataset_id)

    def data_bytes(self, dataset_id: str) -> int:
        return sum(self._store.data.sizes(dataset_id))

    def _hold(
        self, connection: sqlite3.Connection, stored: StoredLecture, new: LooseContents
    ) -> None:
        """Store the new histories, and keep every part's history from being pruned."""
        for history in new.histories.values():
            self._store.check_budget(connection, len(history.text))
            self._store.insert_history(connection, history)
        rows = {(stored.id, part.history) for part in stored.lecture.parts}
        connection.executemany("INSERT INTO lecture_histories VALUES (?, ?)", rows)


def _text(lecture: Lecture) -> str:
    return lecture.model_dump_json(exclude_none=True)


@lru_cache(maxsize=32)
def _parsed(body: str) -> Lecture:
    return Lecture.model_validate_json(body)
