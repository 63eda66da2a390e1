"""D21: effort, items and rest outside fights."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import Term, fields, say
from tracker.rules.campaign.clock import groups_for, pass_time
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.gear import eat
from tracker.rules.campaign.remedies import UseAtRest
from tracker.rules.commands import Command
from tracker.rules.d20.actions import status_needed, suits
from tracker.rules.d20.board import D20Settings
from tracker.rules.d20.gear import Slug
from tracker.rules.d20.library import additions
from tracker.rules.d20.sheet_events import ItemSpent, effects_of, endurance_to, life_to
from tracker.rules.d20.sheets import Block
from tracker.rules.d20.turn_events import ItemUsed
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.state import Character
from tracker.rules.things import Thing
from tracker.rules.values import Between, CharacterId, GroupId, Length, Reason, Since


def house_numbers(context: Context) -> D20Settings:
    assert isinstance(context.campaign.settings, D20Settings)
    return context.campaign.settings


def block_of(character: Character) -> Block:
    assert isinstance(character.sheet, Block)
    return character.sheet


def able_at_rest(context: Context, who: str) -> Character:
    character = context.at_rest(who)
    if character.sheet.status != "able":
        raise NotNow(say("{who} is down.", who=character.name))
    return character


@dataclass(frozen=True, kw_only=True)
class EffortMade(Event):
    kind = "effort_made"
    who: str
    cost: int
    clause: str = "D21"


@dataclass(frozen=True, kw_only=True)
class Rested(Event):
    kind = "rested"
    characters: tuple[str, ...]
    hours: int
    night: bool
    clause: str = "D21"


@dataclass(frozen=True, kw_only=True)
class Effort(Command):
    """Log the endurance that climbing, running or barricading costs outside a fight."""

    command = "effort"
    choice = "effort"
    character: CharacterId
    cost: Annotated[int, Between(1, 1_000)]
    reason: Reason

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, context: Context) -> None:
        sheet = block_of(able_at_rest(context, self.character))
        context.emit(EffortMade(who=self.character, cost=self.cost))
        for event in endurance_to(self.character, sheet, sheet.endurance - self.cost, "effort", "D21"):
            context.emit(event)


@dataclass(frozen=True, kw_only=True)
class UseItem(UseAtRest):
    """Use an item outside a fight, on its owner or on the character named as `target`."""

    item: Slug

    def decide(self, context: Context) -> None:
        user = able_at_rest(context, self.character)
        count = block_of(user).items.get(self.item)
        if not count:
            raise NotNow(say("{who} has no {item} (D10).", who=user.name, item=Term("item", self.item)), "item")
        item = additions(context.campaign.library).item(self.item)
        if item.smoke and not (item.life or item.endurance or item.revives or item.treats):
            raise NotNow(
                say(
                    "The {item} only helps a flight, so it would be wasted outside a fight (D10).",
                    item=Term("item", self.item),
                ),
                "item",
            )
        target, needed = context.at_rest(self.target or user.id, "target"), status_needed(item)
        context.insist_on_group(target.id, user.group, "target")
        if not suits(item, target.sheet.status):
            raise NotNow(
                say(
                    "The {item} is for someone who is {status}, and {target} is not (D10).",
                    item=Term("item", self.item),
                    status=Term("word", needed),
                    target=target.name,
                ),
                "target",
            )
        context.emit(ItemUsed(who=user.id, item=self.item, target=target.id, revives=item.revives > 0, clause="D21"))
        if item.has_effect or context.version == 1:
            context.emit(ItemSpent(who=user.id, item=self.item, left=count - 1, clause="D21"))
        for event in effects_of(item, user.id, target.id, block_of(target), "D21"):
            context.emit(event)


@dataclass(frozen=True, kw_only=True)
class Rest(Command):
    """Rest for some `hours`, or sleep a `night`: 8 hours, unless `hours` says otherwise. The clock moves on.

    With no `characters`, everyone rests who is not in a fight.
    """

    command = "rest"
    characters: Annotated[tuple[CharacterId, ...], Length(1, 10_000)] | None = None
    hours: Annotated[int, Between(1, 1_000)] | None = None
    night: bool = False
    group: Annotated[GroupId | None, Since(2)] = None
    ration: Annotated[Thing | None, Since(2)] = None

    def validate(self) -> None:
        if not (self.hours or self.night):
            raise Malformed(say("Give either {one} or {other}.", one=fields("hours"), other=fields("night")), "hours")
        if self.characters and len(set(self.characters)) < len(self.characters):
            raise Malformed(say("Someone is named twice."), "characters")

    def decide(self, context: Context) -> None:
        campaign, hours = context.campaign, self.hours or house_numbers(context).night_hours
        for who in self.characters or ():
            context.at_rest(who, "characters")
        groups = groups_for(context, self.group, self.characters)
        pass_time(context, hours * 60, groups)
        # Those whose infection ran out during the rest don't wake from it.
        rested = tuple(
            who
            for who in self.characters
            or in_order(one.id for one in campaign.characters.in_play() if one.group in groups)
            if campaign.characters[who].fight is None and campaign.status(who) in ("able", "down")
        )
        context.emit(Rested(characters=rested, hours=hours, night=self.night))
        for who in rested:
            for event in self._recovery(who, block_of(campaign.characters[who]), hours, house_numbers(context)):
                context.emit(event)
        eat(context, rested, self.ration)

    def _recovery(self, who: str, sheet: Block, hours: int, settings: D20Settings) -> list[Event]:
        """An hour gives back some endurance, and a night all of it and some life."""
        if not self.night:
            return endurance_to(who, sheet, sheet.endurance + settings.rest_endurance * hours, "rest", "D21")
        return [
            *endurance_to(who, sheet, sheet.max_endurance, "rest", "D21"),
            *life_to(who, sheet, sheet.life + settings.night_life, "rest", "D21"),
        ]


COMMANDS = (Effort, UseItem, Rest)
EVENTS = (EffortMade, Rested)
