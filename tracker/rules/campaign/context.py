"""One command being carried out: who gives it, the campaign that it changes, and the events made so far."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tracker.rules.campaign.fight_play import FightPlay
from tracker.rules.campaign.inputs import Inputs
from tracker.rules.commands import Command
from tracker.rules.events import Event, Record
from tracker.rules.lazy import lazy
from tracker.rules.refusal import Malformed, NoSuch, NotNow
from tracker.rules.state import CampaignState, Character, Fight, Member

if TYPE_CHECKING:
    from tracker.rules.rulebook import Rulebook


@dataclass(frozen=True, kw_only=True)
class Order:
    """A command, with who gives it and when."""

    command: Command
    by: str
    """A member's id, or `host`, `timeout` or `beacon`."""
    at: int
    fight: int | None = None
    """The fight that an action is addressed to."""
    faces: tuple[int, ...] | None = None


class Context:
    def __init__(self, book: Rulebook, campaign: CampaignState, order: Order, inputs: Inputs) -> None:
        self.book, self.campaign, self.order, self.inputs = book, campaign, order, inputs
        self.rules = book.rules
        self.records: list[Record] = []
        self.number: int | None = None
        self.fight: Fight | None = None
        self.faces = list(reversed(order.faces or ()))

    @lazy
    def play(self) -> FightPlay[Any]:
        return FightPlay(self)

    @property
    def next(self) -> int:
        return self.campaign.size + 1

    @property
    def giver(self) -> Member:
        return self.campaign.members[self.order.by]

    def emit(self, event: Event) -> None:
        campaign = self.campaign
        campaign.size = n = campaign.size + 1
        self.fight = fight = event.apply(campaign, self.fight, n) or self.fight
        if fight:
            fight.size = n
        self.records.append(Record(n, self.number, event))

    def character(self, who: str, field: str | None = None) -> Character:
        """`field` is the part of the command that names them; with none, it is the path that does."""
        if who not in self.campaign.characters:
            raise (Malformed if field else NoSuch)(f"There is no character {who}.", field)
        return self.campaign.characters[who]

    def living(self, who: str, field: str | None = None) -> Character:
        character = self.character(who, field)
        if (status := self.campaign.status(who)) in ("dead", "retired"):
            raise NotNow(f"{character.name} is {status}.", field)
        return character

    def at_rest(self, who: str, field: str | None = None) -> Character:
        """Someone alive, and in no open fight."""
        character = self.living(who, field)
        if character.fight is not None:
            raise NotNow(f"{character.name} is in fight {character.fight}, which is still open.", field)
        return character

    def member(self, member: str, field: str | None = None) -> Member:
        if member not in self.campaign.members:
            raise (Malformed if field else NoSuch)(f"There is no member {member}.", field)
        return self.campaign.members[member]
