"""The values that a command changed by hand, read from its events."""

from collections.abc import Iterator, Sequence
from typing import Any

from tracker.audit.verdict import Change, plain
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.fields import FieldChanged
from tracker.rules.campaign.flags.given import BY_HAND, FATES, by_hand
from tracker.rules.codec import Codec
from tracker.rules.events import Record


def changed_by_hand(codec: Codec, given: CommandGiven, records: Sequence[Record]) -> tuple[Change, ...]:
    """A fight plays on after a ruling, and what the dice then do is left out. So is all that is secret."""
    return tuple(_changes(codec, given.discretion, records)) if given.discretion in BY_HAND else ()


def _changes(codec: Codec, choice: str | None, records: Sequence[Record]) -> Iterator[Change]:
    for event in by_hand(choice, records):
        fields = vars(event)
        who = fields.get("who")
        if event.kind == "infection_ruled":
            hours = fields.get("hours")
            yield Change("infection_hours", None, hours, who) if hours else Change("cure", None, True, who)
        elif isinstance(event, FieldChanged):
            old, new = event.before, event.after
            if old.number != new.number:
                yield Change(f"“{event.name}”", old.number, new.number, who)
            if old.maximum != new.maximum:
                yield Change(f"“{event.name}” ≤", old.maximum, new.maximum, who)
        elif event.kind in FATES:
            yield Change("fate", None, FATES[event.kind], who)
        else:
            dumped = plain(codec.show(event))
            before, after = dumped["before"], dumped["after"]
            if isinstance(after, dict):
                yield from differences(before, after, who)
            else:
                yield Change(event.kind.rpartition("_")[0], before, after, who)


def differences(before: dict[str, Any], after: dict[str, Any], who: str | None = None) -> tuple[Change, ...]:
    return tuple(
        Change(name, before.get(name), new, who) for name, new in sorted(after.items()) if before.get(name) != new
    )
