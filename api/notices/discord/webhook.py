"""Stores a campaign's webhook and the last event posted to it, in a private note outside the log."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace

from api.notices.discord.client import Address
from tracker.store import Store

NOTE = "webhook"


@dataclass(frozen=True, kw_only=True)
class Failure:
    code: str
    message: str
    at: int
    final: bool
    in_a_row: int


@dataclass(frozen=True, kw_only=True)
class Webhook:
    address: Address
    lang: str
    site: str
    connection: str
    """Tells this connection from a later one, so that a post under way cannot tick off the other's."""
    written: int
    """The last event whose posts have been put into the outbox."""
    posted: int
    """The last event whose posts have all been delivered."""
    outbox: tuple[str, ...] = field(default=(), repr=False)
    delivered_at: int | None = None
    failure: Failure | None = None
    not_before: float = 0
    holder: str | None = None
    held_until: float = 0
    """The lease: until then, no other server posts."""

    @property
    def stopped(self) -> bool:
        return self.failure is not None and self.failure.final

    def ticked_off(self, now: int) -> "Webhook":
        posted = self.posted if self.outbox[1:] else self.written
        return replace(self, outbox=self.outbox[1:], posted=posted, delivered_at=now, failure=None)


def read(store: Store, campaign: str) -> Webhook | None:
    return _parsed(store.note(campaign, NOTE))


def change(store: Store, campaign: str, how: Callable[[Webhook | None], Webhook | None]) -> Webhook | None:
    """Compare-and-set: `how` is asked again if somebody else got there first."""
    while True:
        old = store.note(campaign, NOTE)
        webhook = how(_parsed(old))
        new = json.dumps(asdict(webhook)) if webhook else None
        if new == old or store.swap_note(campaign, NOTE, old, new):
            return webhook
        if store.head(campaign) is None:
            return None


def _parsed(note: str | None) -> Webhook | None:
    if note is None:
        return None
    kept = json.loads(note)
    failure = Failure(**kept["failure"]) if kept["failure"] else None
    return Webhook(
        **{**kept, "address": Address(*kept["address"]), "outbox": tuple(kept["outbox"]), "failure": failure}
    )
