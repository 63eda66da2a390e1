"""The part of a campaign's state that counts flags. All of it is frozen and bounded in size."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

from tracker.rules.board import Settings
from tracker.rules.values import Between, Hash, Length, MemberId, Number

Kind = Literal[
    "rewind",
    "abandoned",
    "ruling",
    "steered",
    "timed_out",
    "played_by_another",
    "seat_changed",
    "witness_dropped",
    "restored",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""In the order in which a joining records them."""

Counts = dict[Kind, int]
MOST_PREPARERS = 8


@dataclass(frozen=True, kw_only=True)
class Tally:
    times: int
    n: int
    """The command that raised the latest."""
    fights: int
    """How many fights the character had joined by then."""


@dataclass(frozen=True, kw_only=True)
class StandingFlag:
    kind: Kind
    count: Number
    n: Number
    fights_ago: Annotated[int, Between(0, 2**53 - 1)]


@dataclass(frozen=True, kw_only=True)
class Brought:
    """What a joining records of a fighter's slate, since a proof cannot see what came before it."""

    flags: Annotated[tuple[StandingFlag, ...], Length(0, len(KINDS))]
    was_seated: bool
    player: MemberId | None = None
    delegate: MemberId | None = None
    key: Hash | None = None
    prepared_by: Annotated[tuple[MemberId, ...], Length(1, MOST_PREPARERS)] | None = None


@dataclass(frozen=True, kw_only=True)
class Slate:
    """One character's flags. The counts only grow, so what stands, or is new in a fight, is a difference of two."""

    tallies: dict[Kind, Tally] = field(default_factory=dict)
    seen: Counts = field(default_factory=dict)
    """By a move in a fight that was played out."""
    seen_at_first_change: Counts | None = None
    """Each change of seat goes back to this, or a borrowed seat could wipe the slate."""
    acknowledged: Counts = field(default_factory=dict)
    """By the present player. Each change of seat empties it."""
    fights: int = 0
    player: str | None = None
    was_seated: bool = False
    delegate: str | None = None
    """Only one whom the player chose."""
    key: str | None = None
    """The player's."""
    prepared_by: dict[str, int] = field(default_factory=dict)
    """The delegates who have changed their orders or gear, each with how many fights they had joined by then."""

    def counts(self) -> Counts:
        return {kind: tally.times for kind, tally in self.tallies.items()}

    def cleared(self, kind: Kind) -> int:
        return max(self.seen.get(kind, 0), self.acknowledged.get(kind, 0))

    def standing(self) -> tuple[StandingFlag, ...]:
        return tuple(
            StandingFlag(kind=kind, count=count, n=tally.n, fights_ago=self.fights - tally.fights)
            for kind in KINDS
            if (tally := self.tallies.get(kind)) and (count := tally.times - self.cleared(kind)) > 0
        )

    def brought(self) -> Brought:
        return Brought(
            flags=self.standing(),
            was_seated=self.was_seated,
            player=self.player,
            delegate=self.delegate,
            key=self.key,
            prepared_by=tuple(sorted(self.prepared_by)) or None,
        )

    @classmethod
    def of(cls, brought: Brought) -> "Slate":
        """As far as a proof knows it."""
        tallies = {one.kind: Tally(times=one.count, n=one.n, fights=-one.fights_ago) for one in brought.flags}
        return cls(
            tallies=tallies,
            player=brought.player,
            was_seated=brought.was_seated,
            delegate=brought.delegate,
            key=brought.key,
            prepared_by=dict.fromkeys(brought.prepared_by or (), 0),
        )


BLANK = Slate()


@dataclass(frozen=True, kw_only=True)
class FightNotes:
    came: dict[str, Counts] = field(default_factory=dict)
    """Everyone who has taken part, with their counts as they first joined."""
    moved: tuple[str, ...] = ()
    """Those whose present player has made a move."""
    typed_at: int = 0
    """The last command that had typed faces."""
    helped: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    """Those for whom a character with no player stepped in, and the players' characters for whom one stayed back."""
    ended_at: int | None = None


@dataclass(frozen=True, kw_only=True)
class FlagNotes:
    """What the flags' fold remembers beside the slates."""

    fights: dict[str, FightNotes] = field(default_factory=dict)
    """By number: the open ones, and the last few to end."""
    held: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each member's characters, as of the last whole command."""
    settings: Settings | None = None
    dice: str | None = None
