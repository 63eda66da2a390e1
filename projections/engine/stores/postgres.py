"""Stores documents in unlogged PostgreSQL tables. No write waits for the disk, and a crash empties them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from projections.engine.documents import Document, Found, Selection
from projections.engine.stores import sql
from tracker.store import Database, Unavailable
from tracker.store.postgres import SCHEMA_LOCK

# Each call is one statement, because the database's time limit is for each statement.
_TABLES = ";".join(statement.format(kind="UNLOGGED", bytes="BYTEA", clustered="") for statement in sql.SCHEMA)
_PREPARE = f"DO $$ BEGIN PERFORM pg_advisory_xact_lock({SCHEMA_LOCK}); {_TABLES}; END $$"
_ADVANCE = f"""
WITH moved AS ({{moving}} RETURNING campaign),
written AS (
    INSERT INTO reckon_documents SELECT campaign, document.*
    FROM moved, unnest(?::text[], ?::bigint[], ?::bytea[]) AS document {sql.REPLACING})
SELECT campaign FROM moved
"""
_DROP = f"""
WITH moved AS ({sql.MOVE} RETURNING campaign),
dropped AS (
    DELETE FROM reckon_documents WHERE campaign IN (TABLE moved) AND split_part(shelf, '/', 1) = ANY(?::text[]))
SELECT campaign FROM moved
"""


class PostgresDocuments:
    def __init__(self, database: Database, installation: str) -> None:
        self._database, self._installation = database, installation
        self._ready = False

    def read(self, campaign: str, selection: Selection) -> Found:
        with self._opened():
            return sql.read(self._database, campaign, selection)

    def advance(self, campaign: str, old: str | None, new: str, documents: Sequence[Document]) -> bool:
        moving, values = sql.moving(self._installation, campaign, old, new)
        columns = [[document[column] for document in documents] for column in range(len(Document._fields))]
        with self._opened():
            return self._database.execute(_ADVANCE.format(moving=moving), (*values, *columns)) == 1

    def drop(self, campaign: str, old: str, new: str, projections: Sequence[str]) -> bool:
        with self._opened():
            return self._database.execute(_DROP, (new, campaign, old, list(projections))) == 1

    def forget(self, campaign: str) -> None:
        with self._opened():
            self._database.execute(sql.FORGET, (campaign,))

    def close(self) -> None:
        """The connections are the event store's."""

    @contextmanager
    def _opened(self) -> Iterator[None]:
        try:
            if not self._ready:
                self._database.execute(_PREPARE)
                self._database.execute(sql.FORGET_BEFORE_RESTORE, (self._installation,))
                self._ready = True
            yield
        except Unavailable:
            self._ready = False  # Someone may have dropped the tables.
            raise
