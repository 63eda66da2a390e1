"""Moving a campaign to a later version of the rules. The log goes on, and earlier fights keep their version."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.refusal import NotNow
from tracker.rules.state import CampaignState, Fight, PastVersion
from tracker.rules.values import Internal, Number


class UpToDate(NotNow):
    """There is nothing to upgrade to."""


@dataclass(frozen=True, kw_only=True)
class CampaignUpgraded(Event):
    """Later events follow this version of the rules, but for those of earlier fights."""

    kind = "campaign_upgraded"
    version: int

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        # The event before this one is the command, which the earlier version does not have either.
        past = PastVersion(version=campaign.version, last_fight=campaign.fights_started, last_event=n - 2)
        campaign.upgrades, campaign.version = (*campaign.upgrades, past), self.version


@dataclass(frozen=True, kw_only=True)
class Upgrade(Command):
    """Move the campaign to the newest version of the rules, between fights. It cannot be undone.

    If it has that version already, nothing is recorded, and the reply has no `logged`.
    """

    # It is carried out by the version that it leads to.
    command = "upgrade"
    choice = "upgrade"
    version: Annotated[Number, Internal]

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        if campaign.fights:
            raise NotNow(say("Fight {fight} is still open. Upgrade between fights.", fight=min(campaign.fights)))
        if self.version <= campaign.version:
            raise UpToDate(say("The campaign has version {n} of the rules already.", n=campaign.version))
        context.emit(CampaignUpgraded(version=self.version))
