"""Keeps the shelves in unlogged PostgreSQL tables, as tsvectors under a GIN index. A crash empties them.

GIN gives its matches in no order, and all at once. So each entry also has a term for each stretch of the log that it
lies in, and a search asks the nearest stretches first: a common word is found without reading all of its matches.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from projections.search.index import Entry, Query, Shelf
from tracker.store import Database, Unavailable
from tracker.store.postgres import SCHEMA_LOCK

_STRETCHES = (11, 15, 19)
"""Their lengths in keys, as powers of two."""
_PREPARE = f"""DO $$ BEGIN
PERFORM pg_advisory_xact_lock({SCHEMA_LOCK});
IF to_regclass('reckon_search_shelves') IS NULL OR to_regclass('reckon_search_terms') IS NULL THEN
    DROP TABLE IF EXISTS reckon_search_entries, reckon_search_shelves;
    CREATE UNLOGGED TABLE reckon_search_shelves (
        id BIGSERIAL PRIMARY KEY, campaign TEXT NOT NULL, language TEXT NOT NULL, installation TEXT NOT NULL,
        position TEXT NOT NULL, UNIQUE (campaign, language));
    CREATE UNLOGGED TABLE reckon_search_entries (
        shelf BIGINT NOT NULL REFERENCES reckon_search_shelves ON DELETE CASCADE, key BIGINT NOT NULL,
        terms TSVECTOR NOT NULL);
    CREATE INDEX ON reckon_search_entries (shelf);
    CREATE INDEX reckon_search_terms ON reckon_search_entries USING gin (terms) WITH (fastupdate = on);
END IF;
END $$"""
_SHELF = "campaign = ? AND language = ?"
# One statement, so the keys and the shelf's being there are of one moment.
_FIND = """SELECT ARRAY(
    SELECT key FROM reckon_search_entries WHERE terms @@ ?::text::tsquery AND key BETWEEN ? AND ?
    ORDER BY key {order} LIMIT ?
) FROM reckon_search_shelves WHERE id = ?"""


class PostgresIndex:
    def __init__(self, database: Database, installation: str) -> None:
        self._database, self._installation = database, installation
        self._ready = False

    def position(self, shelf: Shelf) -> str | None:
        with self._opened():
            found = self._database.query(f"SELECT position FROM reckon_search_shelves WHERE {_SHELF}", shelf)
        return found[0][0] if found else None

    def advance(self, shelf: Shelf, old: str | None, new: str, entries: Sequence[Entry]) -> bool:
        with self._opened(), self._database.transaction() as transaction:
            if old is None:
                moved = transaction.query(
                    "INSERT INTO reckon_search_shelves VALUES (DEFAULT, ?, ?, ?, ?)"
                    " ON CONFLICT DO NOTHING RETURNING id",
                    (*shelf, self._installation, new),
                )
            else:
                moved = transaction.query(
                    f"UPDATE reckon_search_shelves SET position = ? WHERE {_SHELF} AND position = ? RETURNING id",
                    (new, *shelf, old),
                )
            for (number,) in moved:
                transaction.insert(
                    "reckon_search_entries", ((number, one.key, _vector(number, one)) for one in entries)
                )
                # GIN files a list of entries five times as fast as it files them singly. But each search would read
                # through what is left on that list.
                transaction.query("SELECT gin_clean_pending_list('reckon_search_terms')")
            return bool(moved)

    def find(self, shelf: Shelf, position: str, query: Query) -> list[int] | None:
        statement = _FIND.format(order="DESC" if query.backwards else "ASC")
        with self._opened():
            at = f"SELECT id FROM reckon_search_shelves WHERE {_SHELF} AND position = ?"
            for (number,) in self._database.query(at, (*shelf, position)):
                for asked, is_all in _widening(number, query):
                    found = self._database.query(statement, (asked, query.low, query.high, query.limit, number))
                    if found and (is_all or len(found[0][0]) == query.limit):
                        return list(found[0][0])
        return None

    def forget(self, campaign: str) -> None:
        if self._database.query("SELECT to_regclass('reckon_search_shelves') IS NULL")[0][0]:
            return
        if self._delete("campaign = ? OR installation <> ?", campaign, self._installation):
            with suppress(Unavailable):  # If it takes too long, autovacuum clears the rows away.
                self._database.execute("VACUUM reckon_search_entries")

    def _delete(self, where: str, *values: str) -> int:
        with self._database.transaction() as transaction:  # It has no time limit.
            return transaction.execute(f"DELETE FROM reckon_search_shelves WHERE {where}", values)

    @contextmanager
    def _opened(self) -> Iterator[None]:
        try:
            if not self._ready:
                self._database.execute(_PREPARE)
                self._delete("installation <> ?", self._installation)
                self._ready = True
            yield
        except Unavailable:
            self._ready = False  # Someone may have dropped the tables.
            raise


def _vector(shelf: int, entry: Entry) -> str:
    """Terms begin with their shelf's number, so that no campaign's search reads another's matches."""
    stretches = (f"s{power}s{entry.key >> power}" for power in _STRETCHES)
    return " ".join(f"'{shelf}{term}'" for term in (*entry.terms, *stretches))


def _widening(shelf: int, query: Query) -> Iterator[tuple[str, bool]]:
    """Queries over more and more of the log, each with whether it covers all that was asked for."""
    words = " | ".join(" & ".join(f"'{shelf}{term}'" for term in terms) for terms in query.choices)
    start, end, step = (query.high, query.low, -1) if query.backwards else (query.low, query.high, 1)
    for power in _STRETCHES:
        near = (start >> power, (start >> power) + step)
        yield f"({words}) & ('{shelf}s{power}s{near[0]}' | '{shelf}s{power}s{near[1]}')", end >> power in near
    yield words, True
