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
from tracker.rules.state import CampaignState, Fight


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


def _insist_on_room(name: str, built_in: Mapping[str, object], own: Mapping[str, object]) -> None:
    if name in built_in:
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
        _insist_on_room(self.name, WEAPONS, additions(context.campaign.library).weapons)
        context.emit(LibraryChanged(entries=Additions(weapons={self.name: Weapon(**vars(self))})))


@dataclass(frozen=True, kw_only=True)
class DefineItem(Stock, Item):
    """Add an item, or replace the campaign's own of that name. Fights that already use it keep the old one."""

    command = "define_item"

    def decide(self, context: Context) -> None:
        _insist_on_room(self.name, ITEMS, additions(context.campaign.library).items)
        context.emit(LibraryChanged(entries=Additions(items={self.name: Item(**vars(self))})))


@dataclass(frozen=True, kw_only=True)
class DefineEnemy(Stock, Kind):
    """Add a kind of enemy, or replace the campaign's own of that name. Fights that already use it keep the old one."""

    command = "define_enemy"

    def decide(self, context: Context) -> None:
        library = additions(context.campaign.library)
        _insist_on_room(self.name, BESTIARY, library.enemies)
        library.admit(self)
        context.emit(LibraryChanged(entries=Additions(enemies={self.name: Kind(**vars(self))})))


def catalogue(library: Additions) -> dict[str, Any]:
    return {
        "weapons": _listed(WEAPONS, library.weapons),
        "items": _listed(ITEMS, library.items),
        "enemies": _listed(BESTIARY, library.enemies),
    }


def _listed(built_in: Mapping[str, Any], own: Mapping[str, Any]) -> list[dict[str, Any]]:
    entries = [*built_in.values(), *(own[name] for name in sorted(own))]
    return [{**asdict(entry), "custom": entry.name in own} for entry in entries]


COMMANDS = (DefineWeapon, DefineItem, DefineEnemy)
EVENTS = (LibraryChanged,)
