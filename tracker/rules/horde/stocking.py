"""Putting a thing in the campaign's library, and what the library is known to hold."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from tracker.language.phrases import say
from tracker.rules.campaign import house_rules
from tracker.rules.campaign.context import Context
from tracker.rules.carrying import Known
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.horde.library import MAX_ENTRIES, Armoury, Gear, armoury
from tracker.rules.refusal import NotNow
from tracker.rules.state import CampaignState, Fight
from tracker.rules.things import folded
from tracker.rules.values import Length


@dataclass(frozen=True, kw_only=True)
class ItemDefined(Event):
    """It replaces the entry of its name, if there is one."""

    kind = "item_defined"
    entry: Gear

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.library = armoury(campaign.library).holding((self.entry,))


@dataclass(frozen=True, kw_only=True)
class DefineItem(Command, Gear):
    """Say what carrying a thing does, or replace what was said. Fights that already use it keep the old entry."""

    command = "define_item"
    choice = "library"

    def decide(self, context: Context) -> None:
        library = armoury(context.campaign.library)
        if len(library.items) >= MAX_ENTRIES and not library.entry(self.name):
            raise NotNow(say("A library holds at most {most} items.", most=MAX_ENTRIES), "name")
        context.emit(ItemDefined(entry=Gear(**vars(self))))


@dataclass(frozen=True, kw_only=True)
class AdoptHouseRules(house_rules.AdoptHouseRules):
    shelves = ("items",)
    items: Annotated[tuple[DefineItem, ...], Length(0, MAX_ENTRIES)] = ()


def catalogue(library: Armoury) -> dict[str, Any]:
    return {"items": [{**asdict(entry), "custom": True} for entry in library.items]}


def rounds(library: Armoury) -> list[str]:
    return [entry.ammunition for entry in library.items if entry.ammunition]


def known(name: str, library: Armoury) -> Known | None:
    wanted = folded(name)
    spent = next((one for one in rounds(library) if folded(one) == wanted), None)
    if entry := library.entry(name):
        return Known(entry.name, matters=entry.fights or entry.treats or spent is not None)
    return Known(spent) if spent else None
