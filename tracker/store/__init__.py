"""The event store: every campaign's log, and the indexes that can be made again from it."""

from tracker.store.application import Store, open_store
from tracker.store.database import FORMAT, Database
from tracker.store.errors import Conflict, Damaged, StoreRefused, Unavailable
from tracker.store.records import Batch, Entry, Head, Key, Listing, Remembered, Row
from tracker.store.tree import NODE_HEIGHT

__all__ = [
    "FORMAT",
    "NODE_HEIGHT",
    "Batch",
    "Conflict",
    "Damaged",
    "Database",
    "Entry",
    "Head",
    "Key",
    "Listing",
    "Remembered",
    "Row",
    "Store",
    "StoreRefused",
    "Unavailable",
    "open_store",
]
