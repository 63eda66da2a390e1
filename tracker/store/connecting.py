"""Opens the SQLite or the PostgreSQL database, whichever is configured."""

from pathlib import Path

from tracker.config import SQLITE_FILE
from tracker.store.database import Database
from tracker.store.errors import StoreRefused


def connect(data: Path, database_url: str | None) -> Database:
    """Open the database, and make its tables if it has none."""
    if database_url:
        try:
            # psycopg takes a fifth of a second to import, which a moderator on SQLite needn't pay.
            from tracker.store.postgres import PostgresDatabase
        except ImportError as error:
            raise StoreRefused(
                "RECKON_DATABASE_URL is set, but this machine lacks libpq, the library that talks to PostgreSQL. "
                "Install PostgreSQL's client programs and put their folder on PATH, or unset it to use SQLite."
            ) from error

        return PostgresDatabase(database_url)
    from tracker.store.sqlite import SQLiteDatabase
    from tracker.store.sqlite_version import insist_on_version

    insist_on_version()
    return SQLiteDatabase(data / SQLITE_FILE)
