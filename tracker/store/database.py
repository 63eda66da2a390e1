"""What the store needs of a database, and the tables that it keeps.

SQL is written once for SQLite and PostgreSQL, with `?` for parameters.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from tracker.store.errors import StoreRefused
from tracker.store.formats import FORMATS
from tracker.store.records import Batch, Row

EVENTS = "reckon_events"
SNAPSHOTS = "reckon_snapshots"

SCHEMA = (
    # The two tables of events have the columns that eventsourcing's own recorders give them.
    *(
        f"""CREATE TABLE {table} (
            originator_id TEXT, originator_version BIGINT, topic TEXT, state {{bytes}},
            PRIMARY KEY (originator_id, originator_version)
        ) {{clustered}}"""
        for table in (EVENTS, SNAPSHOTS)
    ),
    "CREATE TABLE reckon_meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) {clustered}",
    """CREATE TABLE reckon_campaigns (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, size BIGINT NOT NULL, due BIGINT, offline INTEGER NOT NULL DEFAULT 0
    ) {clustered}""",
    "CREATE INDEX reckon_campaigns_due ON reckon_campaigns (due) WHERE due IS NOT NULL",
    """CREATE TABLE reckon_keys (
        scope TEXT, caller TEXT, key TEXT, digest TEXT NOT NULL,
        campaign TEXT NOT NULL, first BIGINT NOT NULL, last BIGINT NOT NULL, PRIMARY KEY (scope, caller, key)
    ) {clustered}""",
    """CREATE TABLE reckon_notes (
        name TEXT, campaign TEXT, value TEXT NOT NULL, PRIMARY KEY (name, campaign)
    ) {clustered}""",
    """CREATE TABLE reckon_spans (
        campaign TEXT, fight BIGINT, first BIGINT NOT NULL, last BIGINT, PRIMARY KEY (campaign, fight, last)
    ) {clustered}""",
    """CREATE TABLE reckon_nodes (
        campaign TEXT, height INTEGER, position BIGINT, hash {bytes} NOT NULL, PRIMARY KEY (campaign, height, position)
    ) {clustered}""",
)

# Every table that holds something of a campaign's, and the column that says whose it is.
OWNED = {
    "reckon_campaigns": "id",
    EVENTS: "originator_id",
    SNAPSHOTS: "originator_id",
    "reckon_keys": "campaign",
    "reckon_notes": "campaign",
    "reckon_spans": "campaign",
    "reckon_nodes": "campaign",
}


class Reader(Protocol):
    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Every row of the answer, as tuples."""


class Transaction(Reader, Protocol):
    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        """Run one statement, and count the rows that it changed."""

    def insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        """Add many whole rows."""


class Database(ABC):
    """Every method raises `Conflict` for a key that is taken, and `Unavailable` for any other trouble."""

    @abstractmethod
    def append(self, campaign: str, rows: Sequence[Row], batch: Batch) -> None:
        """Writes a command's events, their batch and the format that they need, all or nothing."""

    @abstractmethod
    def query(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Every row of the answer, as tuples. It never waits for a writer."""

    def row(self, sql: str, values: Sequence[object]) -> Any:
        """The one row of the answer, or None. For the few small queries that every request makes."""
        return next(iter(self.query(sql, values)), None)

    @abstractmethod
    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        """Run one statement durably, and count the rows that it changed."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[Transaction]:
        """All or nothing, for as long as it takes."""

    @abstractmethod
    def moment(self) -> AbstractContextManager[Reader]:
        """The whole database as it is now, however long the reading takes and whatever is written meanwhile."""

    def insist_on_storage(self) -> None:  # noqa: B027
        """Raises `Lost`. A database server needs no such check, since it refuses by itself."""

    @abstractmethod
    def scrub(self) -> None:
        """Clear away what is left of deleted rows."""

    @abstractmethod
    def in_use(self) -> bool:
        """Whether anyone else, such as a running server, has this database open."""

    @abstractmethod
    def close(self) -> None: ...


def meta(reader: Reader, name: str) -> str | None:
    found = reader.query("SELECT value FROM reckon_meta WHERE name = ?", (name,))
    return found[0][0] if found else None


def check_format(reader: Reader) -> None:
    found = meta(reader, "format")
    if found not in FORMATS:
        raise StoreRefused(
            f"This database is in storage format {found}, and this release reads up to format {FORMATS[-1]}. "
            "It was left untouched; open it with the newer release that wrote it."
        )


def create_tables(transaction: Transaction, *, bytes_type: str, clustered: str = "") -> None:
    for statement in SCHEMA:
        transaction.execute(statement.format(bytes=bytes_type, clustered=clustered))
    transaction.insert("reckon_meta", [("format", FORMATS[0])])
