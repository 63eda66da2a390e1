"""The values that go into the store and come out of it."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.fairness.merkle import Node

Row = tuple[int, str, bytes]
"""An event as it is read: its number, its kind and its canonical bytes."""


class Entry(NamedTuple):
    """A domain event: number `originator_version` in the log of the campaign `originator_id`."""

    originator_id: str
    originator_version: int
    kind: str
    line: bytes


class Key(NamedTuple):
    """A caller's idempotency key, with the digest of the request that it came with."""

    scope: str
    caller: str
    key: str
    digest: str


class Batch(NamedTuple):
    """What is written together with one command's events, all of which belong to `fight`."""

    fight: int | None
    nodes: Sequence[Node]
    due: int | None
    """The UTC second at which a timeout or a beacon next needs attention."""
    name: str
    key: Key | None


class Head(NamedTuple):
    size: int
    offline: bool
    key_is_free: bool = False
    """Whether an idempotency key that was asked about had not been used at that size."""


class Remembered(NamedTuple):
    """The request that first used an idempotency key, and the events that it made."""

    digest: str
    campaign: str
    first: int
    last: int


class Listing(NamedTuple):
    id: str
    name: str
    size: int
    offline: bool
