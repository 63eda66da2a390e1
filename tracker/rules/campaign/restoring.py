"""Declaring that the campaign was restored from an older backup, and resuming the fights that were open."""

from dataclasses import dataclass
from typing import Annotated, Any

from tracker.fairness.lineage import MAX_RESTORES
from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.witnessing import go_on_without
from tracker.rules.commands import Action, Command
from tracker.rules.events import Event
from tracker.rules.lineage import Restore
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import Between, Number, Reason


@dataclass(frozen=True, kw_only=True)
class RestoreDeclared(Event):
    """`lost` is the size of the highest lost receipt that is known, or 0."""

    kind = "restore_declared"
    reason: str
    lost: int

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.restores = (*campaign.restores, Restore(n=n, reason=self.reason, lost=self.lost))
        campaign.unresumed = tuple(sorted(campaign.fights))


@dataclass(frozen=True, kw_only=True)
class LossRaised(Event):
    """Of the latest restore."""

    kind = "loss_raised"
    lost: int

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.restores = (*campaign.restores[:-1], changed(campaign.restores[-1], lost=self.lost))


@dataclass(frozen=True, kw_only=True)
class FightResumed(Event):
    """The fight was open across a restore."""

    kind = "fight_resumed"

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        assert fight
        campaign.unresumed = tuple(one for one in campaign.unresumed if one != fight.number)

    def assume(self, campaign: CampaignState) -> None:
        campaign.unresumed = tuple(campaign.fights)


@dataclass(frozen=True, kw_only=True)
class DeclareRestore(Command):
    """Say that the campaign was restored from an older backup."""

    command = "declare_restore"
    choice = "restored"
    reason: Reason
    lost: Annotated[int, Between(0, 2**53 - 1)] = 0

    def decide(self, context: Context) -> None:
        if len(context.campaign.restores) >= MAX_RESTORES:
            raise NotNow(say("A campaign can declare {most} restores at most.", most=MAX_RESTORES))
        context.emit(RestoreDeclared(reason=self.reason, lost=self.lost))


@dataclass(frozen=True, kw_only=True)
class RaiseLoss(Command):
    """Say that the latest restore lost more than was known."""

    command = "raise_loss"
    choice = "restored"
    lost: Number

    def decide(self, context: Context) -> None:
        restores = context.campaign.restores
        if not restores:
            raise NotNow(say("No restore has been declared."))
        if self.lost <= restores[-1].lost:
            raise NotNow(say("The declared loss reaches event {n} already.", n=restores[-1].lost))
        context.emit(LossRaised(lost=self.lost))


@dataclass(frozen=True, kw_only=True)
class Resume(Action[Any]):
    """Go on with a fight that was open across a declared restore. It loses its witnesses, whose links are known."""

    command = "resume"
    choice = "restored"

    def decide(self, context: Context) -> None:
        fight = context.play.fight
        if fight.number not in context.campaign.unresumed:
            raise NotNow(say("This fight does not wait to be resumed."))
        context.emit(FightResumed())
        if fight.panel and fight.panel.serving:
            go_on_without(context, [seat.member for seat in fight.panel.serving])


COMMANDS = (DeclareRestore, RaiseLoss, Resume)
EVENTS = (RestoreDeclared, LossRaised, FightResumed)
