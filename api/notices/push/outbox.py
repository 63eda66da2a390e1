"""Stores how far a campaign's log has been read for notices, and those that have not gone out."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, field, replace

from api.notices.calls import Call
from tracker.rules.codec import Json
from tracker.store import Store

NOTE = "notices"


@dataclass(frozen=True, kw_only=True)
class Notice:
    """For one device. It holds no words and no address."""

    member: str
    device: str
    greeting: bool = False
    calls: tuple[Call, ...] = ()
    events: tuple[int, ...] = ()
    tries: int = 0
    not_before: float = 0
    under_way: bool = False
    """A server is sending it. If that server is not heard of by `not_before`, another does."""


@dataclass(frozen=True, kw_only=True)
class Outbox:
    read: int
    """The last event that has been looked at."""
    gathering_until: float = 0
    remind_at: int | None = None
    calls: Json = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()

    def has_to_look(self, size: int, now: float) -> bool:
        if self.read < size:
            return self.gathering_until <= now
        return self.remind_at is not None and self.remind_at <= now

    def next_notice(self, now: float) -> Notice | None:
        return next((notice for notice in self.notices if notice.not_before <= now), None)

    def with_notice(self, new: Notice) -> "Outbox":
        """It joins one that is still waiting for the same device."""
        for old in self.notices:
            if (old.member, old.device, old.greeting) == (new.member, new.device, new.greeting) and not old.under_way:
                calls = tuple(dict.fromkeys((*old.calls, *new.calls)))
                return self.exchanged(old, replace(old, calls=calls, events=(*old.events, *new.events)))
        return replace(self, notices=(*self.notices, new))

    def only_to(self, member: str, devices: Collection[str]) -> "Outbox":
        """Without that member's notices for any other device."""
        return replace(
            self, notices=tuple(one for one in self.notices if one.member != member or one.device in devices)
        )

    def exchanged(self, old: Notice, new: Notice | None) -> "Outbox":
        return replace(self, notices=tuple(filter(None, (new if one == old else one for one in self.notices))))


def load(store: Store, campaign: str) -> Outbox | None:
    note = store.note(campaign, NOTE)
    return _parsed(note) if note else None


def swap(store: Store, campaign: str, old: Outbox | None, new: Outbox | None) -> bool:
    """False if another server, or another thread, has changed it first."""
    return store.swap_note(campaign, NOTE, _written(old), _written(new))


def change(store: Store, campaign: str, how: Callable[[Outbox], Outbox]) -> None:
    store.change_note(campaign, NOTE, lambda old: old and _written(how(_parsed(old))))


def due(store: Store, now: float) -> Iterator[str]:
    for campaign, note, size in store.notes_and_sizes(NOTE):
        outbox = _parsed(note)
        if outbox.has_to_look(size, now) or outbox.next_notice(now):
            yield campaign


def _written(outbox: Outbox | None) -> str | None:
    return json.dumps(asdict(outbox)) if outbox else None


def _parsed(note: str) -> Outbox:
    kept = json.loads(note)
    notices = (
        Notice(**{**one, "calls": tuple(Call(*call) for call in one["calls"]), "events": tuple(one["events"])})
        for one in kept["notices"]
    )
    return Outbox(**{**kept, "notices": tuple(notices)})
