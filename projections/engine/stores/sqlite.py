"""Stores documents in an SQLite file of their own. Writing to it never delays a command, and it is safe to delete."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

from projections.engine.documents import Document, Found, Selection
from projections.engine.stores import sql
from tracker.store import Unavailable
from tracker.store.sqlite_connections import Datastore

FILE = "projections.sqlite3"
_DROP = "DELETE FROM reckon_documents WHERE campaign = ? AND instr(shelf, ?) = 1"
_CORRUPT = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class _File(Datastore):
    def connect(self) -> sqlite3.Connection:
        if not self._path.exists():
            raise Unavailable(f"{self._path} has been deleted.")  # SQLite would make an empty one, for all to read.
        connection = super().connect()
        # With a write-ahead log, NORMAL syncs no commit: a power cut may lose the last ones, but tears none.
        connection.executescript("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        return connection


class SQLiteDocuments:
    def __init__(self, data: Path, installation: str) -> None:
        self._path, self._installation = data / FILE, installation
        self._file: _File | None = None
        self._lock = Lock()

    def read(self, campaign: str, selection: Selection) -> Found:
        with self._opened() as file:
            return sql.read(file, campaign, selection)

    def advance(self, campaign: str, old: str | None, new: str, documents: Sequence[Document]) -> bool:
        with self._opened() as file, file.writer() as session:
            if not session.execute(*sql.moving(self._installation, campaign, old, new)):
                return False
            statement = f"INSERT INTO reckon_documents VALUES (?, ?, ?, ?) {sql.REPLACING}"
            session.connection.executemany(statement, [(campaign, *document) for document in documents])
            return True

    def drop(self, campaign: str, old: str, new: str, projections: Sequence[str]) -> bool:
        with self._opened() as file, file.writer() as session:
            if not session.execute(sql.MOVE, (new, campaign, old)):
                return False
            for name in projections:
                session.execute(_DROP, (campaign, f"{name}/"))
            return True

    def forget(self, campaign: str) -> None:
        with self._opened() as file, file.writer(atomic=False) as session:
            if session.execute(sql.FORGET, (campaign,)):
                session.query("PRAGMA wal_checkpoint(TRUNCATE)")  # A purged campaign's text must leave the disk.

    def close(self) -> None:
        if file := self._file:
            file.close()

    @contextmanager
    def _opened(self) -> Iterator[_File]:
        """After any trouble the file is opened afresh, as it may have been deleted or spoilt under us."""
        file = self._file
        try:
            if file is None:
                with self._lock:
                    if (file := self._file) is None:
                        self._prepare(file := _File(self._path))
                        self._file = file
            yield file
        except Unavailable as error:
            with self._lock:
                if file and self._file in (file, None):
                    self._file = None
                    file.close()
                    if getattr(error.__cause__, "sqlite_errorname", "").startswith(_CORRUPT):
                        self._delete()
            raise

    def _prepare(self, file: _File) -> None:
        try:
            if not self._path.exists():
                self._path.touch(mode=0o600)  # It holds secret bites.
        except OSError as error:
            raise Unavailable(f"Cannot make {self._path}: {error}") from error
        file.query("PRAGMA journal_mode = WAL")
        with file.writer() as session:
            for statement in sql.SCHEMA:
                session.execute(statement.format(kind="", bytes="BLOB", clustered="WITHOUT ROWID"))
            session.execute(sql.FORGET_BEFORE_RESTORE, (self._installation,))

    def _delete(self) -> None:
        for ending in ("-wal", "-shm", ""):
            with suppress(OSError):
                self._path.with_name(FILE + ending).unlink()
