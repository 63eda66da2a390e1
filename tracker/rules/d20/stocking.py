"""Adding a campaign's own weapons, items and enemies to its library, and listing all that it can use."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.d20.bestiary import BESTIARY, Kind
from tracker.rules.d20.gear import ITEMS, WEAPONS, Item, Weapon
from tracker.rules.d20.library import MAX_ENTRIES, Additions, additions
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.shapes import fields_of
from tracker.rules.state import CampaignState, Fight

Entry = Weapon | Item | Kind
_STOCK: Mapping[type, Mapping[str, Entry]] = {Weapon: WEAPONS, Item: ITEMS, Kind: BESTIARY}


@dataclass(frozen=True, kw_only=True)
class LibraryChanged(Event):
    """Each entry replaces the one of its name, if there is one."""

    kind = "library_changed"
    entries: Additions

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.library = additions(campaign.library) | self.entries


@dataclass(frozen=True, kw_only=True)
class Stock(Command):
    choice = "library"


def _insist_on_room(context: Context, name: str, built_in: Mapping[str, object], own: Mapping[str, object]) -> None:
    if name in built_in and context.version == 1:
        raise Malformed(say("The rules' own {name} cannot be replaced. Choose another name.", name=name), "name")
    if name not in own and len(own) >= MAX_ENTRIES:
        raise NotNow(
            say("A library holds at most {most} weapons, and as many items and enemies.", most=MAX_ENTRIES), "name"
        )


@dataclass(frozen=True, kw_only=True)
class DefineWeapon(Stock, Weapon):
    """Add a weapon, or replace the campaign's own of that name. Fights that already use it keep the old one."""

    command = "define_weapon"

    def decide(self, context: Context) -> None:
        _insist_on_room(context, self.name, WEAPONS, additions(context.campaign.library).weapons)
        context.emit(LibraryChanged(entries=Additions(weapons={self.name: Weapon(**vars(self))})))


@dataclass(frozen=True, kw_only=True)
class DefineItem(Stock, Item):
    """Add an item, or replace the campaign's own of that name. Fights that already use it keep the old one."""

    command = "define_item"

    def decide(self, context: Context) -> None:
        _insist_on_room(context, self.name, ITEMS, additions(context.campaign.library).items)
        context.emit(LibraryChanged(entries=Additions(items={self.name: Item(**vars(self))})))


@dataclass(frozen=True, kw_only=True)
class DefineEnemy(Stock, Kind):
    """Add a kind of enemy, or replace the campaign's own of that name. Fights that already use it keep the old one."""

    command = "define_enemy"

    def decide(self, context: Context) -> None:
        library = additions(context.campaign.library)
        _insist_on_room(context, self.name, BESTIARY, library.enemies)
        library.admit(self)
        context.emit(LibraryChanged(entries=Additions(enemies={self.name: Kind(**vars(self))})))


def catalogue(library: Additions, version: int) -> dict[str, Any]:
    return {
        "weapons": _listed(WEAPONS, library.weapons, version),
        "items": _listed(ITEMS, library.items, version),
        "enemies": _listed(BESTIARY, library.enemies, version),
    }


def _listed(built_in: Mapping[str, Any], own: Mapping[str, Any], version: int) -> list[dict[str, Any]]:
    entries = {**built_in, **{name: own[name] for name in sorted(own)}}
    return [shown(entry, version) for entry in entries.values()]


def shown(entry: Entry, version: int) -> dict[str, Any]:
    """With the fields that this version has. A changed entry of the rules' own also has its `usual` form."""
    kind: type = type(entry)
    later = {field.name for field in fields_of(kind) if field.shape.since > version}
    stock = _STOCK[kind].get(entry.name)
    usual = {"usual": asdict(stock)} if stock and stock != entry else {}
    return {**{name: value for name, value in asdict(entry).items() if name not in later}, "custom": not stock, **usual}


COMMANDS = (DefineWeapon, DefineItem, DefineEnemy)
EVENTS = (LibraryChanged,)
