"""Items that cure an infection or buy time, in any game.

Nothing here asks whether there is an infection. The same event is written either way, so it shows no secret bite.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from tracker.language.phrases import say
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed
from tracker.rules.state import CampaignState, Fight, Mark
from tracker.rules.things import Thing
from tracker.rules.values import Between, CharacterId, Since


@dataclass(frozen=True, kw_only=True)
class InfectionTreated(Event):
    """Any infection that `who` has now, open or secret, gets `hours` more. With no `hours`, it is cured."""

    kind = "infection_treated"
    who: str
    hours: int | None = None
    clause: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        marks = campaign.characters[self.who].marks
        if fight is None:
            # No rewind may reach behind this, so a cure can forget the older marks.
            campaign.update(self.who, last_fight=None)
            marks = marks if self.hours else ()
        elif not self.hours:
            fight.take_note(self.who, "cured")
        mark = Mark(n=n, bite=False, delay=(self.hours or 0) * 60, fight=fight.number if fight else None)
        campaign.update(self.who, marks=(*marks, mark))

    def history(self) -> Iterable[tuple[str, dict[str, Any]]]:
        return [(self.who, {"what": "treated", "hours": self.hours})]


@dataclass(frozen=True, kw_only=True)
class Remedy:
    """The fields that a game's item takes from here. Its use must be allowed, and spend it, whoever is infected."""

    cures: Annotated[bool, Since(2)] = False
    buys_hours: Annotated[int, Between(0, 100_000), Since(2)] = 0

    def validate(self) -> None:
        if self.cures and self.buys_hours:
            raise Malformed(say("An item either cures an infection or buys time."), "buys_hours")

    @property
    def treats(self) -> bool:
        return self.cures or self.buys_hours > 0

    def treatment(self, who: str, clause: str) -> list[Event]:
        """What using it on this character gives, in a fight or out of one."""
        return [InfectionTreated(who=who, hours=self.buys_hours or None, clause=clause)] if self.treats else []


@dataclass(frozen=True, kw_only=True)
class UseAtRest(Command):
    """What each game's `use_item` takes."""

    command = "use_item"
    benefit = "aid"
    giver = "actor"
    character: CharacterId
    item: Thing
    target: CharacterId | None = None

    @property
    def actor(self) -> str:
        return self.character


EVENTS = (InfectionTreated,)
