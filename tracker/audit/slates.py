"""What the flags' fold remembers of a character and of a fight. It is bounded in size, and goes to JSON and back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tracker.audit.verdict import Change, FlagKind

Counts = dict[FlagKind, int]


class Occasion(NamedTuple):
    """A command that raised a flag."""

    n: int
    time: int
    command: str
    by: str
    reason: str = ""
    changes: tuple[Change, ...] = ()


class Tally(NamedTuple):
    times: int
    latest: Occasion
    fights: int
    """How many fights the character had joined by the latest."""


@dataclass(frozen=True)
class Slate:
    """One character's flags. The counts only grow, so what is unseen, or new in a fight, is a difference of two."""

    tallies: dict[FlagKind, Tally] = field(default_factory=dict)
    seen: Counts = field(default_factory=dict)
    seen_at_first_change: Counts | None = None
    """Each change of seat goes back to this, or a borrowed seat could wipe the slate."""
    fights: int = 0
    player: str | None = None
    was_seated: bool = False
    delegate: str | None = None
    """Only one whom the player chose."""

    def counts(self) -> Counts:
        return {kind: tally.times for kind, tally in self.tallies.items()}

    def dump(self) -> dict[str, Any]:
        return vars(self)

    @classmethod
    def revive(cls, data: dict[str, Any]) -> "Slate":
        tallies = {
            kind: Tally(times, _occasion(*latest), fights) for kind, (times, latest, fights) in data["tallies"].items()
        }
        return cls(**{**data, "tallies": tallies})


@dataclass
class FightSlates:
    first: int = 0
    last: int = 0
    dice: str = "sealed"
    open: bool = True
    came: dict[str, Slate] = field(default_factory=dict)
    """Everyone who has taken part, as they first joined."""
    went: dict[str, Slate] = field(default_factory=dict)
    """The same, as they were when a flag last bore on this fight."""
    moved: tuple[str, ...] = ()
    """Those whose present player has made a move."""
    delegates: dict[str, tuple[str, ...]] = field(default_factory=dict)
    typed_at: int = 0
    """The last command that had typed faces."""
    helped: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    """Those for whom a character with no player stepped in, and the players' characters for whom one stayed back."""

    def dump(self) -> dict[str, Any]:
        came, went = ({who: slate.dump() for who, slate in slates.items()} for slates in (self.came, self.went))
        return {**vars(self), "came": came, "went": went}

    @classmethod
    def revive(cls, data: dict[str, Any]) -> "FightSlates":
        slates = {name: {who: Slate.revive(one) for who, one in data[name].items()} for name in ("came", "went")}
        lists = {name: tuple(data[name]) for name in ("moved", "helped", "refused")}
        delegates = {who: tuple(members) for who, members in data["delegates"].items()}
        return cls(**{**data, **slates, **lists, "delegates": delegates})


def _occasion(n: int, time: int, command: str, by: str, reason: str, changes: list[list[Any]]) -> Occasion:
    return Occasion(n, time, command, by, reason, tuple(Change(*change) for change in changes))
