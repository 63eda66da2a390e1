"""A round's sums: who goes first, how many zombies die, and how many chances each side gets."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.rules.campaign.running import FRESH_RUN
from tracker.rules.events import BoardEvent
from tracker.rules.horde.board import HordeBoard, Phase, Side
from tracker.rules.shapes import changed
from tracker.rules.values import Since


@dataclass(frozen=True, kw_only=True)
class RoundStarted(BoardEvent[HordeBoard]):
    kind = "round_started"
    round: int

    def change(self, board: HordeBoard) -> None:
        board.round, board.stage, board.eventful = self.round, "order", False
        board.arms, board.rescues, board.asked_once, board.run = {}, {}, (), FRESH_RUN


@dataclass(frozen=True, kw_only=True)
class OrderDecided(BoardEvent[HordeBoard]):
    """`against` is the number of zombies (H1), or the opponents' total speed (H5)."""

    kind = "order_decided"
    first: Side
    speed: int
    against: int
    tie: Literal["players", "die"] | None = None
    face: int | None = None
    clause: str

    def change(self, board: HordeBoard) -> None:
        board.stage, board.to_come = "phases", [self.first, board.facing(self.first)]


def _begin_phase(board: HordeBoard, chances: int) -> None:
    board.phase = Phase(side=board.to_come.pop(0), chances=chances)
    board.eventful |= chances > 0


@dataclass(frozen=True, kw_only=True)
class ZombiesKilled(BoardEvent[HordeBoard]):
    """The party's phase. `stamina` is that of all the zombies before it.

    With H22, `wound` is the stamina that the first of those left has lost by now.
    """

    kind = "zombies_killed"
    attack: int
    zombie_defence: int
    strike: int
    stamina: int
    killed: int
    left: int
    wound: Annotated[int, Since(2)] = 0
    clause: str

    def change(self, board: HordeBoard) -> None:
        _begin_phase(board, 0)
        board.killed += self.killed
        board.eventful |= self.killed > 0 or self.wound > board.wound
        board.wound = self.wound
        dying = self.killed
        while dying:
            group = board.groups.pop(0)
            if group.count > dying:
                board.groups.insert(0, changed(group, count=group.count - dying))
            dying -= min(group.count, dying)


@dataclass(frozen=True, kw_only=True)
class PressureCounted(BoardEvent[HordeBoard]):
    """The zombies' phase."""

    kind = "pressure_counted"
    attack: int
    guard: int
    pressure: int
    chances: int
    clause: str

    def change(self, board: HordeBoard) -> None:
        _begin_phase(board, self.chances)


@dataclass(frozen=True, kw_only=True)
class MarginCounted(BoardEvent[HordeBoard]):
    """A phase between humans. `able` counts the attackers; `guard` and `stamina` are the defenders'.

    `blows` is the attack with each blow counted once, if a weapon reaches several enemies.
    """

    kind = "margin_counted"
    side: Side
    attack: int
    guard: int
    margin: int
    stamina: int
    able: int
    blows: Annotated[int, Since(2)] = 0
    rounding: Literal["up", "down"]
    chances: int
    clause: str

    def change(self, board: HordeBoard) -> None:
        _begin_phase(board, self.chances)


@dataclass(frozen=True, kw_only=True)
class StandoffBroken(BoardEvent[HordeBoard]):
    """A phase that came to no chance gets some."""

    kind = "standoff_broken"
    side: Side
    chances: Annotated[int, Since(2)] = 1
    clause: str = "H9"

    def change(self, board: HordeBoard) -> None:
        board.phase, board.eventful = Phase(side=self.side, chances=self.chances), True


@dataclass(frozen=True, kw_only=True)
class RoundEnded(BoardEvent[HordeBoard]):
    kind = "round_ended"
    round: int
    standoff: bool
    clause: str = "H9"

    def change(self, board: HordeBoard) -> None:
        board.stage, board.phase, board.standoff = "between", None, self.standoff


@dataclass(frozen=True, kw_only=True)
class RoundHalted(BoardEvent[HordeBoard]):
    """One command has done as much as it may. The next `advance` goes on with this round."""

    kind = "round_halted"
    chances_left: int

    def change(self, board: HordeBoard) -> None:
        board.stage = "halted"


@dataclass(frozen=True, kw_only=True)
class RoundResumed(BoardEvent[HordeBoard]):
    kind = "round_resumed"
    round: int

    def change(self, board: HordeBoard) -> None:
        board.stage = "phases"


EVENTS = (
    RoundStarted,
    OrderDecided,
    ZombiesKilled,
    PressureCounted,
    MarginCounted,
    StandoffBroken,
    RoundEnded,
    RoundHalted,
    RoundResumed,
)
