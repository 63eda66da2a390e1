"""The parts of a verdict that tell what people chose: flags, delegations and uses of discretion."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from tracker.rules.slates import Kind

FlagKind = Literal[Kind, "unchecked_secret"]


class Change(NamedTuple):
    """A value that was changed by hand."""

    field: str
    before: Any
    after: Any
    who: str | None = None


class Flag(NamedTuple):
    """How often one kind of choice bore on one character. From `time` on, the fields are those of the latest."""

    kind: FlagKind
    character: str
    count: int  # type: ignore[assignment]
    n: int
    name: str
    player: str | None
    earlier: int
    """How many are from before the fight."""
    fights_ago: int
    time: int
    command: str
    by: str
    reason: str
    changes: tuple[Change, ...]


class Delegation(NamedTuple):
    """A delegate who moved for a character at the player's own wish."""

    character: str
    member: str


class Choice(NamedTuple):
    """A use of discretion, which no mathematics can judge."""

    n: int
    kind: str
    by: str
    name: str | None
    """The name of `by`. Only an export knows it."""
    reason: str
    time: int
    fight: int | None
    what: str
    over_waiting_throw: bool
    """A rewind or an end that fell while a throw waited, so perhaps with its faces known to the owner."""
    role: str | None = None
    actor: str | None = None
    command: str = ""
    args: Mapping[str, Any] = MappingProxyType({})
    changes: tuple[Change, ...] = ()
