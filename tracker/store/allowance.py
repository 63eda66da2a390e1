"""Lets a caller bound how much of the log a piece of work may read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from tracker.store.records import Row

_EVENT_BYTES = 500
"""A longer event counts as several."""
_left: ContextVar[int | None] = ContextVar("allowance", default=None)


class Exceeded(Exception):
    pass


@contextmanager
def allowance(events: int) -> Iterator[None]:
    """In this thread, a read that goes past that many events raises `Exceeded`."""
    before = _left.set(events)
    try:
        yield
    finally:
        _left.reset(before)


def spend(rows: Sequence[Row]) -> None:
    if (left := _left.get()) is not None:
        _left.set(left := left - max(len(rows), sum(len(row[2]) for row in rows) // _EVENT_BYTES))
        if left < 0:
            raise Exceeded
