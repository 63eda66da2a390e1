"""What the SQLite that came with this Python can be trusted with."""

import sqlite3

from tracker.store.errors import StoreRefused

LOWEST = (3, 31)
_WAL_RESET_FIXED = (3, 51, 3)
_FIXED_IN_OLDER_LINES = {(3, 44): 6, (3, 50): 7}


def insist_on_version() -> None:
    if sqlite3.sqlite_version_info < LOWEST:
        raise StoreRefused(
            f"This Python has SQLite {'.'.join(map(str, sqlite3.sqlite_version_info))}, and Dead Reckoning needs "
            f"{LOWEST[0]}.{LOWEST[1]} or later. Install a newer Python, or set RECKON_DATABASE_URL to use PostgreSQL."
        )


def has_wal_reset_bug() -> bool:
    """A checkpoint that starts just as another connection commits can lose data: sqlite.org/wal.html#walresetbug."""
    major, minor, patch = sqlite3.sqlite_version_info
    mended = patch >= _FIXED_IN_OLDER_LINES.get((major, minor), patch + 1)
    return (major, minor, patch) < _WAL_RESET_FIXED and not mended
