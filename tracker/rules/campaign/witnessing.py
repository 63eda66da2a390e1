"""Witnessed dice: a witness enrols, anchors a chain for each fight, gives a link for each throw, and signs the end."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any

from tracker.fairness import dice
from tracker.fairness.checkpoint import checkpoint_body
from tracker.fairness.witnessing import anchor_message, cosigned_message, enrolment_message
from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.signatures import StaleCheckpoint, insist_on_root, insist_on_signature
from tracker.rules.campaign.throws import open_throw
from tracker.rules.campaign.witness_events import (
    MAX_WITNESSES,
    EndCosigned,
    KeyEnrolled,
    LinkGiven,
    Witness,
    WitnessAnchored,
    WitnessDropped,
    WitnessesNamed,
)
from tracker.rules.commands import Action, Command
from tracker.rules.panel import Panel, Seat
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.state import CampaignState
from tracker.rules.values import Between, Hash, MemberId, Number, Reason, Signature


class WrongLink(Malformed):
    """In a log, it is a fault of the dice."""


def enrolled(campaign: CampaignState) -> list[Witness]:
    """Those whom a new fight takes."""
    members = (campaign.members[one] for one in in_order(campaign.members))
    able = (one for one in members if one.role == "witness" and one.digest is not None)
    return [Witness(member=one.id, key=one.key) for one in able if one.key]


def name_witnesses(context: Context) -> None:
    witnesses = enrolled(context.campaign)
    if not witnesses:
        raise NotNow(say("Witnessed dice need a witness who has enrolled. Invite one, or choose other dice."))
    if len(witnesses) > MAX_WITNESSES:
        raise NotNow(say("A fight takes {n} witnesses at most. Revoke the tokens of the others.", n=MAX_WITNESSES))
    root = context.inputs.root(context.records[0].n - 1) or b""
    context.emit(WitnessesNamed(root=root.hex(), witnesses=tuple(witnesses)))


def go_on_without(context: Context, members: Iterable[str]) -> None:
    """Drops these witnesses from the command's open fight. With none left, its throws are the server's alone."""
    play, pause = context.play, context.play.fight.pause
    play.abandon_throw()
    for member in members:
        context.emit(WitnessDropped(member=member))
    if pause and not _panel(context).awaited(None):
        play.play_on(pause.rolled)


def _panel(context: Context) -> Panel:
    panel = context.play.fight.panel
    if panel is None:
        raise NotNow(say("This fight has no witnesses."))
    return panel


@dataclass(frozen=True, kw_only=True)
class Enrol(Command):
    """Enrol a witness's public key. Every witnessed fight that starts afterwards takes it."""

    command = "enrol"
    giver = "witness"
    key: Hash
    signature: Signature

    def decide(self, context: Context) -> None:
        member = context.giver.id
        message = enrolment_message(context.inputs.campaign_id(), member)
        insist_on_signature(context, self.key, self.signature, message, "signature")
        if holder := next((one.id for one in context.campaign.members.values() if one.key == self.key), None):
            raise NotNow(say("That key is enrolled already, for {member}.", member=holder), "key")
        context.emit(KeyEnrolled(member=member, key=self.key))


@dataclass(frozen=True, kw_only=True)
class Cosignature:
    """A C2SP cosignature on the checkpoint of this size and root."""

    size: Number
    root: Hash
    time: Annotated[int, Between(0, 2**53 - 1)]
    signature: Signature


@dataclass(frozen=True, kw_only=True)
class WitnessAction(Action[Any]):
    giver = "witness"
    cosignature: Cosignature

    def seat(self, context: Context) -> Seat:
        seat = _panel(context).seat(context.giver.id)
        if seat is None or seat.dropped:
            raise NotNow(say("You are not a witness of this fight."))
        return seat

    def insist_on_cosignature(self, context: Context, seat: Seat, reaching: int) -> None:
        given = self.cosignature
        if given.size < reaching:
            raise StaleCheckpoint(say("The checkpoint must reach event {n}.", n=reaching), "cosignature.size")
        insist_on_root(context, given.size, given.root, "cosignature.root")
        body = checkpoint_body(context.inputs.campaign_id(), given.size, bytes.fromhex(given.root))
        message = cosigned_message(body, given.time)
        insist_on_signature(context, seat.key, given.signature, message, "cosignature.signature")


@dataclass(frozen=True, kw_only=True)
class Anchor(WitnessAction):
    """Commit to a witness's chain for this fight. No throw is asked for until every witness has."""

    command = "anchor"
    anchor: Hash
    signature: Signature

    def decide(self, context: Context) -> None:
        play, seat, panel = context.play, self.seat(context), _panel(context)
        play.insist_on_open()
        if seat.link:
            raise NotNow(say("You have sent that already."))
        message = anchor_message(context.inputs.campaign_id(), bytes.fromhex(panel.root), bytes.fromhex(self.anchor))
        insist_on_signature(context, seat.key, self.signature, message, "signature")
        self.insist_on_cosignature(context, seat, panel.asked_at)
        context.emit(WitnessAnchored(member=seat.member, anchor=self.anchor, size=self.cosignature.size))
        if play.fight.pause and not _panel(context).awaited(None):
            play.wait(play.fight.pause)


@dataclass(frozen=True, kw_only=True)
class GiveLink(WitnessAction):
    """Give a witness's link for the throw that waits. The last link opens it."""

    command = "link"
    throw: Number
    link: Hash

    def decide(self, context: Context) -> None:
        play, seat = context.play, self.seat(context)
        pause = play.fight.pause
        if pause is None or pause.throw != self.throw:
            raise NotNow(say("This fight is not waiting for throw {n}.", n=self.throw), "throw")
        if seat.throw == self.throw:
            raise NotNow(say("You have sent that already."))
        assert seat.link and play.fight.chain
        if not dice.follows(bytes.fromhex(self.link), bytes.fromhex(seat.link), self.throw - seat.throw):
            raise WrongLink(say("It does not hash to the witness's anchor."), "link")
        self.insist_on_cosignature(context, seat, _panel(context).asked_at)
        context.emit(LinkGiven(member=seat.member, throw=self.throw, link=self.link, size=self.cosignature.size))
        if not (panel := _panel(context)).awaited(self.throw):
            outside = bytes.fromhex("".join(one.link or "" for one in panel.serving))
            play.dice.throw = open_throw(context, play.fight.chain, outside)
            play.play_on(pause.rolled)


@dataclass(frozen=True, kw_only=True)
class CosignEnd(WitnessAction):
    """Give a witness's cosignature on the end of a fight."""

    command = "cosign"
    aside = True

    def decide(self, context: Context) -> None:
        seat, ended_at = self.seat(context), context.play.fight.ended_at
        if ended_at is None:
            raise NotNow(say("This fight has not ended."))
        if seat.cosigned >= ended_at:
            raise NotNow(say("You have sent that already."))
        self.insist_on_cosignature(context, seat, ended_at)
        context.emit(EndCosigned(member=seat.member, size=self.cosignature.size))


@dataclass(frozen=True, kw_only=True)
class DropWitness(Action[Any]):
    """Go on without a witness. The fight is then not `blind` for those who trust it; if a throw waits, for anyone."""

    command = "drop_witness"
    choice = "drop_witness"
    member: MemberId
    reason: Reason

    def decide(self, context: Context) -> None:
        context.play.insist_on_open()
        seat = _panel(context).seat(self.member)
        if seat is None or seat.dropped:
            raise NotNow(say("{member} is not a witness of this fight.", member=self.member), "member")
        go_on_without(context, [self.member])


COMMANDS = (Enrol, Anchor, GiveLink, CosignEnd, DropWitness)
