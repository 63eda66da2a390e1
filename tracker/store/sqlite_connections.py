"""The connections to one SQLite file, with one writer at a time and readers that never wait."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import Any

from tracker.store.errors import Conflict, Unavailable
from tracker.store.sqlite_version import has_wal_reset_bug

PATIENCE = 5.0
"""Seconds that a writer waits for its turn."""

ROWS_A_STATEMENT = 64

COMMITS_A_CHECKPOINT, ROWS_A_CHECKPOINT = 128, 10_000
"""Where SQLite's own checkpoints are not safe. Its own come about as often."""


def translated(error: sqlite3.Error) -> Exception:
    if isinstance(error, sqlite3.IntegrityError):
        return Conflict(str(error))
    return Unavailable(f"SQLite: {error}")


def _fetch(connection: sqlite3.Connection, sql: str, values: Sequence[object]) -> list[Any]:
    try:
        return connection.execute(sql, values).fetchall()
    except sqlite3.OperationalError as error:
        if "decode" not in str(error):
            raise
    # Text that is no UTF-8 is damage to one row, which its reader can name. It is no failure of the database.
    connection.text_factory = lambda raw: raw.decode(errors="replace")
    try:
        return connection.execute(sql, values).fetchall()
    finally:
        connection.text_factory = str


class Session:
    """One connection, inside a transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return _fetch(self.connection, sql, values)

    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        return self.connection.execute(sql, values).rowcount

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        # Many rows a statement: each step gives up the interpreter's lock, and must win it back from busy threads.
        rows = iter(rows)
        while some := list(islice(rows, ROWS_A_STATEMENT)):
            self.connection.execute(_insertion(table, len(some), len(some[0])), list(chain.from_iterable(some)))


@cache
def _insertion(table: str, rows: int, columns: int) -> str:
    row = f"({','.join('?' * columns)})"
    return f"INSERT INTO {table} VALUES {','.join([row] * rows)}"


class Datastore:
    """The connections to one file: one that writes, and as many as are needed that read."""

    def __init__(self, path: Path, writer_script: str = "") -> None:
        self._path, self._writer_script = path, writer_script
        self._closed = False
        self._readers: list[sqlite3.Connection] = []
        self._turn = Lock()
        self._writer: sqlite3.Connection | None = None
        self._own_checkpoints = has_wal_reset_bug()
        self._commits = self._rows = 0

    def connect(self) -> sqlite3.Connection:
        if self._closed:
            raise Unavailable("The store is closed.")
        connection = sqlite3.connect(
            self._path, timeout=PATIENCE, isolation_level=None, check_same_thread=False, cached_statements=256
        )
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the drive's cache.
            connection.execute("PRAGMA journal_size_limit = 16777216")
            if self._own_checkpoints:
                connection.execute("PRAGMA wal_autocheckpoint = 0")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _connect_writer(self) -> sqlite3.Connection:
        connection = self.connect()
        try:
            connection.executescript(self._writer_script)
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            try:
                connection = self._readers.pop()
            except IndexError:
                connection = self.connect()
            rows = _fetch(connection, sql, values)
        except sqlite3.Error as error:
            raise translated(error) from error
        self._readers.append(connection)
        return rows

    def writer(self, *, atomic: bool = True) -> AbstractContextManager[Session]:
        return self._writing(atomic)

    @contextmanager
    def _writing(self, atomic: bool) -> Iterator[Session]:
        # Threads queue on a lock, since SQLite's own waiting is by sleeping and trying again.
        if not self._turn.acquire(timeout=PATIENCE):
            raise Unavailable("SQLite: another write is taking too long.")
        try:
            connection = self._writer = self._writer or self._connect_writer()
            changes = connection.total_changes
            try:
                if atomic:
                    connection.execute("BEGIN IMMEDIATE")
                yield Session(connection)
                connection.commit()
            except BaseException:
                connection.rollback()
                raise
            if self._own_checkpoints:
                self._checkpoint_if_due(connection, connection.total_changes - changes)
        except sqlite3.Error as error:
            raise translated(error) from error
        finally:
            self._turn.release()

    def _checkpoint_if_due(self, writer: sqlite3.Connection, rows: int) -> None:
        """The WAL-reset bug needs another process to commit during a checkpoint. So this holds the write lock."""
        self._commits, self._rows = self._commits + 1, self._rows + rows
        if self._commits < COMMITS_A_CHECKPOINT and self._rows < ROWS_A_CHECKPOINT:
            return
        self._commits = self._rows = 0
        with suppress(sqlite3.Error, Unavailable):  # The commit stands, and the next checkpoint makes up for this.
            writer.execute("BEGIN IMMEDIATE")
            try:
                self.query("PRAGMA wal_checkpoint(PASSIVE)")
            finally:
                writer.rollback()

    @contextmanager
    def moment(self) -> Iterator[Session]:
        try:
            with closing(self.connect()) as connection:
                connection.execute("BEGIN")
                yield Session(connection)
        except sqlite3.Error as error:
            raise translated(error) from error

    def close(self) -> None:
        self._closed = True
        self.disconnect()

    def disconnect(self) -> None:
        with suppress(IndexError):
            while True:
                self._readers.pop().close()
        with self._turn:
            if self._writer:
                self._writer.close()
                self._writer = None
