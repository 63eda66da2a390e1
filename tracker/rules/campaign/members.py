"""Who sits at the table, whom they play, and their tokens."""

from dataclasses import dataclass
from typing import Annotated

from tracker.rules.campaign.campaign_events import CharacterDelegated, MemberSeated, TokenIssued, TokenRevoked
from tracker.rules.campaign.context import Table
from tracker.rules.commands import Command
from tracker.rules.refusal import NotNow, NotYours
from tracker.rules.roster import in_order
from tracker.rules.shapes import changed
from tracker.rules.state import Member, Role
from tracker.rules.values import CharacterId, Length, MemberId, Name, Reason

MAX_MEMBERS = 1_000
Played = Annotated[tuple[CharacterId, ...], Length(0, 200)]


def issue_token(table: Table, member: str) -> None:
    nonce, digest = table.dealer.token(table.next)
    table.emit(TokenIssued(member=member, nonce=nonce, digest=digest))


def _seat(table: Table, member: Member) -> None:
    """A character has one player, so those named here are taken from whoever had them."""
    campaign, wanted = table.campaign, tuple(dict.fromkeys(member.characters))
    had = campaign.members[member.id].characters if member.id in campaign.members else ()
    for who in in_order({*wanted} ^ {*had}):
        if table.character(who, "characters").delegate:
            table.emit(CharacterDelegated(who=who))
    for other in (campaign.members[one] for one in in_order(campaign.members) if one != member.id):
        kept = tuple(who for who in other.characters if who not in wanted)
        if kept != other.characters:
            table.emit(MemberSeated(member=other.id, name=other.name, role=other.role, characters=kept))
    table.emit(MemberSeated(member=member.id, name=member.name, role=member.role, characters=wanted))


def _insist_on_a_moderator(table: Table) -> None:
    if not any(one.role == "moderator" and one.digest for one in table.campaign.members.values()):
        raise NotNow("That would leave the campaign with no moderator who has a token.")


@dataclass(frozen=True, kw_only=True)
class AddMember(Command):
    """Invite a moderator or a player. The reply holds their token, and a link that carries it."""

    command = "add_member"
    path = "members"
    reply = "member"
    creates = True
    name: Name
    role: Role = "player"
    characters: Played = ()

    def decide(self, table: Table) -> None:
        if len(table.campaign.members) >= MAX_MEMBERS:
            raise NotNow(f"A campaign has {MAX_MEMBERS:,} members at most.")
        member = f"m{len(table.campaign.members) + 1}"
        _seat(table, Member(id=member, name=self.name, role=self.role, characters=self.characters))
        issue_token(table, member)


@dataclass(frozen=True, kw_only=True)
class MemberCommand(Command):
    reply = "member"
    member: MemberId


@dataclass(frozen=True, kw_only=True)
class ChangeMember(MemberCommand):
    """Change a member's name, role or characters."""

    command = "change_member"
    path = "members/{member}"
    name: Name | None = None
    role: Role | None = None
    characters: Played | None = None

    def decide(self, table: Table) -> None:
        given = {"name": self.name, "role": self.role, "characters": self.characters}
        _seat(table, changed(table.member(self.member), **{k: v for k, v in given.items() if v is not None}))
        _insist_on_a_moderator(table)


@dataclass(frozen=True, kw_only=True)
class ReissueToken(MemberCommand):
    """Give a member a new token, in place of the old one. Players can do this for themselves."""

    command = "reissue_token"
    path = "members/{member}/reissue"
    giver = "member"

    def discretion(self, table: Table) -> str | None:
        return None if table.order.by == self.member else "token_reissued"

    def decide(self, table: Table) -> None:
        if table.giver.role != "moderator" and table.giver.id != self.member:
            raise NotYours("Only a moderator can give somebody else a new token.")
        issue_token(table, table.member(self.member).id)


@dataclass(frozen=True, kw_only=True)
class RevokeToken(MemberCommand):
    """Make a member's token useless."""

    command = "revoke_token"
    path = "members/{member}/revoke"

    def decide(self, table: Table) -> None:
        table.emit(TokenRevoked(member=table.member(self.member).id))
        _insist_on_a_moderator(table)


@dataclass(frozen=True, kw_only=True)
class HandOver(MemberCommand):
    """Make this member a moderator, and become a player yourself."""

    command = "hand_over"
    path = "members/{member}/handover"

    def decide(self, table: Table) -> None:
        heir = table.member(self.member)
        if heir.id == table.giver.id or heir.digest is None:
            raise NotNow("A campaign can only be handed to another member who has a token.")
        _seat(table, changed(heir, role="moderator"))
        _seat(table, changed(table.giver, role="player"))


@dataclass(frozen=True, kw_only=True)
class RestoreAccess(MemberCommand):
    """The server's owner gives a moderator who has lost their token a new one."""

    command = "restore_access"
    giver = "host"
    choice = "access_restored"
    reason: Reason

    def decide(self, table: Table) -> None:
        member = table.member(self.member)
        if member.role != "moderator":
            raise NotNow(f"{member.name} is a player: a moderator can give them a new token.", "member")
        issue_token(table, member.id)


@dataclass(frozen=True, kw_only=True)
class Delegate(Command):
    """Let another member play this character as well. With no `to`, take that back."""

    command = "delegate"
    path = "characters/{character}/delegate"
    giver = "actor"
    reply = "sheet"
    character: CharacterId
    to: MemberId | None = None

    @property
    def actor(self) -> str:
        return self.character

    def decide(self, table: Table) -> None:
        table.living(self.character)
        if self.to and table.giver.role != "moderator" and self.character not in table.giver.characters:
            raise NotYours("A delegate cannot pass a character on.")
        table.emit(CharacterDelegated(who=self.character, to=self.to and table.member(self.to, "to").id))


COMMANDS = (AddMember, ChangeMember, ReissueToken, RevokeToken, HandOver, RestoreAccess, Delegate)
