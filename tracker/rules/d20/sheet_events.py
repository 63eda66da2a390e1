"""What changes a sheet, in a fight or between fights."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from tracker.rules.d20.gear import Item
from tracker.rules.d20.sheets import Block, Enemy
from tracker.rules.events import Conduct, Event, SheetEvent
from tracker.rules.shapes import changed
from tracker.rules.values import Some

Cause = Literal["attack", "item", "flight", "climb", "improvise", "effort", "rest", "ruling"]


@dataclass(frozen=True, kw_only=True)
class LifeChanged(SheetEvent[Block]):
    kind = "life_changed"
    before: int
    after: int
    cause: Cause
    by: str | None = None
    """The attacker, or whoever used the item."""
    clause: str | None = None

    def rewritten(self, sheet: Block) -> Block:
        return changed(sheet, life=self.after)


@dataclass(frozen=True, kw_only=True)
class EnduranceChanged(SheetEvent[Block]):
    kind = "endurance_changed"
    before: int
    after: int
    cause: Cause
    clause: str | None = None

    def rewritten(self, sheet: Block) -> Block:
        return changed(sheet, endurance=self.after)

    def conduct(self) -> Conduct:
        return Conduct(refreshed=(self.who,) if self.cause == "item" else ())


@dataclass(frozen=True, kw_only=True)
class AmmoSpent(SheetEvent[Block]):
    kind = "ammo_spent"
    weapon: str
    slot: int
    """Its place in the sheet's `weapons`, from 0: someone may carry two pistols."""
    left: int
    clause: str = "D5"

    def rewritten(self, sheet: Block) -> Block:
        weapons = list(sheet.weapons)
        weapons[self.slot] = changed(weapons[self.slot], ammo=self.left)
        return changed(sheet, weapons=tuple(weapons))


@dataclass(frozen=True, kw_only=True)
class ItemSpent(SheetEvent[Block]):
    kind = "item_spent"
    item: str
    left: int
    clause: str

    def rewritten(self, sheet: Block) -> Block:
        return changed(sheet, items={**sheet.items, self.item: self.left})


@dataclass(frozen=True, kw_only=True)
class EnemyChanged(SheetEvent[Block]):
    """A ruling's changes to an enemy, other than to its life and endurance."""

    kind = "enemy_changed"
    before: Annotated[dict[str, Any], Some(Enemy)]
    after: Annotated[dict[str, Any], Some(Enemy)]
    clause: str = "D18"

    @classmethod
    def between(cls, who: str, before: Enemy, after: Enemy) -> list[Event]:
        differing = (name for name in vars(after) if getattr(before, name) != getattr(after, name))
        new = {name: getattr(after, name) for name in differing if name not in ("life", "endurance")}
        old = {name: value for name in new if (value := getattr(before, name)) is not None}
        return [cls(who=who, before=old, after=new)] if new else []

    def rewritten(self, sheet: Block) -> Block:
        return changed(sheet, **self.after)


def life_to(who: str, sheet: Block, wanted: int, cause: Cause, clause: str, by: str | None = None) -> list[Event]:
    """Life stays between 0 and its maximum. No event if it doesn't move."""
    after = max(0, min(wanted, sheet.max_life))
    if after == sheet.life:
        return []
    return [LifeChanged(who=who, before=sheet.life, after=after, cause=cause, by=by, clause=clause)]


def endurance_to(who: str, sheet: Block, wanted: int, cause: Cause, clause: str) -> list[Event]:
    """Endurance stays between 0 and its maximum. No event if it doesn't move."""
    after = max(0, min(wanted, sheet.max_endurance))
    if after == sheet.endurance:
        return []
    return [EnduranceChanged(who=who, before=sheet.endurance, after=after, cause=cause, clause=clause)]


def effects_of(item: Item, user: str, target: str, sheet: Block, clause: str) -> list[Event]:
    """D10: what an item does to the one who gets it. D26: only characters have infections."""
    return [
        *life_to(target, sheet, item.revives or sheet.life + item.life, "item", clause, by=user),
        *endurance_to(target, sheet, sheet.endurance + item.endurance, "item", clause),
        *(() if isinstance(sheet, Enemy) else item.treatment(target, "D26")),
    ]


def pool_changes(who: str, before: Block, after: Block) -> list[Event]:
    """Even in a ruling, life and endurance change by their own events, so that a reader can follow them."""
    events: list[Event] = []
    if after.life != before.life:
        events.append(LifeChanged(who=who, before=before.life, after=after.life, cause="ruling"))
    if after.endurance != before.endurance:
        events.append(EnduranceChanged(who=who, before=before.endurance, after=after.endurance, cause="ruling"))
    return events


EVENTS = (LifeChanged, EnduranceChanged, AmmoSpent, ItemSpent, EnemyChanged)
