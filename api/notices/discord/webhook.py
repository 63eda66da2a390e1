"""Stores a campaign's webhook and the last event posted to it, in a private note outside the log."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple

from api.notices.calls import Call
from api.notices.discord.client import Address
from projections.telling.conditions import Enemies
from tracker.rules.codec import Json
from tracker.store import Store

NOTE = "webhook"
GROUPS_NOTE = "webhook_groups"
"""Lists the groups that have had a webhook of their own. Each of those is a note too."""


@dataclass(frozen=True, kw_only=True)
class Failure:
    code: str
    message: str
    at: int
    final: bool
    in_a_row: int


@dataclass(frozen=True, kw_only=True)
class Post:
    """It names members. Their Discord ids are looked up when it is sent, so that an erased one is kept nowhere."""

    text: str
    fight: int | None = None
    awaited: tuple[str, ...] = ()
    calls: tuple[Call, ...] = ()
    """For those of `awaited` who are to be pinged."""
    stands_in: bool = False
    """For one that Discord refused."""
    unanswered: bool = False
    """It was sent once with no reply, and may be in the channel."""


@dataclass(frozen=True, kw_only=True)
class Webhook:
    address: Address
    lang: str
    site: str
    enemies: Enemies = "numbers"
    connection: str
    """Tells this connection from a later one, so that a post under way cannot tick off the other's."""
    written: int
    """The last event whose posts have been put into the outbox."""
    posted: int
    """The last event whose posts have all been delivered."""
    outbox: tuple[Post, ...] = field(default=(), repr=False)
    calls: Json = field(default_factory=dict)
    remind_at: int | None = None
    skipped: int = 0
    """The posts that Discord refused for their content, or never confirmed."""
    delivered_at: int | None = None
    failure: Failure | None = None
    not_before: float = 0
    holder: str | None = None
    held_until: float = 0
    """The lease: until then, no other server posts."""

    @property
    def stopped(self) -> bool:
        return self.failure is not None and self.failure.final

    def has_to_write(self, size: int, now: float) -> bool:
        return self.written < size or (self.remind_at is not None and self.remind_at <= now)

    def with_first(self, post: Post) -> "Webhook":
        return replace(self, outbox=(post, *self.outbox[1:]))

    def without_first(self) -> "Webhook":
        posted = self.posted if self.outbox[1:] else self.written
        return replace(self, outbox=self.outbox[1:], posted=posted, failure=None)


class Channel(NamedTuple):
    """A group's own webhook, or with no group the campaign's, which serves all the other groups."""

    campaign: str
    group: str | None = None

    @property
    def note(self) -> str:
        return f"{NOTE}_{self.group}" if self.group else NOTE


def read(store: Store, campaign: str, group: str | None = None) -> Webhook | None:
    return _parsed(store.note(campaign, Channel(campaign, group).note))


def own_channels(store: Store, campaign: str) -> list[Channel]:
    listed = (Channel(campaign, group) for group in (store.note(campaign, GROUPS_NOTE) or "").split())
    return [channel for channel in listed if store.note(campaign, channel.note)]


def has_a_channel(store: Store, campaign: str) -> bool:
    return bool(store.note(campaign, NOTE) or own_channels(store, campaign))


def list_group(store: Store, campaign: str, group: str) -> None:
    def listed(groups: str | None) -> str | None:
        return groups if group in (groups or "").split() else f"{groups or ''} {group}"

    store.change_note(campaign, GROUPS_NOTE, listed)


def change(
    store: Store, campaign: str, how: Callable[[Webhook | None], Webhook | None], group: str | None = None
) -> Webhook | None:
    """Compare-and-set: `how` is asked again if somebody else got there first."""

    def rewritten(old: str | None) -> str | None:
        webhook = how(_parsed(old))
        return json.dumps(asdict(webhook)) if webhook else None

    return _parsed(store.change_note(campaign, Channel(campaign, group).note, rewritten))


def _parsed(note: str | None) -> Webhook | None:
    if note is None:
        return None
    kept = json.loads(note)
    failure = Failure(**kept["failure"]) if kept["failure"] else None
    outbox = tuple(map(_post, kept["outbox"]))
    return Webhook(**{**kept, "address": Address(*kept["address"]), "outbox": outbox, "failure": failure})


def _post(kept: Json | str) -> Post:
    if isinstance(kept, str):  # As release 1.0.0 stored it.
        return Post(text=kept)
    return Post(**{**kept, "awaited": tuple(kept["awaited"]), "calls": tuple(Call(*call) for call in kept["calls"])})
