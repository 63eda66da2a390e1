"""Every commitment, throw and face."""

from dataclasses import dataclass
from typing import Annotated

from tracker.fairness.dice import THROWS
from tracker.rules.events import Event
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Chain, Fight, Joining, Pause, Throw, die_key
from tracker.rules.values import Hash, Since


@dataclass(frozen=True, kw_only=True)
class ChainCommitted(Event):
    """A chain for free rolls, logged before the one ahead of it begins."""

    kind = "chain_committed"
    nonce: str
    anchor: Hash

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        live = (chain for chain in campaign.chains if chain.throws < THROWS)
        campaign.chains = (*live, Chain(nonce=self.nonce, anchor=self.anchor, link=self.anchor))


@dataclass(frozen=True, kw_only=True)
class PepperCommitted(Event):
    kind = "pepper_committed"
    who: str
    commitment: Hash

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        if fight.version > 1:
            throws = fight.chain.throws if fight.chain else 0
            earlier = fight.joinings.get(self.who, ())
            used = (*earlier[:1], *(one for one in earlier[1:] if one.throws < throws))
            fight.joinings[self.who] = (*used, Joining(n=n, throws=throws, commitment=self.commitment))
            return
        fight.peppers[self.who] = self.commitment
        character = campaign.characters[self.who]
        if character.pepper_is_out(fight.number):
            campaign.update(self.who, fresh_peppers=(*character.fresh_peppers, fight.number))


@dataclass(frozen=True, kw_only=True)
class ThrowOpened(Event):
    kind = "throw_opened"
    throw: int
    link: Hash
    outside: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if fight:
            fight.chain, fight.pause = changed(fight.chain, link=self.link, throws=self.throw, skipped=0), None
        else:
            campaign.chains = (changed(campaign.chains[0], link=self.link, throws=self.throw), *campaign.chains[1:])


@dataclass(frozen=True, kw_only=True)
class DieRolled(Event):
    kind = "die_rolled"
    label: str
    sides: int
    face: int
    throw: int | None = None


@dataclass(frozen=True, kw_only=True)
class SecretDieRolled(Event):
    """All that the group learns of a secret bite check."""

    kind = "secret_die_rolled"
    who: str
    label: str
    sides: int
    throw: int
    pepper_at: Annotated[int, Since(2)] = 0
    """The event that committed its pepper."""

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if fight:
            fight.take_note(self.who, "bite_check")


@dataclass(frozen=True, kw_only=True)
class DiceAwaited(Event):
    kind = "dice_awaited"
    pause: Pause

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.pause = self.pause
        if fight.panel and self.pause.throw:
            fight.panel = changed(fight.panel, asked_at=n)


@dataclass(frozen=True, kw_only=True)
class FacesTyped(Event):
    kind = "faces_typed"

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.pause = None


@dataclass(frozen=True, kw_only=True)
class Die:
    label: str
    sides: int


@dataclass(frozen=True, kw_only=True)
class DiceRemembered(Event):
    """The dice of one throw that a rewind took back. If they are called for again, they show the same faces."""

    kind = "dice_remembered"
    throw: int
    key: str
    dice: tuple[Die, ...]

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        throw = Throw(number=self.throw, key=self.key)
        fight.known.update((die_key(die.label, die.sides), throw) for die in self.dice)


@dataclass(frozen=True, kw_only=True)
class RollMade(Event):
    """A free roll, outside any fight."""

    kind = "roll_made"
    dice: str
    faces: tuple[int, ...]
    total: int


EVENTS = (
    ChainCommitted,
    PepperCommitted,
    ThrowOpened,
    DieRolled,
    SecretDieRolled,
    DiceAwaited,
    FacesTyped,
    DiceRemembered,
    RollMade,
)
