"""A witness's storage: named pages of text in one SQLite file, which one process holds at a time."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

_SET_UP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS pages (owner TEXT, name TEXT, text TEXT NOT NULL, PRIMARY KEY (owner, name));
COMMIT;
"""
"""No write-ahead log: if that second file were lost, the key would outlive its newest memory."""


class StoreFault(Exception):
    """The file is in use, damaged, or cannot be written."""


class Store:
    def __init__(self, file: Path, *, wait: float = 0) -> None:
        self.file, self._lock = file, threading.Lock()
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():  # Closing any other handle on the file would release this process's lock.
            file.touch(mode=0o600)
        with self._guarded():
            self._db = sqlite3.connect(file, timeout=wait, check_same_thread=False)
            try:
                self._db.executescript(_SET_UP)
            except sqlite3.Error:
                self._db.close()
                raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def get(self, owner: str, name: str) -> str | None:
        with self._guarded():
            row = self._db.execute("SELECT text FROM pages WHERE owner = ? AND name = ?", (owner, name)).fetchone()
        return row[0] if row else None

    def all(self, owner: str) -> dict[str, str]:
        with self._guarded():
            return dict(self._db.execute("SELECT name, text FROM pages WHERE owner = ? ORDER BY name", (owner,)))

    def put(self, owner: str, pages: Mapping[str, str]) -> None:
        """All of them or none, and on the disk when it returns."""
        if pages:
            with self._guarded(), self._db:
                self._db.executemany(
                    "INSERT INTO pages VALUES (?, ?, ?) ON CONFLICT (owner, name) DO UPDATE SET text = excluded.text",
                    [(owner, *page) for page in pages.items()],
                )

    def clear(self, owner: str, *, taking_from: str | None = None) -> None:
        """In the same transaction, the pages of `taking_from` become this owner's."""
        with self._guarded(), self._db:
            self._db.execute("DELETE FROM pages WHERE owner = ?", (owner,))
            self._db.execute("UPDATE pages SET owner = ? WHERE owner = ?", (owner, taking_from))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as why:
            if getattr(why, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise StoreFault(f"{self.file} is in use by another process.") from None
            raise StoreFault(f"{self.file} cannot be used: {why}.") from None
