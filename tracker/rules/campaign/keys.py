"""Enrolling, replacing and removing the key with which a member signs their moves."""

from dataclasses import dataclass

from tracker.fairness.witnessing import enrolment_message
from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.members import MemberCommand
from tracker.rules.campaign.signatures import insist_on_signature
from tracker.rules.campaign.witness_events import KeyEnrolled
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed, NotNow, NotYours
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import Hash, Signature


@dataclass(frozen=True, kw_only=True)
class KeyRemoved(Event):
    kind = "key_removed"
    member: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.members[self.member] = changed(campaign.members[self.member], key=None)


@dataclass(frozen=True, kw_only=True)
class ChangeKey(MemberCommand):
    """Enrol the public key that signs a member's moves. With no `key`, remove it.

    `signature` is the new key's own, and `replaces` is the key that the member has. The audit flags `seat_changed`
    unless it is the member's own first key, or the old key has signed this command.
    """

    command = "change_key"
    giver = "member"
    key: Hash | None = None
    signature: Signature | None = None
    replaces: Hash | None = None

    def validate(self) -> None:
        if (self.key is None) != (self.signature is None):
            raise Malformed(say("Is required."), "signature" if self.key else "key")

    def decide(self, context: Context) -> None:
        if context.giver.role != "moderator" and context.giver.id != self.member:
            raise NotYours(say("Only a moderator can change somebody else's key."))
        member = context.member(self.member)
        if member.role == "witness":
            raise NotNow(say("A witness enrols its own key."), "member")
        # Otherwise, of two devices that enrol at once, the second would unseat the first.
        if self.replaces != member.key:
            raise NotNow(say("Must be the key that this member has, if they have one."), "replaces")
        if self.key == member.key:
            raise NotNow(say("That would change nothing."), "key")
        if self.key and self.signature:
            message = enrolment_message(context.inputs.campaign_id(), member.id)
            insist_on_signature(context, self.key, self.signature, message, "signature")
        context.emit(KeyEnrolled(member=member.id, key=self.key) if self.key else KeyRemoved(member=member.id))
