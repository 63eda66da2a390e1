"""A lock for each campaign, among this server's threads. Between servers, the database decides."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from tracker.store import Unavailable


class CampaignLocks:
    def __init__(self) -> None:
        # A lock lives only while somebody holds it or waits for it.
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._making = threading.Lock()

    @contextmanager
    def at(self, campaign: str, patience: float) -> Iterator[None]:
        """Raises `Unavailable` if the turn has not come within `patience` seconds."""
        with self._making:
            lock = self._locks.setdefault(campaign, threading.Lock())
        if not lock.acquire(timeout=patience):
            raise Unavailable(f"Campaign {campaign[:8]} is too busy.")
        try:
            yield
        finally:
            lock.release()
