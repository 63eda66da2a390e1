"""Opens the SQLite or the PostgreSQL database, whichever is configured."""

from pathlib import Path

from tracker.config import SQLITE_FILE
from tracker.store.database import Database


def connect(data: Path, database_url: str | None) -> Database:
    """Open the database, and make its tables if it has none."""
    if database_url:
        # psycopg takes a fifth of a second to import, which a moderator on SQLite needn't pay.
        from tracker.store.postgres import PostgresDatabase

        return PostgresDatabase(database_url)
    from tracker.store.sqlite import SQLiteDatabase

    return SQLiteDatabase(data / SQLITE_FILE)
