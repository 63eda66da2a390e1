"""Moving a campaign to another server: closing it on the old one, continuing it on the new, and taking a seat there."""

from dataclasses import dataclass
from typing import Annotated

from tracker.fairness.checkpoint import checkpoint_body
from tracker.fairness.hashing import campaign_id
from tracker.fairness.lineage import MAX_MOVES, claim_message
from tracker.language.phrases import said, say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.members import issue_token, renew_token
from tracker.rules.campaign.rolls import commit_chain
from tracker.rules.campaign.signatures import insist_on_root, insist_on_signature
from tracker.rules.campaign.upgrading import CampaignUpgraded
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.lineage import Closure, Continuation
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roster import in_order
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import CharacterId, Hash, Length, Matches, MemberId, Number, Signature

CampaignId = Annotated[str, Matches("[0-9a-f]{32}", said("a campaign's id"))]
Site = Annotated[
    str,
    Matches(
        r"https?://[A-Za-z0-9._:\[\]-]{1,200}(?:/[A-Za-z0-9._~%-]{1,50}){0,5}",
        said("a server's address, such as https://example.org"),
    ),
]


@dataclass(frozen=True, kw_only=True)
class CampaignClosed(Event):
    """The last event that this key signs."""

    kind = "campaign_closed"
    by: str
    successor: str
    site: str | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.closed = Closure(by=self.by, successor=self.successor, site=self.site)


@dataclass(frozen=True, kw_only=True)
class CampaignContinued(Event):
    """Voids all that the old server derived: every token, and the chains for free rolls."""

    kind = "campaign_continued"
    move: Continuation
    nonce: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.moves, campaign.closed = (*campaign.moves, self.move), None
        campaign.nonce, campaign.chains, campaign.unresumed = self.nonce, (), ()
        for member in [one for one in campaign.members.values() if one.digest]:
            campaign.members[member.id] = changed(member, digest=None, awaited=True)
        for who in self.move.withheld:
            # Otherwise whoever has those events could put them back into a file, and show a death that is missing.
            marks = campaign.characters[who].marks
            campaign.update(who, marks=tuple(mark for mark in marks if not (mark.secret or mark.exposed)))


@dataclass(frozen=True, kw_only=True)
class CloseCampaign(Command):
    """Close the campaign on this server for good, between fights, and name the id that it will have on another.

    It can still be read and exported. `site` is the other server's address, to which the pages then point.
    """

    command = "close_campaign"
    successor: CampaignId
    site: Site | None = None

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        if campaign.fights:
            raise NotNow(say("Fight {fight} is still open. Move between fights.", fight=min(campaign.fights)))
        _insist_on_room(campaign)
        if self.successor in (context.inputs.campaign_id(), *(move.predecessor for move in campaign.moves)):
            raise Malformed(say("Must be the id that the new server gives, not one that it has had."), "successor")
        context.emit(CampaignClosed(by=context.order.by, successor=self.successor, site=self.site))


@dataclass(frozen=True, kw_only=True)
class ContinueCampaign(Command):
    """Go on under this server's key, from the old server's last checkpoint."""

    # Like an upgrade, it is carried out by the version that it leads to.
    command = "continue_campaign"
    giver = "host"
    choice = "continued"
    version: Number
    key: Hash
    size: Number
    root: Hash
    signature: Signature
    moderator: MemberId
    withheld: Annotated[tuple[CharacterId, ...], Length(0, 100_000)] = ()

    def decide(self, context: Context) -> None:
        campaign, successor = context.campaign, context.inputs.campaign_id()
        _insist_on_room(campaign)
        predecessor = self._predecessor(context, successor)
        if self.version != context.version:
            raise Malformed(say("Must be {wanted}.", wanted=context.version), "version")
        moderator = context.member(self.moderator, "moderator")
        if moderator.role != "moderator":
            raise NotNow(say("{who} is not a moderator.", who=moderator.name), "moderator")
        move = Continuation(
            predecessor=predecessor,
            successor=successor,
            key=self.key,
            size=self.size,
            root=self.root,
            signature=self.signature,
            consent=campaign.closed is not None and campaign.closed.successor == successor,
            withheld=tuple(in_order({context.character(who, "withheld").id for who in self.withheld})),
        )
        if self.version > campaign.version:
            context.emit(CampaignUpgraded(version=self.version))
        context.emit(CampaignContinued(move=move, nonce=context.inputs.campaign_nonce(context.next)))
        # Without consent, whoever has the export takes the moderator's seat, and that is a change of hands.
        (renew_token if move.consent else issue_token)(context, moderator.id)
        commit_chain(context)
        commit_chain(context)

    def _predecessor(self, context: Context, successor: str) -> str:
        predecessor, moves = campaign_id(bytes.fromhex(self.key)), context.campaign.moves
        had = (predecessor, *(move.predecessor for move in moves))
        if successor in had or (moves and moves[-1].successor != predecessor):
            raise Malformed(say("It is not the key that the campaign had until now."), "key")
        if self.size != context.records[0].n - 1:
            raise Malformed(say("Must be {wanted}.", wanted=context.records[0].n - 1), "size")
        insist_on_root(context, self.size, self.root, "root")
        body = checkpoint_body(predecessor, self.size, bytes.fromhex(self.root))
        insist_on_signature(context, self.key, self.signature, body.encode(), "signature")
        return predecessor


def _insist_on_room(campaign: CampaignState) -> None:
    if len(campaign.moves) >= MAX_MOVES:
        raise NotNow(say("A campaign can move {most} times at most.", most=MAX_MOVES))


@dataclass(frozen=True, kw_only=True)
class ClaimSeat(Command):
    """A member with a key signs for their first token on the new server."""

    command = "claim_seat"
    giver = "host"
    key: Hash
    signature: Signature

    def decide(self, context: Context) -> None:
        message = claim_message(context.inputs.campaign_id(), self.key)
        insist_on_signature(context, self.key, self.signature, message, "signature")
        members = (context.campaign.members[one] for one in in_order(context.campaign.members))
        member = next((one for one in members if one.awaited and one.key == self.key), None)
        if member is None:
            raise NotNow(say("No seat waits for this key. Use the device that took it, or ask the moderator."), "key")
        renew_token(context, member.id)


COMMANDS = (CloseCampaign, ContinueCampaign, ClaimSeat)
EVENTS = (CampaignClosed, CampaignContinued)
