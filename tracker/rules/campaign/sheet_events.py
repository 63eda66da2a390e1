"""What happens to a character, in a fight or out of one."""

from dataclasses import dataclass

from tracker.rules.board import Sheet, SheetFields
from tracker.rules.events import Event, SheetChanged, SheetEvent
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Character, Fight


@dataclass(frozen=True, kw_only=True)
class CharacterAdded(Event):
    kind = "character_added"
    who: str
    name: str
    sheet: Sheet

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.characters[self.who] = Character(id=self.who, name=self.name, sheet=self.sheet)


@dataclass(frozen=True, kw_only=True)
class CharacterRenamed(Event):
    kind = "character_renamed"
    who: str
    name: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.update(self.who, name=self.name)
        if fight:
            fight.names[self.who] = self.name


@dataclass(frozen=True, kw_only=True)
class OrdersGiven(SheetEvent[Sheet]):
    kind = "orders_given"
    orders: SheetFields

    def rewritten(self, sheet: Sheet) -> Sheet:
        return changed(sheet, **self.orders)

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        # Orders outlive a rewind, so unlike other changes to a sheet they don't stand in its way.
        if fight:
            self.change(fight.board)
        else:
            campaign.update(self.who, sheet=self.rewritten(campaign.characters[self.who].sheet))


@dataclass(frozen=True, kw_only=True)
class CharacterDied(SheetEvent[Sheet]):
    """Also reveals their secrets."""

    kind = "character_died"
    cause: str
    clause: str | None = None
    clock: int | None = None
    """The deadline, for a death by infection."""

    def rewritten(self, sheet: Sheet) -> Sheet:
        return changed(sheet, dead=True)

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        SecretsRevealed(who=self.who).apply(campaign, fight, n)
        super().apply(campaign, fight, n)
        if fight:
            fight.take_note(self.who, "death")


@dataclass(frozen=True, kw_only=True)
class CharacterRetired(Event):
    kind = "character_retired"
    who: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.update(self.who, retired=True, last_fight=None)


@dataclass(frozen=True, kw_only=True)
class CharacterReturned(Event):
    """A death or a retirement is taken back, and with it any infection."""

    kind = "character_returned"
    who: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        sheet = changed(campaign.characters[self.who].sheet, dead=False)
        campaign.update(self.who, sheet=sheet, retired=False, marks=(), last_fight=None)


@dataclass(frozen=True, kw_only=True)
class SecretsRevealed(Event):
    """Everyone may now see this character's withheld events."""

    kind = "secrets_revealed"
    who: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        character = campaign.characters[self.who]
        campaign.update(
            self.who,
            marks=tuple(changed(mark, secret=False, exposed=False) for mark in character.marks),
            revealed_at=n,
            revealed_fight=character.fight or character.last_fight,
            fights_at_reveal=campaign.fights_started,
            fresh_peppers=(),
        )


EVENTS = (
    CharacterAdded,
    CharacterRenamed,
    SheetChanged,
    OrdersGiven,
    CharacterDied,
    CharacterRetired,
    CharacterReturned,
    SecretsRevealed,
)
