"""H25: using a thing that cures an infection or buys time."""

from dataclasses import dataclass
from typing import cast

from tracker.language.phrases import Term, say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.remedies import UseAtRest
from tracker.rules.events import SheetEvent
from tracker.rules.horde.library import armoury
from tracker.rules.horde.sheet import HordeSheet
from tracker.rules.refusal import NotNow, has_status


@dataclass(frozen=True, kw_only=True)
class RemedyUsed(SheetEvent[HordeSheet]):
    """One is spent. `infection_treated` follows."""

    kind = "remedy_used"
    item: str
    target: str
    clause: str = "H25"

    def rewritten(self, sheet: HordeSheet) -> HordeSheet:
        return sheet.without(self.item, 1)


@dataclass(frozen=True, kw_only=True)
class UseItem(UseAtRest):
    """Use a remedy outside a fight, on its owner or on the character named as `target`. It is always spent."""

    def decide(self, context: Context) -> None:
        user, item = context.at_rest(self.character), Term("item", self.item)
        sheet = cast(HordeSheet, user.sheet)
        target = context.at_rest(self.target or user.id, "target")
        context.insist_on_group(target.id, user.group, "target")
        if not sheet.able and target.id != user.id:
            raise NotNow(has_status(user.name, sheet.status), "target")
        if not sheet.count_of(self.item):
            raise NotNow(say("{who} has none of that: {item}.", who=user.name, item=item), "item")
        entry = armoury(context.campaign.library).entry(self.item)
        if not (entry and entry.treats):
            raise NotNow(say("That neither cures an infection nor buys time: {item}.", item=item), "item")
        context.emit(RemedyUsed(who=user.id, item=entry.name, target=target.id))
        for event in entry.treatment(target.id, "H25"):
            context.emit(event)
