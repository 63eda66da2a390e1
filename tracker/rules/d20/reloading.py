"""D21: moving ammunition between a character's items and a weapon, outside fights."""

from dataclasses import dataclass

from tracker.language.phrases import Term, say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.gear import insist_on_room
from tracker.rules.carrying import Amount
from tracker.rules.commands import Command
from tracker.rules.d20.gear import Slug
from tracker.rules.d20.library import Additions, additions
from tracker.rules.d20.sheets import Block
from tracker.rules.events import Conduct, Event, SheetEvent
from tracker.rules.refusal import Malformed, NotNow, NotYours
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.things import Thing, folded
from tracker.rules.values import CharacterId


@dataclass(frozen=True, kw_only=True)
class AmmunitionChosen(Event):
    """From here on, every weapon of this name is loaded with `item`."""

    kind = "ammunition_chosen"
    who: str
    weapon: str
    item: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.library = additions(campaign.library) | Additions(ammunition={self.weapon: self.item})

    def conduct(self) -> Conduct:
        return Conduct(redefined=(self.weapon,))


@dataclass(frozen=True, kw_only=True)
class WeaponLoaded(SheetEvent[Block]):
    """It is unloaded if `after` is below `before`."""

    kind = "weapon_loaded"
    weapon: str
    slot: int
    item: str
    before: int
    after: int
    clause: str = "D21"

    def rewritten(self, sheet: Block) -> Block:
        weapons = list(sheet.weapons)
        weapons[self.slot] = changed(weapons[self.slot], ammo=self.after)
        return changed(sheet.given(self.item, self.before - self.after), weapons=tuple(weapons))


@dataclass(frozen=True, kw_only=True)
class Loading(Command):
    giver = "actor"
    character: CharacterId
    weapon: Slug
    count: Amount | None = None

    @property
    def actor(self) -> str:
        return self.character

    def slots(self, context: Context) -> tuple[Block, list[int]]:
        """The sheet, and where it has this weapon, the emptiest first."""
        character = context.at_rest(self.character)
        sheet = character.sheet
        assert isinstance(sheet, Block)
        slots = [slot for slot, one in enumerate(sheet.weapons) if one.name == self.weapon]
        if not slots:
            lack = say("{who} has none of that: {item}.", who=character.name, item=Term("weapon", self.weapon))
            raise NotNow(lack, "weapon")
        if not additions(context.campaign.library).weapon(self.weapon).ranged:
            raise Malformed(say("That weapon needs no ammunition."), "weapon")
        return sheet, sorted(slots, key=lambda slot: sheet.weapons[slot].ammo)

    def shift(self, context: Context, sheet: Block, slot: int, item: str, *, inwards: bool) -> None:
        before, name = sheet.weapons[slot].ammo, context.campaign.characters[self.character].name
        has = sheet.count_of(item) if inwards else before
        if not has or (self.count or has) > has:
            lack = say("{who} has only {n:,} of that: {item}.") if has else say("{who} has none of that: {item}.")
            raise NotNow(lack.given(who=name, n=has, item=Term("item", item)), "count")
        after = before + (self.count or has) * (1 if inwards else -1)
        context.emit(
            WeaponLoaded(who=self.character, weapon=self.weapon, slot=slot, item=item, before=before, after=after)
        )
        insist_on_room(context, self.character, context.campaign.group_of(self.character))


@dataclass(frozen=True, kw_only=True)
class Reload(Loading):
    """Load a weapon from its owner's items: `count` rounds, or all.

    Its ammunition is `pistol_ammo` for a pistol, and so on, until an `item` such as `9 mm` is named for it.
    """

    command = "reload"
    item: Thing | None = None

    def decide(self, context: Context) -> None:
        sheet, slots = self.slots(context)
        library = additions(context.campaign.library)
        item = library.ammunition_of(self.weapon)
        if self.item and folded(self.item) != folded(item):
            item = sheet.own_name(self.item) or self.item
            if library.entry_called(item):
                raise Malformed(say("That is no ammunition."), "item")
            if self.weapon in library.ammunition and context.giver.role != "moderator":
                raise NotYours(say("Only a moderator can change what a weapon is loaded with."), "item")
            context.emit(AmmunitionChosen(who=self.character, weapon=self.weapon, item=item))
        self.shift(context, sheet, slots[0], item, inwards=True)


@dataclass(frozen=True, kw_only=True)
class Unload(Loading):
    """Take `count` rounds, or all, out of a weapon and into its owner's items, from where they can be handed on."""

    command = "unload"

    def discretion(self, context: Context) -> str | None:
        """Unloading another's weapon disarms them."""
        member = context.campaign.members[context.order.by]
        return "gear" if member.role == "moderator" and self.character not in member.characters else None

    def decide(self, context: Context) -> None:
        sheet, slots = self.slots(context)
        item = additions(context.campaign.library).ammunition_of(self.weapon)
        self.shift(context, sheet, slots[-1], item, inwards=False)


COMMANDS = (Reload, Unload)
EVENTS = (AmmunitionChosen, WeaponLoaded)
