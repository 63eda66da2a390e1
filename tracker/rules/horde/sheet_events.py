"""Wounds and recovery, in a fight or out of one."""

from dataclasses import dataclass
from typing import Literal

from tracker.rules.events import SheetEvent
from tracker.rules.horde.sheet import HordeSheet
from tracker.rules.shapes import changed


@dataclass(frozen=True, kw_only=True)
class StaminaChanged(SheetEvent[HordeSheet]):
    """`cause` is `hit`, `rest` or `ruling`."""

    kind = "stamina_changed"
    before: int
    after: int
    cause: str
    clause: str | None = None

    def rewritten(self, sheet: HordeSheet) -> HordeSheet:
        return changed(sheet, stamina=self.after)


@dataclass(frozen=True, kw_only=True)
class DefenceRestored(SheetEvent[HordeSheet]):
    kind = "defence_restored"
    before: int
    after: int
    cause: Literal["fight_over", "rest"]
    clause: str = "H17"

    def rewritten(self, sheet: HordeSheet) -> HordeSheet:
        return changed(sheet, defence=self.after)


@dataclass(frozen=True, kw_only=True)
class ArmourRepaired(SheetEvent[HordeSheet]):
    kind = "armour_repaired"
    before: int
    after: int
    clause: str = "H17"

    def rewritten(self, sheet: HordeSheet) -> HordeSheet:
        return changed(sheet, armour=self.after)


EVENTS = (StaminaChanged, DefenceRestored, ArmourRepaired)
