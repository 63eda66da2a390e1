"""What version 2 changes in the d20 rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from tracker.language.phrases import Value, in_english, named, say, then
from tracker.rules.board import Library
from tracker.rules.campaign import house_rules, running, unveiling
from tracker.rules.campaign.context import Context
from tracker.rules.carrying import Known
from tracker.rules.d20 import (
    actions,
    between_fights,
    judging,
    leaving,
    luring,
    order_events,
    orders,
    reloading,
    stocking,
)
from tracker.rules.d20.bestiary import BESTIARY, Kind
from tracker.rules.d20.blow_events import SweepStopped
from tracker.rules.d20.board import Field
from tracker.rules.d20.gear import ITEMS, WEAPONS, Weapon
from tracker.rules.d20.library import MAX_ENTRIES, Additions, additions
from tracker.rules.d20.rules import D20
from tracker.rules.d20.sheets import Block
from tracker.rules.d20.stocking import Entry
from tracker.rules.play import Play
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.things import Thing, folded
from tracker.rules.values import Length


def _insist_on_endurance(who: Value, has: int, cost: int, clause: str) -> None:
    if cost > has:
        raise NotNow(say("{who} has only {n} endurance ({clause}).", who=who, n=has, clause=clause), "cost")


@dataclass(frozen=True, kw_only=True)
class Improvise(actions.Improvise):
    def check(self, board: Field) -> None:
        super().check(board)
        _insist_on_endurance(named(self.who), board.sheet(self.who).endurance, self.cost, "D18")


@dataclass(frozen=True, kw_only=True)
class Effort(between_fights.Effort):
    def decide(self, context: Context) -> None:
        character = context.at_rest(self.character)
        assert isinstance(character.sheet, Block)
        _insist_on_endurance(character.name, character.sheet.endurance, self.cost, "D21")
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class Rest(between_fights.Rest):
    """Rest for some `hours`, or sleep a `night`: `night_hours`, or more if `hours` says so. The clock moves on.

    With no `characters`, everyone rests who is not in a fight: in one `group`, or in all. With `ration`, each eats
    one of that item. Version 1 allows a shorter night.
    """

    def decide(self, context: Context) -> None:
        least = between_fights.house_numbers(context).night_hours
        if self.night and self.hours and self.hours < least:
            raise Malformed(say("A night takes at least {hours} hours.", hours=least), "hours")
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class Use(actions.Use):
    item: Thing


@dataclass(frozen=True, kw_only=True)
class UseItem(between_fights.UseItem):
    item: Thing


def _shown_as(entry: Entry) -> bytes:
    """Only ASCII letters are folded: Python's Unicode tables differ between its versions, and a replay must not."""
    return (entry.label or entry.name).encode().replace(b"_", b" ").strip().lower()


def _insist_on_own_label(entry: Entry, stock: Mapping[str, Entry], own: Mapping[str, Entry]) -> None:
    if entry.name in stock:
        if entry.label:
            raise Malformed(say("The rules' own entries keep their names."), "label")
    elif any(_shown_as(other) == _shown_as(entry) for name, other in {**stock, **own}.items() if name != entry.name):
        raise Malformed(say("The library has that name already. Choose another."), "label")


@dataclass(frozen=True, kw_only=True)
class DefineWeapon(stocking.DefineWeapon):
    """Add a weapon, or replace the one of that name, even one of the rules' own. Open fights keep the old one."""

    def decide(self, context: Context) -> None:
        _insist_on_own_label(self, WEAPONS, additions(context.campaign.library).weapons)
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class DefineItem(stocking.DefineItem):
    """Add an item, or replace the one of that name, even one of the rules' own. Open fights keep the old one."""

    def decide(self, context: Context) -> None:
        _insist_on_own_label(self, ITEMS, additions(context.campaign.library).items)
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class DefineEnemy(stocking.DefineEnemy):
    """Add an enemy, or replace the one of that name, even one of the rules' own. Open fights keep the old one."""

    def decide(self, context: Context) -> None:
        _insist_on_own_label(self, BESTIARY, additions(context.campaign.library).enemies)
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class Unveil(unveiling.Unveil):
    enemy_field = "bestiary"
    bestiary: Annotated[tuple[Kind, ...], Length(0, MAX_ENTRIES)] = ()

    def decide(self, context: Context) -> None:
        """It replaces no entry, so it can do no more than a set-up, and raises no flag."""
        for kind in self.bestiary:
            if kind.name in BESTIARY or kind.name in additions(context.campaign.library).enemies:
                raise Malformed(say("The library has that name already. Choose another."), "name")
            DefineEnemy(**vars(kind)).decide(context)
        super().decide(context)


@dataclass(frozen=True, kw_only=True)
class AdoptHouseRules(house_rules.AdoptHouseRules):
    shelves = ("weapons", "items", "enemies")
    weapons: Annotated[tuple[DefineWeapon, ...], Length(0, MAX_ENTRIES)] = ()
    items: Annotated[tuple[DefineItem, ...], Length(0, MAX_ENTRIES)] = ()
    enemies: Annotated[tuple[DefineEnemy, ...], Length(0, MAX_ENTRIES)] = ()


def _rounds(own: Additions) -> list[str]:
    return sorted(own.ammunition_of(one.name) for one in (WEAPONS | own.weapons).values() if one.ranged)


class D20V2(D20):
    version = 2
    commands = (
        *D20.commands,
        Improvise,
        Effort,
        Rest,
        DefineWeapon,
        DefineItem,
        DefineEnemy,
        Unveil,
        AdoptHouseRules,
        Use,
        UseItem,
        *reloading.COMMANDS,
        *judging.COMMANDS,
        *luring.COMMANDS,
        *orders.COMMANDS,
        *running.COMMANDS,
    )
    events = (
        *D20.events,
        *reloading.EVENTS,
        *order_events.EVENTS,
        *running.EVENTS,
        *judging.EVENTS,
        *leaving.EVENTS,
        *luring.EVENTS,
        SweepStopped,
    )

    tactics = in_english(
        then(D20.tactics, say("Moves given ahead are made, and orders that hold at once are followed."))
    )

    def step(self, play: Play[Field]) -> bool:
        return super().step(play) or orders.step(play, self.commands)

    def describe(self, board: Field) -> dict[str, Any]:
        return super().describe(board) | running.shown(board) | orders.shown(board)

    def admit(self, sheet: Block, library: Library) -> None:
        additions(library).admit(sheet, any_item=True)

    def known(self, name: str, library: Library) -> Known | None:
        own = additions(library)
        if entry := own.entry_called(name):
            return Known(entry.name, isinstance(entry, Weapon), isinstance(entry, Weapon) or entry.has_effect)
        return next((Known(one) for one in _rounds(own) if folded(one) == folded(name)), None)

    def things(self, library: Library) -> Sequence[str]:
        own = additions(library)
        return list(dict.fromkeys([*own.items, *own.weapons, *_rounds(own), *ITEMS, *WEAPONS]))


RULES = D20V2()
