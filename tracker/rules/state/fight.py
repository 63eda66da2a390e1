"""A fight as it stands, with its dice."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from tracker.rules.board import Board, News, Settings, Sheet
from tracker.rules.panel import Panel
from tracker.rules.values import Since

DiceMode = Annotated[Literal["sealed", "table", "cut", "beacon", "witnessed"], Since(2, ("witnessed",))]
Outcome = Literal["won", "lost", "escaped", "ended"]


@dataclass(frozen=True, kw_only=True)
class Chain:
    """A committed run of throws. The server derives its links from `nonce`."""

    nonce: str
    anchor: str
    link: str
    throws: int = 0
    skipped: Annotated[int, Since(2)] = 0
    """How many of `throws` were abandoned since `link`."""


@dataclass(frozen=True, kw_only=True)
class Throw:
    number: int
    key: str


@dataclass(frozen=True, kw_only=True)
class Pause:
    """The die that a fight has stopped at."""

    source: Annotated[Literal["faces", "cut", "beacon", "witness"], Since(2, ("witness",))]
    label: str
    sides: int
    purpose: str
    who: str | None = None
    rolled: tuple[int, ...] = ()
    """The faces that the interrupted step already has."""
    throw: int | None = None
    """None with typed faces, and while a witness's anchor is missing."""
    round: int | None = None
    """The beacon's round."""


@dataclass(frozen=True, kw_only=True)
class Span:
    """The events after `after`, up to and including `through`."""

    after: int
    through: int


@dataclass(frozen=True, kw_only=True)
class Joining:
    """The pepper that event `n` committed, when the fight had had so many `throws`."""

    n: int
    throws: int
    commitment: str


@dataclass(kw_only=True)
class Fight:
    number: int
    version: Annotated[int, Since(2)] = 1
    dice: DiceMode
    settings: Settings
    first: int
    size: int
    last_command: int
    length: int = 0
    """How many events it had before its last command."""
    chain: Chain | None = None
    names: dict[str, str] = field(default_factory=dict)
    came: dict[str, Sheet] = field(default_factory=dict)
    """Everyone who has ever taken part, as they joined."""
    peppers: dict[str, str] = field(default_factory=dict)
    """In version 1, each character's one commitment."""
    joinings: Annotated[dict[str, tuple[Joining, ...]], Since(2)] = field(default_factory=dict)
    known: dict[str, Throw] = field(default_factory=dict)
    """The dice that a rewind has taken back, by `die_key`."""
    rewinds: int = 0
    floor: int = 0
    """No rewind goes further back than this."""
    wait_seconds: int = 0
    due: int | None = None
    due_for: str | None = None
    panel: Annotated[Panel | None, Since(2)] = None
    name: Annotated[str | None, Since(2)] = None

    # What a rewind takes back.
    board: Board[Any]
    left: dict[str, Sheet] = field(default_factory=dict)
    left_at: dict[str, int] = field(default_factory=dict)
    pause: Pause | None = None
    outcome: Outcome | None = None
    ended_at: int | None = None
    undone: tuple[Span, ...] = ()

    @property
    def settled(self) -> int:
        """The last event that bears on its outcome, or that vouches for it."""
        return max(self.ended_at or self.size, self.panel.end_cosigned_at if self.panel else 0)

    def pepper_for(self, who: str, throw: int) -> Joining:
        """The last one committed before that throw, so that a rewind and a new joining cannot change its dice."""
        if self.version == 1:
            return Joining(n=0, throws=0, commitment=self.peppers[who])
        return next((one for one in reversed(self.joinings[who]) if one.throws < throw), self.joinings[who][0])

    def take_note(self, who: str, news: News) -> None:
        if self.version > 1:
            self.board.take_note(who, news)

    def is_undone(self, n: int) -> bool:
        return any(span.after < n <= span.through for span in self.undone)

    def sheet(self, who: str) -> Sheet:
        """What this fight has made of someone who has taken part."""
        return self.board.sheets.get(who) or self.left.get(who) or self.came[who]


def die_key(label: str, sides: int) -> str:
    return f"{label}/d{sides}"
