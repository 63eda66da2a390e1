"""The events of rolls that are for a character or a target, that are asked for, or that are secret."""

from dataclasses import dataclass

from tracker.rules.events import Event
from tracker.rules.roll_terms import AskedRoll, Needs, Opening, SecretRoll, Terms
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import Hash


@dataclass(frozen=True, kw_only=True)
class RollJudged(Event):
    """One character's roll, or one for nobody. `success` is None if it had no target."""

    kind = "roll_judged"
    who: str | None = None
    dice: str
    reason: str | None = None
    faces: tuple[int, ...]
    dropped: tuple[int, ...]
    total: int
    against: str | None = None
    name: str | None = None
    target: int | None = None
    needs: Needs | None = None
    success: bool | None = None


@dataclass(frozen=True, kw_only=True)
class RollAsked(Event):
    kind = "roll_asked"
    who: str
    terms: Terms

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.asked_rolls = (*campaign.asked_rolls, AskedRoll(id=f"a{n}", terms=self.terms))


@dataclass(frozen=True, kw_only=True)
class AskClosed(Event):
    kind = "ask_closed"
    ask: str
    who: str
    rolled: bool

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.asked_rolls = tuple(one for one in campaign.asked_rolls if one.id != self.ask)


@dataclass(frozen=True, kw_only=True)
class SecretRollMade(Event):
    """The roll is known by the number of the event after this one, which holds its secret."""

    kind = "secret_roll_made"
    by: str
    key: Hash
    commitment: Hash

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        roll = SecretRoll(by=self.by, key=self.key, commitment=self.commitment)
        campaign.secret_rolls = {**campaign.secret_rolls, str(n + 1): roll}


@dataclass(frozen=True, kw_only=True)
class RolledInSecret(Event):
    """One event, however many dice and characters it has. The pepper salts its hash."""

    kind = "rolled_in_secret"
    secret = True
    opening: Opening
    results: tuple[RollJudged, ...]


@dataclass(frozen=True, kw_only=True)
class RollWithheld(Event):
    """Stands in for a secret roll that a reader may not see. It is never written to a log."""

    kind = "withheld"


@dataclass(frozen=True, kw_only=True)
class RollRevealed(Event):
    kind = "roll_revealed"
    roll: int

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.secret_rolls = {key: one for key, one in campaign.secret_rolls.items() if key != str(self.roll)}


EVENTS = (RollJudged, RollAsked, AskClosed, SecretRollMade, RolledInSecret, RollRevealed)
