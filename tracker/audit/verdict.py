"""What an audit says: four separate answers, what was wrong, what was chosen, and what it cannot show."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

Check = Literal["log", "rules", "dice", "history"]
Answer = Literal["proved", "failed", "unproved"]

CHECKS: tuple[Check, ...] = ("log", "rules", "dice", "history")


class Problem(NamedTuple):
    n: int
    check: Check
    message: str
    recorded: str | None = None
    """The event as the file has it, shortened if it is very long."""
    expected: str | None = None
    """The event as the rules give it."""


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


class OutsideThrow(NamedTuple):
    """A throw that took bytes from beyond the server: a player's cut, or a beacon's round."""

    n: int
    fight: int
    throw: int
    asked_n: int
    asked_at: int
    """The command that waited for this throw, and the time that the server logged for it."""
    cut_by: str | None = None
    cut: str | None = None
    round: int | None = None
    round_time: int | None = None


class Reading(NamedTuple):
    """What one receipt showed."""

    receipt: str
    size: int | None
    status: Literal["matches", "disagrees", "outside", "unusable"]
    message: str


@dataclass(frozen=True, slots=True)
class Verdict:
    campaign: str
    fight: int | None
    first: int
    last: int
    checks: dict[Check, Answer]
    problems: list[Problem]
    discretion: list[Choice]
    limits: list[str]
    witnessed: int
    pending: int
    receipts: list[Reading]
    throws: list[OutsideThrow]
    receipt: str | None
    """The file's own checkpoint, for the player to keep; None unless it is validly signed."""

    @property
    def ok(self) -> bool:
        return "failed" not in self.checks.values()

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "checks": dict(self.checks),
            "problems": [_given(problem._asdict()) for problem in self.problems],
            "discretion": [choice._asdict() for choice in self.discretion],
            "limits": list(self.limits),
            "witnessed": self.witnessed,
            "pending": self.pending,
            "campaign": self.campaign,
            "fight": self.fight,
            "first": self.first,
            "last": self.last,
            "receipt": self.receipt,
            "receipts": [reading._asdict() for reading in self.receipts],
            "throws": [_given(throw._asdict()) for throw in self.throws],
        }

    def json_pieces(self) -> Iterator[str]:
        """The text of `as_json`, for a campaign whose long lists should not be held a second time."""
        short = replace(self, discretion=[], throws=[]).as_json()
        del short["discretion"], short["throws"]
        yield json.dumps(short).removesuffix("}")
        choices = (choice._asdict() for choice in self.discretion)
        for name, rows in (("discretion", choices), ("throws", (_given(throw._asdict()) for throw in self.throws))):
            yield f', "{name}": ['
            for index, row in enumerate(rows):
                yield (", " if index else "") + json.dumps(row)
            yield "]"
        yield "}"


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
