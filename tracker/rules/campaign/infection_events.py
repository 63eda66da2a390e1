"""Bites and rulings on infections, open and secret, and the clock that they count down on."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from tracker.rules.events import Event
from tracker.rules.state import FIRST_GROUP, CampaignState, Fight, Mark
from tracker.rules.values import CharacterId, Hash, Hours, Reason, Since


def _mark(campaign: CampaignState, fight: Fight | None, n: int, who: str, hours: int | None, **kind: bool) -> None:
    deadline = None if hours is None else campaign.clock_of(who) + hours * 60
    mark = Mark(n=n, deadline=deadline, fight=fight.number if fight else None, **{"bite": False, **kind})
    campaign.update(who, marks=(*campaign.characters[who].marks, mark))


@dataclass(frozen=True, kw_only=True)
class Bitten(Event):
    """`hours` is what this bite leaves. An earlier deadline stands."""

    kind = "bitten"
    who: str
    hours: int
    left: int
    clause: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        _mark(campaign, fight, n, self.who, self.hours, bite=True)
        if fight:
            fight.take_note(self.who, "bite")


@dataclass(frozen=True, kw_only=True)
class BiteEscaped(Event):
    kind = "bite_escaped"
    who: str
    sides: int
    face: int
    clause: str


@dataclass(frozen=True, kw_only=True)
class BiteChecked(Event):
    """A secret check. It looks the same from outside whether it bit or not."""

    kind = "bite_checked"
    secret = True
    who: str
    pepper: Hash
    pepper_at: Annotated[int, Since(2)] = 0
    salt: str
    label: str
    sides: int
    face: int
    throw: int
    bitten: bool
    hours: int
    left: int
    clause: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if self.bitten:
            character, number = campaign.characters[self.who], fight.number if fight else None
            hidden = character.hides(n, number, self.pepper_at)
            exposed = not hidden and character.may_withhold(n, number, self.pepper_at)
            _mark(campaign, fight, n, self.who, self.hours, bite=True, secret=hidden, exposed=exposed)


@dataclass(frozen=True, kw_only=True)
class InfectionRuled(Event):
    """Sets the time left, whatever it was. With no `hours`, a cure."""

    kind = "infection_ruled"
    who: str
    hours: int | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if fight is None:
            # No rewind can reach behind this any more, so the older marks have done their work.
            campaign.update(self.who, marks=(), last_fight=None)
        else:
            fight.take_note(self.who, "infected" if self.hours else "cured")
        _mark(campaign, fight, n, self.who, self.hours)


@dataclass(frozen=True, kw_only=True)
class SecretRulingMade(Event):
    """All that the group learns of a secret ruling."""

    kind = "secret_ruling_made"
    who: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        # The ruling may be a cure, so the group cannot go on counting down from an exposed bite.
        campaign.update(self.who, marks=campaign.characters[self.who].unexposed().marks)
        if fight is None:
            campaign.update(self.who, last_fight=None)


@dataclass(frozen=True, kw_only=True)
class InfectionRuledInSecret(Event):
    kind = "infection_ruled_in_secret"
    secret = True
    who: CharacterId
    reason: Reason
    salt: str
    hours: Hours | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        _mark(campaign, fight, n, self.who, self.hours, secret=True)


@dataclass(frozen=True, kw_only=True)
class Withheld(Event):
    """Stands in for a secret event that an audit's reader may not see. It is never written to a log."""

    kind = "withheld"
    who: str
    bite: bool
    check: dict[str, Any] | None = field(default=None, compare=False)
    """Of a bite check: the throw's `key`, the pepper's `commitment` and the public `fields`, to audit it later."""

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        # An unseen ruling may undo any secret that the file did show, so the audit expects no death from those.
        if not self.bite and self.who in campaign.characters:
            marks = campaign.characters[self.who].marks
            campaign.update(self.who, marks=tuple(mark for mark in marks if not mark.secret))


@dataclass(frozen=True, kw_only=True)
class ClockAdvanced(Event):
    kind = "clock_advanced"
    before: int
    after: int
    group: Annotated[str | None, Since(2)] = None
    """Left out while there is no group but the first."""

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.update_group(self.group or FIRST_GROUP, clock=self.after, moved_at=n)


EVENTS = (Bitten, BiteEscaped, BiteChecked, InfectionRuled, SecretRulingMade, InfectionRuledInSecret, ClockAdvanced)
