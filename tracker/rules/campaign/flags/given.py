"""One whole command, as the flags read it."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain
from typing import Any, NamedTuple, Protocol

from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.commands import Command
from tracker.rules.events import Conduct, Event, Record
from tracker.rules.state import CampaignState

BY_HAND = frozenset({"ruling", "secret_ruling", "enemy_ruling", "repair", "effort"})
FATES = {"character_died": "dead", "character_retired": "retired", "character_returned": "alive"}
_NO_CONDUCT = Conduct()


class Book(Protocol):
    """The part of a `Rulebook` that the flags read."""

    logged: dict[str, type[Command]]
    inert: frozenset[str]
    telling_conduct: frozenset[str]


class Given(NamedTuple):
    campaign: CampaignState
    """After the command."""
    command: CommandGiven
    of: type[Command]
    n: int
    fight: int | None
    book: Book
    all_records: Sequence[Record]
    kinds: Set[str]
    conduct: Conduct

    @property
    def records(self) -> list[Record]:
        """Those that are public and change the state. Every fold has these, whatever it skips or may not see."""
        return [one for one in self.all_records if one.event.kind not in self.book.inert and not one.event.secret]

    def each(self, *kinds: str) -> list[dict[str, Any]]:
        if self.kinds.isdisjoint(kinds):
            return []
        inert = self.book.inert
        return [
            vars(one) for _, _, one in self.all_records if one.kind in kinds and not (one.kind in inert or one.secret)
        ]

    def fight_of(self, who: str) -> int | None:
        character = self.campaign.characters.get(who)
        return character.fight if character else None

    def is_npc(self, who: str) -> bool:
        return who not in self.campaign.characters or self.campaign.sheet(who).npc


def conduct_in(book: Book, records: Sequence[Record], kinds: Set[str]) -> Conduct:
    """What all of a command's events tell, together."""
    if book.telling_conduct.isdisjoint(kinds):
        return _NO_CONDUCT
    told = [one for _, _, event in records if event.kind in book.telling_conduct and any(one := event.conduct())]
    if len(told) < 2:
        return told[0] if told else _NO_CONDUCT
    each = zip(_NO_CONDUCT, zip(*told, strict=True), strict=True)
    return Conduct._make(any(said) if blank is False else tuple(chain.from_iterable(said)) for blank, said in each)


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
