"""Writes a whole campaign that has come from another server, in one transaction."""

from collections.abc import Iterable, Sequence

from tracker.store import formats
from tracker.store.database import EVENTS, Database
from tracker.store.indexes import Indexes
from tracker.store.records import Key, Row


def write_campaign(
    database: Database,
    campaign: str,
    name: str,
    pages: Iterable[Sequence[Row]],
    indexes: Indexes,
    key: tuple[Key, int, int] | None,
) -> None:
    """`indexes` has taken the same pages. `key` comes with the events that it recalls. `Conflict` if it exists."""
    with database.transaction() as transaction:
        transaction.insert("reckon_campaigns", [(campaign, name, indexes.tree.size, None, 0)])
        for page in pages:
            transaction.insert(EVENTS, [(campaign, *row) for row in page])
        indexes.write(transaction)
        if key:
            transaction.insert("reckon_keys", [(*key[0], campaign, *key[1:])])
        transaction.execute(formats.RAISE)
