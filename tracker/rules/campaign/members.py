"""Who sits at the table, whom they play, and their tokens."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.campaign.campaign_events import (
    CharacterDelegated,
    MemberSeated,
    TokenIssued,
    TokenRenewed,
    TokenRevoked,
)
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.refusal import NotNow, NotYours
from tracker.rules.roster import in_order
from tracker.rules.shapes import changed
from tracker.rules.state import Member, Role
from tracker.rules.values import CharacterId, Length, MemberId, Name, Reason

MAX_MEMBERS = 1_000
MAX_PLAYED = 200
Played = Annotated[tuple[CharacterId, ...], Length(0, MAX_PLAYED)]


def issue_token(context: Context, member: str) -> None:
    nonce, digest = context.inputs.token(context.next)
    context.emit(TokenIssued(member=member, nonce=nonce, digest=digest))


def renew_token(context: Context, member: str) -> None:
    nonce, digest = context.inputs.token(context.next)
    context.emit(TokenRenewed(member=member, nonce=nonce, digest=digest))


def _seat(context: Context, member: Member) -> None:
    """A character has one player, so those named here are taken from whoever had them."""
    campaign, wanted = context.campaign, tuple(dict.fromkeys(member.characters))
    if (member.role == "witness") != (campaign.members.get(member.id, member).role == "witness"):
        raise NotNow(say("A witness's seat cannot become another kind, nor the other way round."), "role")
    if member.role == "witness" and wanted:
        raise NotNow(say("A witness plays no characters."), "characters")
    had = campaign.members[member.id].characters if member.id in campaign.members else ()
    for who in in_order({*wanted} ^ {*had}):
        if context.character(who, "characters").delegate:
            context.emit(CharacterDelegated(who=who))
    for other in (campaign.members[one] for one in in_order(campaign.members) if one != member.id):
        kept = tuple(who for who in other.characters if who not in wanted)
        if kept != other.characters:
            context.emit(MemberSeated(member=other.id, name=other.name, role=other.role, characters=kept))
    context.emit(MemberSeated(member=member.id, name=member.name, role=member.role, characters=wanted))


def give_characters(context: Context, member: Member, characters: tuple[str, ...]) -> None:
    """Beside those that the member plays already."""
    played = tuple(dict.fromkeys((*member.characters, *characters)))
    if len(played) > MAX_PLAYED:
        raise NotNow(say("A member plays {most} characters at most.", most=MAX_PLAYED))
    _seat(context, changed(member, characters=played))


def _insist_on_a_moderator(context: Context) -> None:
    if not any(one.role == "moderator" and one.digest for one in context.campaign.members.values()):
        raise NotNow(say("That would leave the campaign with no moderator who has a token."))


@dataclass(frozen=True, kw_only=True)
class AddMember(Command):
    """Invite a moderator, a player or a witness. The reply holds their token, and a link that carries it."""

    command = "add_member"
    name: Name
    role: Role = "player"
    characters: Played = ()

    def decide(self, context: Context) -> None:
        if len(context.campaign.members) >= MAX_MEMBERS:
            raise NotNow(say("A campaign has {most:,} members at most.", most=MAX_MEMBERS))
        member = f"m{len(context.campaign.members) + 1}"
        _seat(context, Member(id=member, name=self.name, role=self.role, characters=self.characters))
        issue_token(context, member)


@dataclass(frozen=True, kw_only=True)
class MemberCommand(Command):
    member: MemberId


@dataclass(frozen=True, kw_only=True)
class ChangeMember(MemberCommand):
    """Change a member's name, role or characters."""

    command = "change_member"
    name: Name | None = None
    role: Role | None = None
    characters: Played | None = None

    def decide(self, context: Context) -> None:
        given = {"name": self.name, "role": self.role, "characters": self.characters}
        _seat(context, changed(context.member(self.member), **{k: v for k, v in given.items() if v is not None}))
        _insist_on_a_moderator(context)


@dataclass(frozen=True, kw_only=True)
class ReissueToken(MemberCommand):
    """Give a member a new token, in place of the old one. Players can do this for themselves."""

    command = "reissue_token"
    giver = "member"

    def discretion(self, context: Context) -> str | None:
        return None if context.order.by == self.member else "token_reissued"

    def decide(self, context: Context) -> None:
        if context.giver.role != "moderator" and context.giver.id != self.member:
            raise NotYours(say("Only a moderator can give somebody else a new token."))
        member = context.member(self.member)
        # Someone with a key can sign for their token, so to give it out for them is to take their seat.
        (renew_token if member.awaited and not member.key else issue_token)(context, member.id)


@dataclass(frozen=True, kw_only=True)
class RevokeToken(MemberCommand):
    """Make a member's token useless."""

    command = "revoke_token"

    def decide(self, context: Context) -> None:
        context.emit(TokenRevoked(member=context.member(self.member).id))
        _insist_on_a_moderator(context)


@dataclass(frozen=True, kw_only=True)
class HandOver(MemberCommand):
    """Make this member a moderator, and become a player yourself."""

    command = "hand_over"

    def decide(self, context: Context) -> None:
        heir = context.member(self.member)
        if heir.id == context.giver.id or heir.digest is None:
            raise NotNow(say("A campaign can only be handed to another member who has a token."))
        _seat(context, changed(heir, role="moderator"))
        _seat(context, changed(context.giver, role="player"))


@dataclass(frozen=True, kw_only=True)
class RestoreAccess(MemberCommand):
    """The server's owner gives a moderator who has lost their token a new one."""

    command = "restore_access"
    giver = "host"
    choice = "access_restored"
    reason: Reason

    def decide(self, context: Context) -> None:
        member = context.member(self.member)
        if member.role != "moderator":
            raise NotNow(say("{who} is a player: a moderator can give them a new token.", who=member.name), "member")
        issue_token(context, member.id)


@dataclass(frozen=True, kw_only=True)
class Delegate(Command):
    """Let another member play this character as well. With no `to`, take that back."""

    command = "delegate"
    giver = "actor"
    character: CharacterId
    to: MemberId | None = None

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, context: Context) -> None:
        context.living(self.character)
        if self.to and context.giver.role != "moderator" and self.character not in context.giver.characters:
            raise NotYours(say("A delegate cannot pass a character on."))
        if context.version > 1 and self.to and not (member := context.member(self.to, "to")).digest:
            raise NotNow(say("{name} has no valid token.", name=member.name), "to")
        if self.to and context.member(self.to, "to").role == "witness":
            raise NotNow(say("A witness plays no characters."), "to")
        context.emit(CharacterDelegated(who=self.character, to=self.to))


COMMANDS = (AddMember, ChangeMember, ReissueToken, RevokeToken, HandOver, RestoreAccess, Delegate)
