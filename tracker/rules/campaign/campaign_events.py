"""Commands as they are logged, and what happens to the campaign itself, its members and its disputes."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from tracker.language.phrases import said
from tracker.rules.board import Settings
from tracker.rules.events import Event
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, DiceMode, Fight, Member, Role
from tracker.rules.statement import Statement
from tracker.rules.values import Between, Faces, Hash, Matches, Since

Check = Literal["proved", "failed", "unproved"]


@dataclass(frozen=True, kw_only=True)
class CommandGiven(Event):
    """The first event of every batch. The rest of the batch is what the rules made of it."""

    kind = "command_given"
    command: str
    args: dict[str, Any]
    at: Annotated[int, Between(0, 253_370_764_799)]
    """UTC seconds, up to the last year that a calendar can show with room for a deadline."""
    by: Annotated[str, Matches("m[1-9][0-9]{0,5}|host|timeout|beacon", said("a member's id, host, timeout or beacon"))]
    role: Role | None = None
    actor: str | None = None
    previous: int | None = None
    """The fight's command before this one, so that none can be hidden."""
    faces: Faces | None = None
    discretion: str | None = None
    key: Annotated[Hash | None, Since(2)] = None
    """The giver's, if they have one and this is a command that can be signed."""
    signed: Annotated[Statement | None, Since(2)] = None

    @property
    def unsigned(self) -> bool:
        """Its giver has a key, and only their token vouches for it."""
        return self.key is not None and self.signed is None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if fight:
            fight.length += fight.size - fight.last_command + 1
            fight.last_command = n

    def assume(self, campaign: CampaignState) -> None:
        if self.role is None:
            return
        delegated = self.discretion == "delegated_move"
        character = campaign.characters.get(self.actor or "")
        own = (character.id,) if character and not delegated else ()
        campaign.members[self.by] = Member(
            id=self.by, name=self.by, role=self.role, characters=own, digest="", key=self.key
        )
        if character:
            campaign.update(character.id, delegate=self.by if delegated else None)
            if self.role == "moderator" and character.fight is None:
                # A story can be told for someone who has left, and been made an NPC since where the proof can't see.
                campaign.update(character.id, sheet=changed(character.sheet, npc=self.discretion is None))


@dataclass(frozen=True, kw_only=True)
class CampaignCreated(Event):
    kind = "campaign_created"
    rules: str
    version: int
    nonce: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.nonce, campaign.version = self.nonce, self.version


@dataclass(frozen=True, kw_only=True)
class CampaignConfigured(Event):
    """Holds all of the settings, changed or not."""

    kind = "campaign_configured"
    name: str
    dice: DiceMode
    settings: Settings
    members_only: bool
    calendar: str | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.name, campaign.dice, campaign.settings = self.name, self.dice, self.settings
        campaign.members_only, campaign.calendar = self.members_only, self.calendar


@dataclass(frozen=True, kw_only=True)
class MemberSeated(Event):
    """A new member, or one whose name, role or characters have changed."""

    kind = "member_seated"
    member: str
    name: str
    role: Role
    characters: tuple[str, ...]

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        member = campaign.members.get(self.member) or Member(id=self.member, name=self.name, role=self.role)
        campaign.members[self.member] = changed(member, name=self.name, role=self.role, characters=self.characters)


@dataclass(frozen=True, kw_only=True)
class TokenIssued(Event):
    """Replaces the member's token. The server derives it from `nonce`; only its hash is kept."""

    kind = "token_issued"
    member: str
    nonce: str
    digest: Hash

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.members[self.member] = changed(campaign.members[self.member], digest=self.digest, awaited=False)


@dataclass(frozen=True, kw_only=True)
class TokenRenewed(TokenIssued):
    """A member's first token after a move. It takes no working token from anybody, so it is no change of seat."""

    kind = "token_renewed"


@dataclass(frozen=True, kw_only=True)
class TokenRevoked(Event):
    kind = "token_revoked"
    member: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.members[self.member] = changed(campaign.members[self.member], digest=None, awaited=False)


@dataclass(frozen=True, kw_only=True)
class CharacterDelegated(Event):
    kind = "character_delegated"
    who: str
    to: str | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.update(self.who, delegate=self.to)


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What the server's own audit said when a dispute was opened. Only a player's own audit proves it."""

    log: Check
    rules: Check
    dice: Check
    history: Check
    through: Annotated[int, Between(0, 2**53 - 1)]


@dataclass(frozen=True, kw_only=True)
class DisputeOpened(Event):
    kind = "dispute_opened"
    dispute: int
    fight: int
    text: str
    verdict: Verdict
    event: int | None = None

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.disputes_opened = self.dispute
        campaign.open_disputes += (self.dispute,)


@dataclass(frozen=True, kw_only=True)
class DisputeDiscussed(Event):
    kind = "dispute_discussed"
    dispute: int
    text: str


@dataclass(frozen=True, kw_only=True)
class DisputeDecided(Event):
    kind = "dispute_decided"
    dispute: int
    upheld: bool
    text: str

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.open_disputes = tuple(one for one in campaign.open_disputes if one != self.dispute)


EVENTS = (
    CommandGiven,
    CampaignCreated,
    CampaignConfigured,
    MemberSeated,
    TokenIssued,
    TokenRevoked,
    CharacterDelegated,
    DisputeOpened,
    DisputeDiscussed,
    DisputeDecided,
)
