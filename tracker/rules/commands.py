"""What every command is. Each kind is one frozen dataclass; its schema, route and OpenAPI entry are derived."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal

from tracker.rules.board import B
from tracker.rules.play import Play
from tracker.rules.state import CampaignState

Giver = Literal["moderator", "actor", "member", "player", "witness", "host", "timeout", "beacon"]
"""`actor`: a moderator, or whoever plays the character that acts. `player`: any player, but no moderator.

A `member` is a moderator or a player. A witness gives only the commands of `witness`.
"""

Reply = Literal[
    "campaign", "fight", "sheet", "sheets", "member", "roll", "dispute", "library", "group", "field", "submission"
]


@dataclass(frozen=True, kw_only=True)
class Command(ABC):
    """The first line of a command's docstring is its summary in the API's documentation.

    A `validate` method, if there is one, checks what no single field can, and raises `Malformed`.
    The argument `table` is a `campaign.context.Context`. It keeps the name that release 1.0.0 published.
    """

    command: ClassVar[str]
    path: ClassVar[str | None] = None
    """Where it is posted, under the campaign. A `{field}` in it fills that field.

    With `reply` and `creates`, it serves a game that has only its rules. Ours are in `api/routes/addresses.py`.
    """
    giver: ClassVar[Giver] = "moderator"
    reply: ClassVar[Reply] = "campaign"
    creates: ClassVar[bool] = False
    choice: ClassVar[str | None] = None
    """The kind of discretion that the audit lists it as, if no mathematics can judge it."""
    benefit: ClassVar[Literal["aid", "escape"] | None] = None
    """For the audit's flags: it aids its `target`, or takes its actor out of the fight and leaves the others there."""

    @property
    def actor(self) -> str | None:
        """The combatant or character that it is given for."""
        return None

    def acts_for(self, table: Any) -> str | None:
        """The actor, for a command where that depends on the state."""
        return self.actor

    def concerns(self, campaign: CampaignState) -> int | None:
        """The fight that it bears on, if it is not addressed to one."""
        return None

    def discretion(self, table: Any) -> str | None:
        return self.choice

    def logged(self) -> Command:
        """What the log shows of it, which is what the audit runs again."""
        return self

    @abstractmethod
    def decide(self, table: Any) -> None:
        """Emits what follows from it, or raises a `Refusal`."""


@dataclass(frozen=True, kw_only=True)
class Action(Command, Generic[B]):
    """A command addressed to a fight: `POST /fights/{f}/{command}`. After it, the fight plays on by its steps."""

    reply = "fight"
    aside: ClassVar[bool] = False
    """It bears on no outcome, so it may be given while dice are awaited, and after the end."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if hasattr(cls, "command") and cls.giver not in ("timeout", "beacon"):
            cls.path = f"fights/{{fight}}/{cls.command}"

    def check(self, board: B) -> None:
        """Raises a `Refusal` unless it is legal now. The list of legal moves asks the same question."""

    def perform(self, play: Play[B]) -> None:
        """Emits what was decided. It rolls nothing: the steps that follow do."""

    def decide(self, table: Any) -> None:
        table.play.take(self)


@dataclass(frozen=True, kw_only=True)
class Move:
    """Something that a waiting combatant could do, with its exact odds, or the reason why they can't."""

    action: Action[Any]
    odds: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each outcome, how many of how many equally likely faces give it."""
    refused: str | None = None
    details: dict[str, Any] = field(default_factory=dict)
