"""Documents in a file of their own, so that writing them never holds up a command, and deleting it loses nothing."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

from projections.documents import Document, Found, Selection
from projections.stores import sql
from tracker.store import Unavailable
from tracker.store.sqlite import Datastore

FILE = "projections.sqlite3"
_SPOILT = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class _File(Datastore):
    def connect(self) -> sqlite3.Connection:
        connection = super().connect()
        # With a write-ahead log, NORMAL syncs no commit: a power cut may lose the last ones, but tears none.
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        return connection


class SQLiteDocuments:
    def __init__(self, data: Path, installation: str) -> None:
        self._path, self._installation = data / FILE, installation
        self._file = _File(self._path)
        self._ready = False
        self._preparing = Lock()

    def read(self, campaign: str, selection: Selection) -> Found:
        with self._opened():
            return sql.read(self._file, campaign, selection)

    def advance(self, campaign: str, old: str | None, new: str, documents: Sequence[Document]) -> bool:
        with self._opened(), self._file.writer() as session:
            if not session.execute(*sql.moving(self._installation, campaign, old, new)):
                return False
            statement = f"INSERT INTO reckon_documents VALUES (?, ?, ?, ?) {sql.REPLACING}"
            session.connection.executemany(statement, [(campaign, *document) for document in documents])
            return True

    def forget(self, campaign: str) -> None:
        with self._opened(), self._file.writer(atomic=False) as session:
            if session.execute(sql.FORGET, (campaign,)):
                session.query("PRAGMA wal_checkpoint(TRUNCATE)")  # A purged campaign's text must leave the disk.

    def close(self) -> None:
        self._file.close()

    @contextmanager
    def _opened(self) -> Iterator[None]:
        try:
            if not self._ready:
                self._prepare()
            yield
        except Unavailable as error:
            self._ready = False
            if getattr(error.__cause__, "sqlite_errorname", "").startswith(_SPOILT):
                self._discard()
            raise

    def _prepare(self) -> None:
        with self._preparing:
            try:
                if not self._path.exists():
                    self._path.touch(mode=0o600)  # It holds secret bites.
            except OSError as error:
                raise Unavailable(f"Cannot make {self._path}: {error}") from error
            self._file.query("PRAGMA journal_mode = WAL")
            with self._file.writer() as session:
                for statement in sql.SCHEMA:
                    session.execute(statement.format(kind="", bytes="BLOB", clustered="WITHOUT ROWID"))
                session.execute(sql.FORGET_BEFORE_RESTORE, (self._installation,))
            self._ready = True

    def _discard(self) -> None:
        with self._preparing:
            spoilt, self._file = self._file, _File(self._path)
            spoilt.close()
            for ending in ("-wal", "-shm", ""):
                with suppress(OSError):
                    self._path.with_name(FILE + ending).unlink()
