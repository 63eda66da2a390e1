"""Limits on values, written into a field's type: `count: Annotated[int, Between(1, 10_000)]`.

They belong to the rules, since the audit must refuse what the server would. Characters are judged by fixed
ranges, never by `unicodedata`, whose answers change with the version of Python.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Sized
from dataclasses import dataclass
from typing import Annotated, Any

from tracker.language.phrases import said, say
from tracker.rules.lazy import lazy
from tracker.rules.refusal import Malformed

MAX_FIGHTERS = 200

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_CONTROL_BUT_LINES = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_VISIBLE = re.compile("[^\t\n\r \xa0\xad\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u2800\u3000\u3164\ufeff]")


class Limit(ABC):
    @abstractmethod
    def check(self, value: Any) -> None:
        """Raises `Malformed` unless the value, already known to be of the right type, is within the limit."""


@dataclass(frozen=True)
class Between(Limit):
    low: int
    high: int

    def check(self, value: int) -> None:
        if not self.low <= value <= self.high:
            raise Malformed(say("Must be from {low:,} to {high:,}.", low=self.low, high=self.high))


@dataclass(frozen=True)
class Length(Limit):
    """For lists and objects."""

    low: int
    high: int

    def check(self, value: Sized) -> None:
        if len(value) < self.low:
            raise Malformed(
                say("Must not be empty.") if self.low == 1 else say("Must hold at least {low:,}.", low=self.low)
            )
        if len(value) > self.high:
            raise Malformed(say("Must hold at most {high:,}.", high=self.high))


@dataclass(frozen=True)
class Typed(Limit):
    """What a person types."""

    high: int
    lines: bool = False
    blank: bool = False

    def check(self, value: str) -> None:
        if len(value) > self.high:
            raise Malformed(say("Must be at most {high:,} characters long.", high=self.high))
        if _SURROGATE.search(value):
            raise Malformed(say("Must not hold half of a surrogate pair."))
        if (_CONTROL_BUT_LINES if self.lines else _CONTROL).search(value):
            raise Malformed(say("Must not hold control characters."))
        if not self.blank and not _VISIBLE.search(value):
            raise Malformed(say("Must not be blank."))


@dataclass(frozen=True)
class Matches(Limit):
    pattern: str
    wanted: str

    @lazy
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def check(self, value: str) -> None:
        if not self._compiled.fullmatch(value):
            raise Malformed(say("Must be {wanted}.", wanted=self.wanted))


@dataclass(frozen=True)
class Some:
    """Marks a `dict[str, Any]` as some of the fields of a dataclass, each within its own limits."""

    of: type


@dataclass(frozen=True)
class Since:
    """Marks a field, or with `choices` some of its values, as added by a later version of the rules.

    Earlier versions refuse it. Such a field needs a default that changes nothing, and JSON leaves it out while it has
    that default. So one class serves every version, and the bytes of an earlier version's events stay as they were.
    """

    version: int
    choices: tuple[str, ...] = ()


class Internal:
    """Marks a field that no request may carry: the server or the rules fill it in."""


class Opaque:
    """Marks a field that the codec passes on as it is, for its owner to convert."""


Name = Annotated[str, Typed(100)]
Reason = Annotated[str, Typed(1_000, lines=True)]
Story = Annotated[str, Typed(10_000, lines=True)]
CharacterId = Annotated[str, Matches("c[1-9][0-9]{0,5}", said("a character's id, such as c1"))]
MemberId = Annotated[str, Matches("m[1-9][0-9]{0,5}", said("a member's id, such as m1"))]
GroupId = Annotated[str, Matches("g[1-9][0-9]{0,8}", said("a group's id, such as g1"))]
Roster = Annotated[tuple[CharacterId, ...], Length(1, MAX_FIGHTERS)]
Number = Annotated[int, Between(1, 2**53 - 1)]
Hours = Annotated[int, Between(1, 1_000_000)]
Hash = Annotated[str, Matches("[0-9a-f]{64}", said("64 hex digits"))]
Signature = Annotated[str, Matches("[0-9a-f]{128}", said("128 hex digits"))]
Faces = Annotated[tuple[Annotated[int, Between(1, 1_000_000)], ...], Length(0, 20_000)]
