"""One whole command, as the flags read it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.commands import Command
from tracker.rules.events import Conduct, Event, Record
from tracker.rules.state import CampaignState

BY_HAND = frozenset({"ruling", "secret_ruling", "enemy_ruling", "repair", "effort"})
FATES = {"character_died": "dead", "character_retired": "retired", "character_returned": "alive"}


class Given(NamedTuple):
    campaign: CampaignState
    """After the command."""
    command: CommandGiven
    of: type[Command]
    n: int
    fight: int | None
    records: Sequence[Record]
    """Those that are public and change the state. Every fold has these, whatever it skips or may not see."""
    events: dict[str, list[Event]]
    """The same, by kind."""

    def each(self, kind: str) -> list[dict[str, Any]]:
        return [vars(event) for event in self.events[kind]] if kind in self.events else []

    def conduct(self) -> list[Conduct]:
        return [event.conduct() for _, _, event in self.records if type(event).conduct is not Event.conduct]

    def is_npc(self, who: str) -> bool:
        return who not in self.campaign.characters or self.campaign.sheet(who).npc


def by_hand(choice: str | None, records: Iterable[Record]) -> Iterator[Event]:
    """The events of a ruling that changed something. A fight plays on after it, and what the dice do is left out."""
    for _, _, event in records:
        fields = vars(event)
        if event.kind == "infection_ruled":
            yield event
        elif not fields.get("who") or fields.get("cause", choice) not in (choice, "ruling"):
            continue
        elif event.kind in FATES or ((event.kind.endswith("_changed") or choice == "repair") and _differs(fields)):
            yield event


def _differs(fields: dict[str, Any]) -> bool:
    return "before" in fields and (not isinstance(fields["after"], dict) or fields["after"] != fields["before"])
