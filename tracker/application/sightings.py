"""When each witness last called. It is the server's word, kept in a note and in no event."""

from collections.abc import Callable
from contextlib import suppress

from eventsourcing.application import LRUCache

from tracker.store import Store, Unavailable

EVERY = 30
"""Seconds between two writes for one witness, which calls far more often."""
_KEPT = 10_000


class Sightings:
    def __init__(self, store: Store, now: Callable[[], float]) -> None:
        self._store, self._now = store, now
        self._written: LRUCache[tuple[str, str], int] = LRUCache(_KEPT)

    def note(self, campaign: str, member: str) -> None:
        now = int(self._now())
        with suppress(KeyError):
            if 0 <= now - self._written.get((campaign, member)) < EVERY:
                return
        self._written.put((campaign, member), now)
        with suppress(Unavailable):  # A witness's request must not fail for this.
            self._store.swap_note(campaign, _name(member), self._store.note(campaign, _name(member)), str(now))

    def last_seen(self, campaign: str, member: str) -> int | None:
        noted = self._store.note(campaign, _name(member))
        return int(noted) if noted else None


def _name(member: str) -> str:
    return f"seen/{member}"
