"""A player submits a character, and a moderator accepts it as it is or turns it down."""

from dataclasses import dataclass, field
from typing import Annotated

from tracker.language.phrases import said, say
from tracker.rules.campaign.characters import AddCharacter, enter
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.fields import checked_values, field_of, fill_in
from tracker.rules.campaign.members import give_characters
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.own_fields import FieldValues, Submission
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours, Refusal
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import Matches, Reason

MAX_WAITING = 3
"""For each player."""
SubmissionId = Annotated[str, Matches("s[1-9][0-9]{0,15}", said("a submission's id, such as s12"))]


@dataclass(frozen=True, kw_only=True)
class CharacterSubmitted(Event):
    kind = "character_submitted"
    submission: Submission

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.submissions = (*campaign.submissions, self.submission)


@dataclass(frozen=True, kw_only=True)
class SubmissionAnswered(Event):
    kind = "submission_answered"
    submission: str
    name: str
    accepted: bool

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.submissions = tuple(one for one in campaign.submissions if one.id != self.submission)


@dataclass(frozen=True, kw_only=True)
class SubmitCharacter(Command):
    """Propose a character of your own, with `values` for the campaign's own fields. Every reader sees it."""

    command = "submit_character"
    giver = "player"
    character: AddCharacter
    values: FieldValues = field(default_factory=dict)

    def decide(self, context: Context) -> None:
        campaign, character = context.campaign, self.character
        if sum(one.member == context.giver.id for one in campaign.submissions) >= MAX_WAITING:
            raise NotNow(say("You have {most} characters waiting already. Take one back first.", most=MAX_WAITING))
        if character.npc:
            raise Malformed(say("A player's character cannot be an NPC."), "character.npc")
        if character.group:
            raise Malformed(say("Only a moderator can do that."), "character.group")
        try:
            sheet = character.checked_sheet(context)
        except Refusal as refusal:
            raise refusal.within("character") from None
        try:
            values = {one.id: value for one, value in checked_values(campaign, {}, self.values)}
        except Refusal as refusal:
            raise refusal.within("values") from None
        submission = Submission(
            id=f"s{context.next}",
            member=context.giver.id,
            name=character.name,
            sheet=sheet,
            infection_hours=character.infection_hours,
            fields=values,
        )
        context.emit(CharacterSubmitted(submission=submission))


@dataclass(frozen=True, kw_only=True)
class SubmissionCommand(Command):
    submission: SubmissionId

    def waiting(self, context: Context) -> Submission:
        for one in context.campaign.submissions:
            if one.id == self.submission:
                return one
        raise NoSuch(say("No such character is waiting for an answer."))


@dataclass(frozen=True, kw_only=True)
class AcceptCharacter(SubmissionCommand):
    """Enter a submitted character as it is, and give it to the player who submitted it."""

    command = "accept_character"

    def decide(self, context: Context) -> None:
        one, campaign = self.waiting(context), context.campaign
        context.emit(SubmissionAnswered(submission=one.id, name=one.name, accepted=True))
        who = enter(context, one.name, context.book.checked(one.sheet, campaign), one.infection_hours)
        fill_in(context, who, {key: value for key, value in one.fields.items() if field_of(campaign, key)})
        give_characters(context, campaign.members[one.member], (who,))


@dataclass(frozen=True, kw_only=True)
class DeclineCharacter(SubmissionCommand):
    """Turn a submitted character down. A player can take back their own."""

    command = "decline_character"
    giver = "member"
    reason: Reason | None = None

    def decide(self, context: Context) -> None:
        one = self.waiting(context)
        if context.giver.role != "moderator" and context.giver.id != one.member:
            raise NotYours(say("Only a moderator can do that."))
        context.emit(SubmissionAnswered(submission=one.id, name=one.name, accepted=False))


COMMANDS = (SubmitCharacter, AcceptCharacter, DeclineCharacter)
EVENTS = (CharacterSubmitted, SubmissionAnswered)
