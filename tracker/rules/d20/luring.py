"""D24: a shot that lures zombies away, outside a fight."""

from dataclasses import dataclass

from tracker.language.phrases import Term, say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.d20.between_fights import able_at_rest, block_of
from tracker.rules.d20.gear import Slug
from tracker.rules.d20.library import additions
from tracker.rules.d20.sheet_events import AmmoSpent
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.values import CharacterId, Reason


@dataclass(frozen=True, kw_only=True)
class LureFired(Event):
    """The zombies go for `who`. What comes of that is the moderator's to tell, or to set up as a fight."""

    kind = "lure_fired"
    who: str
    weapon: str
    text: str | None = None
    clause: str = "D24"


@dataclass(frozen=True, kw_only=True)
class Lure(Command):
    """Outside a fight, fire one round to draw the zombies to the shooter, so that the others can slip past."""

    command = "lure"
    giver = "actor"
    character: CharacterId
    weapon: Slug
    text: Reason | None = None

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, context: Context) -> None:
        shooter = able_at_rest(context, self.character)
        weapons, who, weapon = block_of(shooter).weapons, shooter.name, Term("weapon", self.weapon)
        slots = [slot for slot, one in enumerate(weapons) if one.name == self.weapon]
        if not slots:
            raise NotNow(say("{who} has no {weapon} (D5).", who=who, weapon=weapon), "weapon")
        if not additions(context.campaign.library).weapon(self.weapon).firearm:
            raise Malformed(say("Only a firearm is loud enough for a lure (D24)."), "weapon")
        slot = next((slot for slot in slots if weapons[slot].ammo), None)
        if slot is None:
            raise NotNow(say("{who} has no ammunition for the {weapon} (D5).", who=who, weapon=weapon), "weapon")
        context.emit(LureFired(who=shooter.id, weapon=self.weapon, text=self.text))
        left = weapons[slot].ammo - 1
        context.emit(AmmoSpent(who=shooter.id, weapon=self.weapon, slot=slot, left=left, clause="D24"))


COMMANDS = (Lure,)
EVENTS = (LureFired,)
