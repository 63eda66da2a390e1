"""The shared database: PostgreSQL, with no order across campaigns and so no table lock."""

import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache, cached_property, lru_cache
from typing import Any, TypeVar

import psycopg
from psycopg.abc import RV, Params, PQGen
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import TupleRow
from psycopg_pool import ConnectionPool

from tracker.store import formats
from tracker.store.database import OWNED, Database, check_format, create_tables
from tracker.store.errors import Conflict, StoreRefused, Unavailable
from tracker.store.log import span_keys
from tracker.store.postgres_text import adapters_for
from tracker.store.records import Batch, Row

T = TypeVar("T")

PATIENCE = 5.0
"""Seconds that a request waits for an answer."""
CONNECTION_PATIENCE = 1.5
"""Seconds that it waits for a connection."""
CONNECTIONS = 16
SCHEMA_LOCK = int.from_bytes(b"reckon")

# One statement, so one round trip. Everything hangs on `head`, which is empty if the campaign has moved on.
_APPEND = """
WITH head AS ({head} RETURNING id),
events AS (
    INSERT INTO reckon_events SELECT id, %(first)b::bigint + place - 1, kind, line
    FROM head, unnest(%(kinds)b::text[], %(lines)b::bytea[]) WITH ORDINALITY AS batch (kind, line, place)),
span AS (
    INSERT INTO reckon_spans SELECT id, key, %(first)b, %(last)b FROM head, unnest(%(span_keys)b::bigint[]) AS key),
nodes AS (
    INSERT INTO reckon_nodes SELECT id, node.*
    FROM head, unnest(%(heights)b::integer[], %(positions)b::bigint[], %(hashes)b::bytea[]) AS node)
{more}
SELECT id FROM head
"""
_FOUND = "INSERT INTO reckon_campaigns VALUES (%(id)b, %(name)b, %(last)b::bigint, %(due)b::bigint, 0)"
_MOVE = """UPDATE reckon_campaigns SET name = %(name)b, size = %(last)b::bigint, due = %(due)b::bigint
    WHERE id = %(id)b AND size = %(first)b::bigint - 1"""
_KEY = """, key AS (
    INSERT INTO reckon_keys SELECT %(scope)b, %(caller)b, %(key)b, %(digest)b, id, %(first)b, %(last)b FROM head)"""
_FORMAT = f", format AS ({formats.RAISE} AND EXISTS (SELECT FROM head))"
# Release 1.0.0 sends its snapshots as this type.
_EVENT_TYPE = (
    "CREATE TYPE stored_event_text AS (originator_id text, originator_version bigint, topic text, state bytea)"
)


class Dropped(Unavailable):
    """The server has closed this connection, as it does when it restarts."""


class Connection(psycopg.Connection[TupleRow]):
    """Gives up on a server that has frozen, which neither a statement timeout nor TCP would notice."""

    patient = False

    @cached_property
    def _kept_cursors(self) -> dict[str, psycopg.Cursor[TupleRow]]:
        return {}

    def run_often(self, sql: str, values: Params) -> psycopg.Cursor[TupleRow]:
        """A cursor that repeats a statement keeps its adapters. It keeps the last answer too, which must be small."""
        if sql not in self._kept_cursors:
            self._kept_cursors[sql] = self.cursor(binary=True)
        return self._kept_cursors[sql].execute(sql, values, prepare=True)

    def wait(self, gen: PQGen[RV], *args: Any, **kwargs: Any) -> RV:
        return super().wait(gen if self.patient else self._in_time(gen), *args, **kwargs)

    def _in_time(self, steps: PQGen[RV]) -> PQGen[RV]:
        deadline = time.monotonic() + PATIENCE
        try:
            awaited = next(steps)
            while True:
                ready = yield awaited
                if not ready and time.monotonic() > deadline:
                    self.pgconn.finish()
                    raise Unavailable("PostgreSQL did not answer in time.")
                awaited = steps.send(ready)
        except StopIteration as done:
            result: RV = done.value
            return result


class Session:
    def __init__(self, connection: Connection) -> None:
        self._cursor = connection.cursor(binary=True)

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return self._cursor.execute(_placeholders(sql), values).fetchall()

    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        return self._cursor.execute(_placeholders(sql), values).rowcount

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        with self._cursor.copy(f"COPY {table} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


@cache
def _appending(is_first: bool, has_key: bool, raises_format: bool) -> str:
    more = (_KEY if has_key else "") + (_FORMAT if raises_format else "")
    return _APPEND.format(head=_FOUND if is_first else _MOVE, more=more)


@lru_cache(maxsize=256)
def _placeholders(sql: str) -> str:
    """An array goes in binary, since psycopg would quote each of its items in Python."""
    return re.sub(r"\?(?=::\w+\[\])", "%b", sql.replace("%", "%%")).replace("?", "%s")


def _settings(url: str) -> dict[str, Any]:
    try:
        given = conninfo_to_dict(url)
    except psycopg.Error:
        # psycopg's own message may quote the password.
        raise StoreRefused("RECKON_DATABASE_URL is malformed, or has an option that PostgreSQL doesn't know.") from None
    defaults = {"connect_timeout": 3, "application_name": f"reckon-{secrets.token_hex(4)}", "keepalives_idle": 30}
    return {**defaults, **given, "client_encoding": "utf8", "autocommit": True}


def _configure(connection: psycopg.Connection[Any]) -> None:
    # A statement ends on the server before its client gives up, and a reply always means that it is on disk.
    connection.execute(f"SET statement_timeout = {int(PATIENCE * 800)}")
    # Writers check a size and lock a row. At a stricter level, the loser of a race would fail and not try again.
    connection.execute("SET default_transaction_isolation = 'read committed'")
    connection.execute(
        "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
    )


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        settings = _settings(url)
        try:
            # The pool only ever says "timed out"; a first connection by hand says what is wrong.
            with closing(Connection.connect(**settings)) as first:
                settings["context"] = adapters_for(first)
        except psycopg.Error as error:
            raise Unavailable(f"Cannot reach PostgreSQL: {error}") from error
        self._pool = ConnectionPool(
            connection_class=Connection,
            kwargs=settings,
            configure=_configure,
            min_size=1,
            max_size=CONNECTIONS,
            timeout=CONNECTION_PATIENCE,
            reconnect_timeout=1,  # Rather than back off for minutes, let the next request try again.
            open=True,
        )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            connection = self._pool.getconn()
        except psycopg.Error as error:
            raise Unavailable(f"PostgreSQL: {error}") from error
        try:
            yield connection
        except psycopg.errors.UniqueViolation as error:
            raise Conflict(error.diag.message_primary) from error
        except psycopg.Error as error:
            if connection.broken:
                self._pool.drain()  # Its idle fellows will have gone the same way.
                raise Dropped(f"PostgreSQL: {error}") from error
            raise Unavailable(f"PostgreSQL: {error.diag.message_primary or error}") from error
        finally:
            connection.patient = False
            self._pool.putconn(connection)

    def append(self, campaign: str, rows: Sequence[Row], batch: Batch) -> None:
        first = rows[0][0]
        values = {
            "id": campaign,
            "name": batch.name,
            "due": batch.due,
            "span_keys": [] if batch.fight is None else list(span_keys(batch.fight)),
            "first": first,
            "last": rows[-1][0],
            "kinds": [kind for _, kind, _ in rows],
            "lines": [line for _, _, line in rows],
            "heights": [node.height for node in batch.nodes],
            "positions": [node.index for node in batch.nodes],
            "hashes": [node.hash for node in batch.nodes],
            **(batch.key._asdict() if batch.key else {}),
        }
        statement = _appending(first == 1, batch.key is not None, formats.need_raising(rows))
        with self._connection() as connection:
            written = connection.run_often(statement, values).rowcount
        if not written:
            raise Conflict(f"Campaign {campaign} no longer has {first - 1} events.")

    def _prepare(self) -> None:
        with self.transaction() as session:
            session.query("SELECT pg_advisory_xact_lock(?)", (SCHEMA_LOCK,))
            if session.query(
                "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'reckon_meta'"
            ):
                check_format(session)
            else:
                session.execute(_EVENT_TYPE)
                create_tables(session, bytes_type="BYTEA")

    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        return self._read(lambda connection: Session(connection).query(sql, values))

    def row(self, sql: str, values: Sequence[object]) -> Any:
        return self._read(lambda connection: connection.run_often(_placeholders(sql), values).fetchone())

    def _read(self, read: Callable[[Connection], T]) -> T:
        try:
            with self._connection() as connection:
                return read(connection)
        except Dropped:
            with self._connection() as connection:
                return read(connection)

    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        with self._connection() as connection:
            return Session(connection).execute(sql, values)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        with self._connection() as connection, connection.transaction():
            connection.patient = True
            connection.execute("SET LOCAL statement_timeout = 0")
            yield Session(connection)

    @contextmanager
    def moment(self) -> Iterator[Session]:
        with self.transaction() as session:
            session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield session

    def scrub(self) -> None:
        # VACUUM FULL would also rewrite the files, but stops every campaign while it runs.
        with self._connection() as connection:
            connection.patient = True
            connection.execute("SET statement_timeout = 0")
            try:
                connection.execute(f"VACUUM {', '.join(OWNED)}")
            finally:
                _configure(connection)

    def in_use(self) -> bool:
        others = self.query(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND application_name LIKE 'reckon-%' AND application_name <> current_setting('application_name')"
        )
        return bool(others)

    def close(self) -> None:
        self._pool.close()
