"""Stored data sets. Large ones are written in pieces, so that others can write in between."""

import sqlite3
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from kviz.arrays import frozen
from kviz.errors import KvizError, NotFoundError
from kviz.sessions.database import Database
from kviz.sessions.packing import Description, Packed

PIECE_BYTES = 4 * 2**20
# Renewing the date of a data set writes its row again.
RENEWAL_SECONDS = 3_600

IS_STORED = "SELECT 1 FROM datasets WHERE id = ?"
HAS_PIECE = "SELECT 1 FROM dataset_pieces WHERE dataset = ? AND start = ?"
RENEW = "UPDATE datasets SET touched = ? WHERE id = ? AND touched < ?"
SIZES = """
SELECT length(CAST(description AS BLOB)), length(content) + (
    SELECT coalesce(sum(length(piece.content)), 0) FROM dataset_pieces piece WHERE dataset = id
) FROM datasets WHERE id = ?
"""
# One statement, so that it sees all of a data set or none.
PIECES = """
SELECT 0, content FROM datasets WHERE id = ?
UNION ALL SELECT start, content FROM dataset_pieces WHERE dataset = ?
"""
DELETE_UNUSED = """
DELETE FROM datasets WHERE touched < ? AND id NOT IN (SELECT dataset FROM histories)
"""
DELETE_LOOSE_PIECES = "DELETE FROM dataset_pieces WHERE dataset NOT IN (SELECT id FROM datasets)"


class StoredData:
    """A data set's row has the first piece of its values, and is written last."""

    def __init__(
        self, database: Database, check_budget: Callable[[sqlite3.Connection, int], None]
    ) -> None:
        self._database, self._check_budget = database, check_budget

    @contextmanager
    def transaction(
        self, datasets: Collection[Packed], *, is_durable: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """A transaction that also stores those of `datasets` that are new."""
        try:
            for packed in datasets:
                self._write_ahead(packed)
            with self._database.transaction(is_durable=is_durable) as connection:
                for packed in datasets:
                    self._insert(connection, packed)
                yield connection
        except Exception:
            for packed in filter(_later_starts, datasets):
                with suppress(KvizError):  # pruning will find them
                    self._database.write(f"{DELETE_LOOSE_PIECES} AND dataset = ?", packed.id)
            raise

    def put(self, packed: Packed) -> str:
        with self.transaction([packed]) as connection:
            connection.execute(RENEW, (time.time(), packed.id, time.time() - RENEWAL_SECONDS))
        return packed.id

    def description(self, dataset_id: str) -> Description:
        row = self._database.read("SELECT description FROM datasets WHERE id = ?", dataset_id)
        return Description.model_validate_json(_found(row)[0])

    def values(self, dataset_id: str) -> memoryview:
        values, filled = np.empty(self.sizes(dataset_id)[1], np.uint8), 0
        for start, content in self._database.rows(PIECES, dataset_id, dataset_id):
            values[start : start + len(content)] = np.frombuffer(content, np.uint8)
            filled += len(content)
        _found(filled == len(values))  # unless it was pruned meanwhile
        return frozen(values).data

    def packed(self, dataset_id: str) -> Packed:
        return Packed(self.description(dataset_id), self.values(dataset_id))

    def sizes(self, dataset_id: str) -> tuple[int, int]:
        """The bytes of its description, and of its values."""
        sizes: tuple[int, int] = _found(self._database.read(SIZES, dataset_id))
        return sizes

    def prune(self, connection: sqlite3.Connection, cutoff: float) -> None:
        connection.execute(DELETE_UNUSED, (cutoff,))
        connection.execute(DELETE_LOOSE_PIECES)

    def _write_ahead(self, packed: Packed) -> None:
        starts = _later_starts(packed)
        if starts and not self._database.read(IS_STORED, packed.id):
            for start in starts:
                with self._database.transaction(is_durable=False) as connection:
                    self._add_piece(connection, packed, start)

    def _insert(self, connection: sqlite3.Connection, packed: Packed) -> None:
        if connection.execute(IS_STORED, (packed.id,)).fetchall():
            return
        # Pruning, or another's failure to store the same data, may have taken some away.
        for start in _later_starts(packed):
            self._add_piece(connection, packed, start)
        first = packed.values[:PIECE_BYTES]
        self._check_budget(connection, len(packed.text) + len(first))
        row = packed.id, time.time(), packed.text, first
        connection.execute("INSERT INTO datasets VALUES (?, ?, ?, ?)", row)

    def _add_piece(self, connection: sqlite3.Connection, packed: Packed, start: int) -> None:
        if not connection.execute(HAS_PIECE, (packed.id, start)).fetchall():
            # All the rest, so that data that cannot fit is refused at its first piece.
            self._check_budget(connection, len(packed.values) - start)
            row = packed.id, start, packed.values[start : start + PIECE_BYTES]
            connection.execute("INSERT INTO dataset_pieces VALUES (?, ?, ?)", row)


def _later_starts(packed: Packed) -> range:
    return range(PIECE_BYTES, len(packed.values), PIECE_BYTES)


def _found(row: Any) -> Any:
    if not row:
        raise NotFoundError("error.no_dataset", "dataset")
    return row
