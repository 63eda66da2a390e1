"""Creating a campaign, and changing its settings."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Annotated, Any

from tracker.language.phrases import fields, said, say
from tracker.rules.board import Settings
from tracker.rules.campaign.campaign_events import CampaignConfigured, CampaignCreated, MemberSeated
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.members import issue_token
from tracker.rules.campaign.rolls import commit_chain
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NotNow, Refusal
from tracker.rules.shapes import changed
from tracker.rules.state import DiceMode
from tracker.rules.values import Matches, Name, Since, Some

SomeSettings = Annotated[dict[str, Any], Some(Settings)]
Date = Annotated[
    str, Matches("[1-7][0-9]{3}-[0-9]{2}-[0-9]{2}(T[0-9]{2}:[0-9]{2})?", said("a date such as 2031-10-31T18:00"))
]


def check_secret_bites(settings: Settings, dice: DiceMode) -> None:
    if settings.secret_bites and settings.bite_die < 2:
        raise Malformed(say("Secret bites need a {die} above 1.", die=fields("bite_die")), "settings.secret_bites")
    if settings.secret_bites and dice == "table":
        raise Malformed(say("Secret bites cannot be rolled with real dice."), "settings.secret_bites")


@dataclass(frozen=True, kw_only=True)
class Configure(Command):
    """Change the campaign's name, dice, settings, calendar or visibility. Open fights keep what they began with.

    `no_date` removes the calendar.
    """

    command = "configure"
    choice = "settings"
    name: Name | None = None
    dice: DiceMode | None = None
    settings: SomeSettings = field(default_factory=dict)
    members_only: bool | None = None
    date: Date | None = None
    no_date: Annotated[bool, Since(2)] = False

    def validate(self) -> None:
        if self.date and self.no_date:
            raise Malformed(
                say("Give either {one} or {other}.", one=fields("date"), other=fields("no_date")), "no_date"
            )

    def decide(self, context: Context) -> None:
        campaign, codec = context.campaign, context.book.codec
        try:
            settings = codec.load(context.rules.settings, codec.dump(changed(campaign.settings, **self.settings)))
        except Refusal as refusal:
            raise refusal.within("settings") from None
        dice = self.dice or campaign.dice
        check_secret_bites(settings, dice)
        calendar = None if self.no_date else campaign.calendar
        context.emit(
            CampaignConfigured(
                name=self.name or campaign.name,
                dice=dice,
                settings=settings,
                members_only=campaign.members_only if self.members_only is None else self.members_only,
                calendar=_start_of_calendar(self.date, campaign.group(campaign.home).clock) if self.date else calendar,
            )
        )


def _start_of_calendar(today: str, clock: int) -> str:
    try:
        return (datetime.fromisoformat(today) - timedelta(minutes=clock)).isoformat(timespec="minutes")
    except (ValueError, OverflowError):
        raise Malformed(say("There is no such date."), "date") from None


@dataclass(frozen=True, kw_only=True)
class CreateCampaign(Command):
    """Create a campaign. Its creator is member m1, a moderator."""

    command = "create_campaign"
    giver = "host"
    name: Name
    rules: Name
    dice: DiceMode = "sealed"
    settings: SomeSettings = field(default_factory=dict)
    members_only: bool = False
    date: Date | None = None
    moderator: Name = "Moderator"

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        if campaign.members:
            raise NotNow(say("This campaign exists already."))
        if self.rules != campaign.rules:
            raise Malformed(say("Must be {wanted}.", wanted=campaign.rules), "rules")
        nonce = context.inputs.campaign_nonce(context.next)
        context.emit(CampaignCreated(rules=campaign.rules, version=campaign.version, nonce=nonce))
        Configure(
            name=self.name, dice=self.dice, settings=self.settings, members_only=self.members_only, date=self.date
        ).decide(context)
        context.emit(MemberSeated(member="m1", name=self.moderator, role="moderator", characters=()))
        issue_token(context, "m1")
        commit_chain(context)
        commit_chain(context)


COMMANDS = (CreateCampaign, Configure)
