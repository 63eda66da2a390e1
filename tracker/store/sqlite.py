"""The embedded database: SQLite, with one writer at a time and readers that never wait."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from threading import Lock
from typing import Any

from tracker.owner_only import make_private_file, make_private_folder
from tracker.store import formats
from tracker.store.database import EVENTS, Database, check_format, create_tables
from tracker.store.errors import Conflict, Lost, StoreRefused, Unavailable
from tracker.store.log import span_keys
from tracker.store.records import Batch, Row
from tracker.store.sqlite_version import has_wal_reset_bug

PATIENCE = 5.0
"""Seconds that a writer waits for its turn."""

ROWS_A_STATEMENT = 64

COMMITS_A_CHECKPOINT, ROWS_A_CHECKPOINT = 128, 10_000
"""Where SQLite's own checkpoints are not safe. Its own come about as often."""


def _translated(error: sqlite3.Error) -> Exception:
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

    def __init__(self, path: Path) -> None:
        self._path = path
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

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        try:
            try:
                connection = self._readers.pop()
            except IndexError:
                connection = self.connect()
            rows = _fetch(connection, sql, values)
        except sqlite3.Error as error:
            raise _translated(error) from error
        self._readers.append(connection)
        return rows

    @contextmanager
    def writer(self, *, atomic: bool = True) -> Iterator[Session]:
        # Threads queue on a lock, since SQLite's own waiting is by sleeping and trying again.
        if not self._turn.acquire(timeout=PATIENCE):
            raise Unavailable("SQLite: another write is taking too long.")
        try:
            connection = self._writer = self._writer or self.connect()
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
            raise _translated(error) from error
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
            raise _translated(error) from error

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


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


class SQLiteDatabase(Datastore, Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._log = path.with_name(f"{path.name}-wal")
        self._files: dict[Path, tuple[int, int] | None] = {}
        try:
            if not path.exists():
                # The log holds secret bites and the notes hold webhook addresses.
                make_private_folder(path.parent)
                make_private_file(path)
            self._prepare()
            with self.writer(atomic=False) as session:
                session.query("SELECT 1 FROM reckon_meta")  # The write-ahead log stays while this connection does.
            self._files = {one: _identity(one) for one in (path, self._log)}
        except (OSError, Unavailable) as error:
            self.close()
            raise Unavailable(f"Cannot open {path}: {error}") from error
        except StoreRefused:
            self.close()
            raise

    def insist_on_storage(self) -> None:
        # SQLite goes on writing to a deleted file, and reports success.
        for path, identity in self._files.items():
            if _identity(path) != identity:
                raise Lost(
                    f"{path} was deleted, moved or replaced while the server ran, so nothing more is recorded. "
                    "Stop the server, restore the last backup, and start it again."
                )

    def connect(self) -> sqlite3.Connection:
        self.insist_on_storage()  # Or it would make a new, empty file.
        return super().connect()

    @contextmanager
    def writer(self, *, atomic: bool = True) -> Iterator[Session]:
        self.insist_on_storage()
        with super().writer(atomic=atomic) as session:
            yield session

    def disconnect(self) -> None:
        self._files.pop(self._log, None)  # The last connection to close deletes it.
        super().disconnect()

    def _prepare(self) -> None:
        ours = "SELECT 1 FROM sqlite_master WHERE name = 'reckon_meta'"
        if self.query(ours):
            check_format(self)
        self._use_write_ahead_log()
        if self.query(ours):
            return
        with self.transaction() as session:
            if not session.query(ours):  # Another process may have got there first.
                create_tables(session, bytes_type="BLOB", clustered="WITHOUT ROWID")

    def _use_write_ahead_log(self) -> None:
        # When two processes change the mode at once, SQLite refuses one of them without waiting.
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self.query("PRAGMA journal_mode = WAL")
                return
            except Unavailable as error:
                if "locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def append(self, campaign: str, rows: Sequence[Row], batch: Batch) -> None:
        first, last = rows[0][0], rows[-1][0]
        with self.writer() as session:
            if first == 1:
                session.insert("reckon_campaigns", [(campaign, batch.name, last, batch.due, 0)])
            elif not session.execute(
                "UPDATE reckon_campaigns SET name = ?, size = ?, due = ? WHERE id = ? AND size = ?",
                (batch.name, last, batch.due, campaign, first - 1),
            ):
                raise Conflict(f"Campaign {campaign} no longer has {first - 1} events.")
            session.insert(EVENTS, [(campaign, *row) for row in rows])
            session.insert("reckon_nodes", [(campaign, *node) for node in batch.nodes])
            if batch.fight is not None:
                session.insert("reckon_spans", [(campaign, key, first, last) for key in span_keys(batch.fight)])
            if batch.key:
                session.insert("reckon_keys", [(*batch.key, campaign, first, last)])
            if formats.need_raising(rows):
                session.execute(formats.RAISE)

    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        with self.writer() as session:
            return session.execute(sql, values)

    def transaction(self) -> AbstractContextManager[Session]:
        return self.writer()

    def scrub(self) -> None:
        with self.writer(atomic=False) as session:
            session.execute("VACUUM")
            [(busy, _, _)] = session.query("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise Unavailable("SQLite: a long reader, such as a backup, still holds the old pages.")

    def in_use(self) -> bool:
        # With a write-ahead log, even an idle connection keeps a shared lock on the file.
        self.disconnect()
        try:
            with closing(self.connect()) as probe:
                probe.executescript("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; END")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return True
            raise _translated(error) from error
        return False
