"""What witnesses add to the log. Their signatures stand in the commands that make these events."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated

from tracker.rules.events import Event
from tracker.rules.panel import Panel, Seat
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight, Member
from tracker.rules.values import Hash, Length, MemberId

MAX_WITNESSES = 16


@dataclass(frozen=True, kw_only=True)
class KeyEnrolled(Event):
    """Replaces the member's key. A fight that has named the old one keeps it."""

    kind = "key_enrolled"
    member: str
    key: Hash

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.members[self.member] = changed(campaign.members[self.member], key=self.key)


@dataclass(frozen=True, kw_only=True)
class Witness:
    member: MemberId
    key: Hash


@dataclass(frozen=True, kw_only=True)
class WitnessesNamed(Event):
    """`root` is that of the tree just before this event's command."""

    kind = "witnesses_named"
    root: Hash
    witnesses: Annotated[tuple[Witness, ...], Length(1, MAX_WITNESSES)]

    def panel(self, n: int) -> Panel:
        seats = tuple(Seat(member=one.member, key=one.key) for one in self.witnesses)
        return Panel(root=self.root, seats=seats, asked_at=n)

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        fight.panel = self.panel(n)

    def assume(self, campaign: CampaignState) -> None:
        for one in self.witnesses:
            campaign.members[one.member] = Member(
                id=one.member, name=one.member, role="witness", digest="", key=one.key
            )


@dataclass(frozen=True, kw_only=True)
class PanelEvent(Event, ABC):
    @abstractmethod
    def after(self, panel: Panel, n: int) -> Panel: ...

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        # A cosignature on the end finds no fight in the campaign.
        if fight and fight.panel:
            fight.panel = self.after(fight.panel, n)


@dataclass(frozen=True, kw_only=True)
class WitnessAnchored(PanelEvent):
    """`size` is that of the cosigned checkpoint, here and in the next two."""

    kind = "witness_anchored"
    member: str
    anchor: Hash
    size: int

    def after(self, panel: Panel, n: int) -> Panel:
        return panel.amended(self.member, link=self.anchor, cosigned=self.size)


@dataclass(frozen=True, kw_only=True)
class LinkGiven(PanelEvent):
    kind = "link_given"
    member: str
    throw: int
    link: Hash
    size: int

    def after(self, panel: Panel, n: int) -> Panel:
        return panel.amended(self.member, link=self.link, throw=self.throw, cosigned=self.size)


@dataclass(frozen=True, kw_only=True)
class EndCosigned(PanelEvent):
    kind = "end_cosigned"
    member: str
    size: int

    def after(self, panel: Panel, n: int) -> Panel:
        return changed(panel.amended(self.member, cosigned=self.size), end_cosigned_at=n)


@dataclass(frozen=True, kw_only=True)
class WitnessDropped(PanelEvent):
    kind = "witness_dropped"
    member: str

    def after(self, panel: Panel, n: int) -> Panel:
        return panel.amended(self.member, dropped=True)


@dataclass(frozen=True, kw_only=True)
class ThrowAbandoned(PanelEvent):
    """A throw that was asked of the witnesses is never opened. The host may have known its faces."""

    kind = "throw_abandoned"
    throw: int

    def after(self, panel: Panel, n: int) -> Panel:
        return changed(panel, abandoned=panel.abandoned + 1)

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight and fight.chain
        super().apply(campaign, fight, n)
        fight.chain, fight.pause = changed(fight.chain, throws=self.throw, skipped=fight.chain.skipped + 1), None


EVENTS = (KeyEnrolled, WitnessesNamed, WitnessAnchored, LinkGiven, EndCosigned, WitnessDropped, ThrowAbandoned)
