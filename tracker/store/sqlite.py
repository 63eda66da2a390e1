"""The embedded database: the event store's tables in a SQLite file."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path

from tracker.owner_only import make_private_file, make_private_folder
from tracker.store import sqlite_append
from tracker.store.database import Database, check_format, create_tables
from tracker.store.errors import Lost, StoreRefused, Unavailable
from tracker.store.records import Batch, Row
from tracker.store.sqlite_connections import PATIENCE, ROWS_A_STATEMENT, Datastore, Session, translated


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


class SQLiteDatabase(Datastore, Database):
    def __init__(self, path: Path) -> None:
        super().__init__(path, sqlite_append.SCRIPT)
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

    def writer(self, *, atomic: bool = True) -> AbstractContextManager[Session]:
        self.insist_on_storage()
        return super().writer(atomic=atomic)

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
        made = sqlite_append.view_rows(campaign, rows, batch)
        with self.writer(atomic=len(made) > ROWS_A_STATEMENT) as session:  # One statement is atomic by itself.
            session.insert(sqlite_append.VIEW, made)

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
            raise translated(error) from error
        return False
