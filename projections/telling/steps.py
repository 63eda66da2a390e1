"""One event, told."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.rules.codec import Json

Mark = Literal["text", "inferred", "house"]
"""Where a clause comes from: the game says so, its arithmetic implies it, or it is silent and we rule."""
Tone = Literal["plain", "heading", "good", "bad", "grave"]


class Die(NamedTuple):
    label: str
    sides: int
    face: int
    throw: int | None


class Standing(NamedTuple):
    """How one combatant stands. `status` is `gone` once they have left the board."""

    id: str
    name: str
    side: str
    status: str
    pool: str
    value: int
    full: int


@dataclass(kw_only=True)
class Step:
    """All of its text is plain: each medium escapes it in its own way."""

    n: int
    fight: int | None
    kind: str
    command: str | None
    round: int | None
    who: str | None
    text: str
    sum: str | None
    quote: str | None
    clause: str | None
    mark: Mark | None
    mark_text: str | None
    dice: tuple[Die, ...]
    at: int | None
    choice: str | None
    tone: Tone
    undone: bool
    bookkeeping: bool
    changes: tuple[Standing, ...] | None = None
    """Only in a fight's own story, like `zombies`."""
    zombies: int | None = None

    @property
    def source(self) -> str:
        """Its clause and mark, as they are printed."""
        return ", ".join(filter(None, (self.clause, self.mark_text)))

    def as_json(self) -> Json:
        shown = {**vars(self), "dice": [die._asdict() for die in self.dice]}
        if self.changes is None:
            del shown["changes"], shown["zombies"]
        else:
            shown["changes"] = [change._asdict() for change in self.changes]
        return shown
