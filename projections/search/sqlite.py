"""Keeps each shelf in an FTS5 file of its own. Writing to it never delays a command, and it is safe to delete."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from projections.search.index import Entry, Query, Shelf
from tracker.store import Unavailable

FOLDER = "search"
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS position (position TEXT NOT NULL)",
    "CREATE VIRTUAL TABLE IF NOT EXISTS entries"
    " USING fts5(terms, content = '', detail = none, columnsize = 0, tokenize = ascii)",
)


class SQLiteIndex:
    def __init__(self, data: Path, installation: str) -> None:
        self._folder = data / FOLDER / installation

    def position(self, shelf: Shelf) -> str | None:
        if not self._path(shelf).exists():
            return None
        with self._opened(shelf) as file:
            return _position(file)

    def advance(self, shelf: Shelf, old: str | None, new: str, entries: Sequence[Entry]) -> bool:
        with self._opened(shelf, create=True) as file:
            file.execute("BEGIN IMMEDIATE")
            for statement in _SCHEMA:
                file.execute(statement)
            if _position(file) != old:
                return False
            file.execute("REPLACE INTO position (rowid, position) VALUES (1, ?)", (new,))
            rows = ((key, " ".join(terms)) for key, terms in entries)
            file.executemany("INSERT INTO entries (rowid, terms) VALUES (?, ?)", rows)
            file.commit()
            return True

    def find(self, shelf: Shelf, position: str, query: Query) -> list[int] | None:
        match = " OR ".join("(" + " AND ".join(f'"{term}"' for term in terms) + ")" for terms in query.choices)
        with self._opened(shelf) as file:
            file.execute("BEGIN")
            if _position(file) != position:
                return None
            found = file.execute(
                "SELECT rowid FROM entries WHERE entries MATCH ? AND rowid >= ? AND rowid <= ?"
                f" ORDER BY rowid {'DESC' if query.backwards else 'ASC'} LIMIT ?",
                (match, query.low, query.high, query.limit),
            )
            return [key for (key,) in found]

    def forget(self, campaign: str) -> None:
        try:
            self._forget_before_restore()
            for path in self._folder.glob(f"{campaign.encode().hex()}.*"):
                path.unlink(missing_ok=True)
        except OSError as error:
            raise Unavailable(f"The search index: {error}") from error

    def _forget_before_restore(self) -> None:
        for other in self._folder.parent.glob("*"):
            if other != self._folder:
                shutil.rmtree(other, ignore_errors=True)

    def _path(self, shelf: Shelf) -> Path:
        # In hex, since some file systems ignore case.
        return self._folder / f"{shelf.campaign.encode().hex()}.{shelf.language}.sqlite3"

    @contextmanager
    def _opened(self, shelf: Shelf, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        path = self._path(shelf)
        try:
            if create and not path.exists():
                self._forget_before_restore()
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.touch(mode=0o600)  # It holds secrets.
            with closing(
                sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, isolation_level=None)
            ) as file:
                yield file
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                self.forget(shelf.campaign)
            raise Unavailable(f"The search index: {error}") from error


def _position(file: sqlite3.Connection) -> str | None:
    if not file.execute("SELECT 1 FROM sqlite_master WHERE name = 'position'").fetchall():
        return None
    return next((str(one) for (one,) in file.execute("SELECT position FROM position").fetchall()), None)
