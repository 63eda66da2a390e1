"""The event store: every campaign's log, and the indexes that can be made again from it."""

from tracker.store.database import Database
from tracker.store.digests import NODE_HEIGHT
from tracker.store.errors import Altered, Conflict, Damaged, Lost, Misfiled, StoreRefused, Unavailable
from tracker.store.event_store import Store, open_store
from tracker.store.records import Batch, Entry, Head, Key, Listing, Remembered, Row

__all__ = [
    "NODE_HEIGHT",
    "Altered",
    "Batch",
    "Conflict",
    "Damaged",
    "Database",
    "Entry",
    "Head",
    "Key",
    "Listing",
    "Lost",
    "Misfiled",
    "Remembered",
    "Row",
    "Store",
    "StoreRefused",
    "Unavailable",
    "open_store",
]
