"""What the database remembers of the latest backup, so that every server can tell of it."""

import json
from typing import NamedTuple

from tracker.store import Store
from tracker.store.database import meta

_NAME = "backup"


class BackupRecord(NamedTuple):
    taken: int | None = None
    """Of the latest backup that was whole and passed its check."""
    file: str | None = None
    trouble: str | None = None
    """Why the latest try failed."""


def last_backup(store: Store) -> BackupRecord:
    installation, *record = json.loads(meta(store.database, _NAME) or "[null]")
    # A backup from before a restore is of another history.
    return BackupRecord(*record) if installation == store.installation else BackupRecord()


def note_backup(store: Store, record: BackupRecord) -> None:
    store.database.execute(
        "INSERT INTO reckon_meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        (_NAME, json.dumps([store.installation, *record])),
    )
