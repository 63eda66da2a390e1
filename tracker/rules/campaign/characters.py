"""Entering characters, and their standing orders. Each rule set adds its own fields."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import fields, say
from tracker.rules.board import Sheet
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.fight_play import insist_on_room
from tracker.rules.campaign.group_events import GroupChanged
from tracker.rules.campaign.infection_events import InfectionRuled
from tracker.rules.campaign.sheet_events import CharacterAdded, OrdersGiven
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NotNow, Refusal
from tracker.rules.shapes import fields_of
from tracker.rules.state import FIRST_GROUP, CampaignState
from tracker.rules.values import CharacterId, GroupId, Hours, Length, Name, Since

MAX_CHARACTERS = 10_000
MAX_IMPORT = 1_000


@dataclass(frozen=True, kw_only=True)
class AddCharacter(Command):
    """Enter a character. `infection_hours` brings along a bite that they already have."""

    command = "add_character"
    path = "characters"
    reply = "sheet"
    creates = True
    name: Name
    npc: bool = False
    infection_hours: Hours | None = None
    group: Annotated[GroupId | None, Since(2)] = None

    @abstractmethod
    def sheet(self) -> Sheet:
        """The sheet that these fields describe, with the defaults filled in."""

    def checked_sheet(self, context: Context) -> Sheet:
        sheet = context.book.checked(self.sheet(), context.campaign)
        if sheet.status == "dead":
            raise Malformed(say("A character who is dead already cannot be entered."), sheet.pool.name)
        return sheet

    def decide(self, table: Context) -> None:
        group = self.group if table.version > 1 else None  # Under version 1, it can only be a game's own field.
        enter(table, self.name, self.checked_sheet(table), self.infection_hours, group)


def enter(context: Context, name: str, sheet: Sheet, infection_hours: int | None, group: str | None = None) -> str:
    """Returns the new character's id."""
    if len(context.campaign.characters) >= MAX_CHARACTERS:
        raise NotNow(say("A campaign has {most:,} characters at most.", most=MAX_CHARACTERS))
    who = f"c{len(context.campaign.characters) + 1}"
    group = context.group(group, "group").id if group else context.campaign.home
    context.emit(CharacterAdded(who=who, name=name, sheet=sheet))
    if group != FIRST_GROUP:
        context.emit(GroupChanged(who=who, before=FIRST_GROUP, after=group))
    if infection_hours:
        context.emit(InfectionRuled(who=who, hours=infection_hours))
    return who


@dataclass(frozen=True, kw_only=True)
class ImportCharacters(Command):
    """Enter several characters, all or none."""

    command = "import_characters"
    characters: Annotated[tuple[AddCharacter, ...], Length(1, MAX_IMPORT)]

    def decide(self, context: Context) -> None:
        for index, character in enumerate(self.characters):
            try:
                character.decide(context)
            except Refusal as refusal:
                raise refusal.within(index).within("characters") from None


@dataclass(frozen=True, kw_only=True)
class CharacterCommand(Command):
    """Given for one character. While they are in an open fight, it is part of that fight's proof."""

    character: CharacterId

    @property
    def actor(self) -> str:
        return self.character

    def concerns(self, campaign: CampaignState) -> int | None:
        character = campaign.characters.get(self.character)
        return character.fight if character else None


@dataclass(frozen=True, kw_only=True)
class GiveOrders(CharacterCommand):
    """Change a character's standing orders. They hold from the next decision on."""

    # A rule set adds one optional field for each of its sheet's `ORDERS`.
    command = "give_orders"
    giver = "actor"

    def decide(self, context: Context) -> None:
        sheet = context.living(self.character).sheet
        orders = {name: getattr(self, name) for name in sheet.ORDERS if getattr(self, name) is not None}
        if not orders:
            kind: type = type(sheet)
            known = (one.name for one in fields_of(kind) if one.shape.since <= context.version)
            raise Malformed(say("Give at least one of: {fields}.", fields=fields(*filter(sheet.ORDERS.count, known))))
        if context.version > 1 and context.fight and context.fight.dice == "table":
            insist_on_room(context.fight)  # The server knows no face of a real die, so it has nothing to steer by.
        elif context.fight:
            context.play.insist_on_playable()
        context.emit(OrdersGiven(who=self.character, orders=orders))


COMMANDS = (ImportCharacters,)
