"""The store: reads and writes the events, snapshots and notes of every campaign."""

import hashlib
import os
import secrets
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from tracker.config import MARKER_FILE, loss_of_database
from tracker.fairness.merkle import Frontier
from tracker.store import digests, formats, log, snapshots, tree
from tracker.store.connecting import connect
from tracker.store.database import OWNED, Database, meta
from tracker.store.errors import StoreRefused, Unavailable
from tracker.store.indexes import Indexes
from tracker.store.records import Batch, Head, Key, Listing, Remembered, Row

NOTE_TRIES = 50
_HEAD = "SELECT size, offline FROM reckon_campaigns WHERE id = ?"
_HEAD_AND_KEY = """SELECT size, offline,
    NOT EXISTS (SELECT 1 FROM reckon_keys WHERE scope = id AND caller = ? AND key = ?)
    FROM reckon_campaigns WHERE id = ?"""


class Store:
    """Any method may raise `Unavailable`."""

    def __init__(self, database: Database, installation: str, *, shared: bool) -> None:
        self.database = database
        self.installation = installation
        """Names this body of campaigns among others, as in a shared Redis. A restore gives it a new name."""
        self.postgres = database if shared else None
        """Where projections may keep tables of their own. None on SQLite."""

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def ping(self) -> None:
        self.database.insist_on_storage()
        meta(self.database, "format")

    def close(self) -> None:
        self.database.close()

    # The log

    def append(self, campaign: str, rows: Sequence[Row], batch: Batch) -> None:
        """Writes a command's events and all that goes with them, or nothing.

        It raises `Conflict` unless they follow straight on from the campaign's last.
        """
        hashed = digests.as_nodes(rows[0][0] - 1, digests.of_lines(line for _, _, line in rows))
        self.database.append(campaign, rows, batch._replace(nodes=[*batch.nodes, *hashed]))

    def head(self, campaign: str, caller_and_key: tuple[str, str] | None = None) -> Head | None:
        """Asking about a command's idempotency key here spares the command a second trip to the database."""
        if not (campaign.isascii() and campaign.isprintable()):
            return None  # No id is like that, and PostgreSQL refuses even to look for a NUL.
        found = self.database.row(_HEAD_AND_KEY if caller_and_key else _HEAD, (*(caller_and_key or ()), campaign))
        return Head(found[0], *map(bool, found[1:])) if found else None

    def rows(self, campaign: str, after: int = 0, through: int | None = None) -> Iterator[Row]:
        return chain.from_iterable(log.pages(self.database, campaign, after, through))

    def fight_rows(self, campaign: str, fight: int, after: int = 0, through: int | None = None) -> Iterator[Row]:
        for start, end in log.spans(self.database, campaign, fight, after, through):
            for page in log.pages(self.database, campaign, start, end):
                yield from (row for row in page if log.fight_in(row[2]) == fight)

    def last_upgrade(self, campaign: str) -> Iterator[Row]:
        return self.last_of(campaign, formats.UPGRADED)

    def last_of(self, campaign: str, kind: str) -> Iterator[Row]:
        """That event, if there is one. The search goes through the whole log."""
        [(n,)] = self.database.query(
            "SELECT max(originator_version) FROM reckon_events WHERE originator_id = ? AND topic = ?",
            (campaign, kind),
        )
        return self.rows(campaign, n - 1, n) if n else iter(())

    def verify(self, campaign: str, after: int = 0, through: int | None = None) -> None:
        """Raises `Damaged` as `rows` would, for a reply that cannot turn into an error once it has begun."""
        for _ in log.pages(self.database, campaign, after, through):
            pass

    def insist_on_size(self, campaign: str) -> None:
        log.insist_on_size(self.database, campaign)

    def has_digest(self, campaign: str, n: int) -> bool:
        """False for an event that release 1.0.0 wrote, until its campaign is reindexed."""
        return bool(digests.stored(self.database, campaign, n - 1, n)[0])

    def recall(self, scope: str, caller: str, key: str) -> Remembered | None:
        found = self.database.query(
            "SELECT digest, campaign, first, last FROM reckon_keys WHERE scope = ? AND caller = ? AND key = ?",
            (scope, caller, key),
        )
        return Remembered(*found[0]) if found else None

    def keep_reply(self, key: Key, reply: str) -> None:
        """Uses up a key for a write that made no event in the campaign `key.scope`. `Conflict` if it is taken."""
        of_campaign = "FROM reckon_campaigns WHERE id = ?"
        with self.database.transaction() as transaction:
            transaction.execute(f"INSERT INTO reckon_keys SELECT ?, ?, ?, ?, id, 0, 0 {of_campaign}", (*key, key.scope))
            transaction.execute(
                f"INSERT INTO reckon_notes SELECT ?, id, ? {of_campaign}", (_reply_note(key), reply, key.scope)
            )

    def kept_reply(self, key: Key) -> str | None:
        return self.note(key.scope, _reply_note(key))

    # What can be made again from it

    def frontier(self, campaign: str, size: int) -> Frontier:
        return tree.frontier(self.database, campaign, size)

    def subtree(self, campaign: str, lo: int, hi: int) -> bytes:
        """The RFC 6962 hash of the leaves [lo, hi), counted from 0."""
        return tree.subtree(self.database, campaign, lo, hi)

    def put_snapshot(self, campaign: str, n: int, state: bytes) -> None:
        packed = zlib.compress(state)
        self.database.execute(
            "INSERT INTO reckon_snapshots VALUES (?, ?, ?, ?) ON CONFLICT (originator_id, originator_version)"
            " DO UPDATE SET topic = excluded.topic, state = excluded.state",
            (campaign, n, snapshots.topic_of(campaign, n, packed), packed),
        )

    def snapshot(self, campaign: str, at: int | None = None) -> tuple[int, bytes] | None:
        """The latest sound snapshot at or before event `at`, with the number of the event that it follows.

        One that is spoilt, or has no hash to show that it isn't, costs only time.
        """
        n = log.LAST if at is None else min(at, log.LAST)
        while found := self.database.query(
            "SELECT originator_version, topic, state FROM reckon_snapshots WHERE originator_id = ?"
            " AND originator_version <= ? AND topic <> 'snapshot' ORDER BY originator_version DESC LIMIT 1",
            (campaign, n),
        ):
            n, topic, packed = found[0]
            if snapshots.is_sound(campaign, n, topic, packed):
                return n, zlib.decompress(packed)
            n -= 1
        return None

    def drop_snapshots(self, campaign: str) -> None:
        with self.database.transaction() as transaction:
            transaction.execute("DELETE FROM reckon_snapshots WHERE originator_id = ?", (campaign,))

    def reindex(self, campaign: str) -> None:
        """Make the indexes again, unless the events are `Damaged`. Play may go on meanwhile."""
        self.insist_on_size(campaign)
        indexes = Indexes.of(self.database, campaign)
        with self.database.transaction() as transaction:
            # This holds the campaign's commands back, and finds out whether it has been purged.
            if transaction.execute("UPDATE reckon_campaigns SET size = size WHERE id = ? AND size > 0", (campaign,)):
                indexes.catch_up(transaction)
                indexes.write(transaction)

    # The host's view

    def due(self, now: int) -> list[str]:
        """The campaigns in which a timeout or a beacon needs attention, longest waiting first."""
        found = self.database.query(
            "SELECT id FROM reckon_campaigns WHERE due <= ? AND offline = 0 ORDER BY due", (now,)
        )
        return [campaign for (campaign,) in found]

    def campaigns(self, after: str | None = None, limit: int = 100) -> list[Listing]:
        found = self.database.query(
            "SELECT id, name, size, offline FROM reckon_campaigns WHERE id > ? ORDER BY id LIMIT ?",
            (after or "", limit),
        )
        return [Listing(campaign, name, size, bool(offline)) for campaign, name, size, offline in found]

    def listing(self, campaign: str) -> Listing | None:
        head = self.head(campaign)
        found = head and self.database.query("SELECT name FROM reckon_campaigns WHERE id = ?", (campaign,))
        return Listing(campaign, found[0][0], head.size, head.offline) if head and found else None

    def every_campaign(self) -> Iterator[Listing]:
        page = self.campaigns()
        while page:
            yield from page
            page = self.campaigns(page[-1].id)

    def set_offline(self, campaign: str, offline: bool) -> None:
        self.database.execute("UPDATE reckon_campaigns SET offline = ? WHERE id = ?", (int(offline), campaign))

    def purge(self, campaign: str) -> None:
        """Its emptied row goes last, so that a purge that fails half way is still listed, and can be repeated."""
        with self.database.transaction() as transaction:
            transaction.execute(
                "UPDATE reckon_campaigns SET name = '', size = 0, due = NULL, offline = 1 WHERE id = ?", (campaign,)
            )
            for table, owner in OWNED.items():
                if table != "reckon_campaigns":
                    transaction.execute(f"DELETE FROM {table} WHERE {owner} = ?", (campaign,))
        self.database.scrub()
        self.database.execute("DELETE FROM reckon_campaigns WHERE id = ?", (campaign,))

    # Private notes, which are no part of any log

    def note(self, campaign: str, name: str) -> str | None:
        found = self.database.query("SELECT value FROM reckon_notes WHERE name = ? AND campaign = ?", (name, campaign))
        return found[0][0] if found else None

    def swap_note(self, campaign: str, name: str, old: str | None, new: str | None) -> bool:
        """Change a note only if it still reads `old`. None stands for no note."""
        if new is None and old is None:
            return self.note(campaign, name) is None
        where = "WHERE name = ? AND campaign = ? AND value = ?"
        if old is None:
            changed = self.database.execute(
                "INSERT INTO reckon_notes SELECT ?, id, ? FROM reckon_campaigns WHERE id = ? ON CONFLICT DO NOTHING",
                (name, new, campaign),
            )
        elif new is None:
            changed = self.database.execute(f"DELETE FROM reckon_notes {where}", (name, campaign, old))
        else:
            changed = self.database.execute(f"UPDATE reckon_notes SET value = ? {where}", (new, name, campaign, old))
        return changed == 1

    def change_note(self, campaign: str, name: str, how: Callable[[str | None], str | None]) -> str | None:
        """Gives the new note. If another writer gets there first, `how` is called again with what they wrote."""
        for _ in range(NOTE_TRIES):
            old = self.note(campaign, name)
            if (new := how(old)) == old or self.swap_note(campaign, name, old, new):
                return new
        raise Unavailable("The campaign is too busy. Nothing was changed; try again.")

    def notes_and_sizes(self, name: str) -> list[tuple[str, str, int]]:
        """Each campaign that is online and has a note of this name, with the note and the campaign's size."""
        return self.database.query(
            "SELECT id, value, size FROM reckon_notes JOIN reckon_campaigns ON id = campaign"
            " WHERE reckon_notes.name = ? AND offline = 0 ORDER BY id",
            (name,),
        )

    def noted(self, name: str) -> list[str]:
        """The campaigns that have a note of this name."""
        found = self.database.query("SELECT campaign FROM reckon_notes WHERE name = ? ORDER BY campaign", (name,))
        return [campaign for (campaign,) in found]


def _reply_note(key: Key) -> str:
    return f"reply {key.caller} {key.key}"


def _marker(data: Path, database_url: str | None, fingerprint: str) -> Path:
    """Each PostgreSQL database has its own. The fingerprint keeps its name from giving away the URL's password."""
    if not database_url:
        return data / MARKER_FILE
    return data / f"{MARKER_FILE}-{hashlib.sha256(f'{fingerprint} {database_url}'.encode()).hexdigest()[:8]}"


def open_store(data: Path, database_url: str | None, fingerprint: str) -> Store:
    """Open the store in `data`, or in PostgreSQL. The first secret to open it is the only one that ever can."""
    if not database_url and (loss := loss_of_database(data)):
        raise StoreRefused(loss)
    marker = _marker(data, database_url, fingerprint)
    # Asked first, since another server may be making its first start too.
    was_opened = os.path.exists(marker)  # noqa: PTH110 - Path.exists raises if the folder is not ours to read.
    database = connect(data, database_url)
    try:
        if meta(database, "fingerprint") is None:
            if database_url and was_opened:
                raise StoreRefused(
                    "The PostgreSQL database has been emptied since the last start. Restore a backup with "
                    f"`reckon restore`. To begin again with no campaigns, delete {marker}."
                )
            database.execute(
                "INSERT INTO reckon_meta VALUES ('fingerprint', ?), ('installation', ?) ON CONFLICT DO NOTHING",
                (fingerprint, secrets.token_hex(8)),
            )
        if meta(database, "fingerprint") != fingerprint:
            raise StoreRefused(
                "This database was made with another master secret, and its campaigns can be signed only with that "
                "one. Set RECKON_SECRET to it, or start with an empty database."
            )
        with suppress(OSError):
            marker.touch()
        return Store(database, str(meta(database, "installation")), shared=bool(database_url))
    except BaseException:
        database.close()
        raise
