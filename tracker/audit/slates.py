"""What a verdict needs of a flag and of a fight, beyond the rules' counts. It goes to JSON and back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tracker.audit.verdict import Change
from tracker.rules.slates import Slate, Tally


class Occasion(NamedTuple):
    """A command that raised a flag. It is blank where a proof has only a joining's record of it."""

    time: int = 0
    command: str = ""
    by: str = ""
    reason: str = ""
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Told(Tally):
    occasion: Occasion
    """The latest."""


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
    delegates: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def dump(self) -> dict[str, Any]:
        came, went = ({who: dump_slate(slate) for who, slate in slates.items()} for slates in (self.came, self.went))
        return {**vars(self), "came": came, "went": went}

    @classmethod
    def revive(cls, data: dict[str, Any]) -> "FightSlates":
        slates = {name: {who: revive_slate(one) for who, one in data[name].items()} for name in ("came", "went")}
        delegates = {who: tuple(members) for who, members in data["delegates"].items()}
        return cls(**{**data, **slates, "delegates": delegates})


def dump_slate(slate: Slate) -> dict[str, Any]:
    return {**vars(slate), "tallies": {kind: vars(tally) for kind, tally in slate.tallies.items()}}


def revive_slate(data: dict[str, Any]) -> Slate:
    tallies = {kind: Told(**{**one, "occasion": _occasion(*one["occasion"])}) for kind, one in data["tallies"].items()}
    return Slate(**{**data, "tallies": tallies})


def _occasion(time: int, command: str, by: str, reason: str, changes: list[list[Any]]) -> Occasion:
    return Occasion(time, command, by, reason, tuple(Change(*change) for change in changes))
