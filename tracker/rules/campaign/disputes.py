"""A challenge to a fight, the discussion, and the moderator's decision."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.campaign.campaign_events import DisputeDecided, DisputeDiscussed, DisputeOpened, Verdict
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NoSuch, NotNow
from tracker.rules.values import Internal, Number, Story

MAX_OPEN_DISPUTES = 100


@dataclass(frozen=True, kw_only=True)
class OpenDispute(Command):
    """Challenge a fight, or one event of it. The server audits the fight, and the dispute records its verdict."""

    command = "open_dispute"
    giver = "member"
    fight: Number
    text: Story
    event: Number | None = None
    verdict: Annotated[Verdict | None, Internal] = None

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        if self.fight > campaign.fights_started:
            raise Malformed(say("There is no fight {fight}.", fight=self.fight), "fight")
        if self.verdict is None:
            raise Malformed(say("Is required."), "verdict")
        if len(campaign.open_disputes) >= MAX_OPEN_DISPUTES:
            raise NotNow(say("{most} disputes are waiting for a decision already.", most=MAX_OPEN_DISPUTES))
        number = campaign.disputes_opened + 1
        context.emit(
            DisputeOpened(dispute=number, fight=self.fight, text=self.text, verdict=self.verdict, event=self.event)
        )


@dataclass(frozen=True, kw_only=True)
class DisputeCommand(Command):
    dispute: Number
    text: Story

    def insist_on_open(self, context: Context) -> None:
        if self.dispute > context.campaign.disputes_opened:
            raise NoSuch(say("There is no dispute {dispute}.", dispute=self.dispute))
        if self.dispute not in context.campaign.open_disputes:
            raise NotNow(say("Dispute {dispute} has been decided.", dispute=self.dispute))


@dataclass(frozen=True, kw_only=True)
class Discuss(DisputeCommand):
    """Add to a dispute's discussion."""

    command = "discuss_dispute"
    giver = "member"

    def decide(self, context: Context) -> None:
        self.insist_on_open(context)
        context.emit(DisputeDiscussed(dispute=self.dispute, text=self.text))


@dataclass(frozen=True, kw_only=True)
class Decide(DisputeCommand):
    """Close a dispute. Any remedy is a rewind or a ruling of its own."""

    command = "decide_dispute"
    upheld: bool

    def decide(self, context: Context) -> None:
        self.insist_on_open(context)
        context.emit(DisputeDecided(dispute=self.dispute, upheld=self.upheld, text=self.text))


COMMANDS = (OpenDispute, Discuss, Decide)
