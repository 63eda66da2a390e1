"""P5, P6: a fight that runs by itself, and what stops it. A game that offers this builds on these classes."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from tracker.language.phrases import say
from tracker.rules.board import Board, News, S, Settings
from tracker.rules.commands import Action
from tracker.rules.events import BoardEvent
from tracker.rules.play import Play
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import changed
from tracker.rules.values import Between, Since

MAX_IN_A_ROW = 20

Stop = Literal["bite", "bite_check", "death", "fall", "moderator", "limit"]
_STOPS: dict[News, Stop] = {"bite": "bite", "bite_check": "bite_check", "death": "death"}


@dataclass(frozen=True, kw_only=True)
class PacedSettings(Settings):
    runs_by_itself: Annotated[bool, Since(2)] = False


@dataclass(frozen=True, kw_only=True)
class Run:
    """What has happened since the moderator last moved the fight on."""

    in_a_row: Annotated[int, Between(0, MAX_IN_A_ROW)] = 0
    cause: Stop | None = None
    """The first reason to stop."""
    stopped: bool = False


FRESH_RUN = Run()


@dataclass(kw_only=True)
class PacedBoard(Board[S]):
    settings: PacedSettings
    run: Annotated[Run, Since(2)] = FRESH_RUN

    def take_note(self, who: str, news: News) -> None:
        if news in _STOPS:
            self.interrupt(_STOPS[news])

    def interrupt(self, cause: Stop) -> None:
        if self.settings.runs_by_itself and not self.run.cause:
            self.run = changed(self.run, cause=cause)

    @property
    def may_run(self) -> bool:
        return self.settings.runs_by_itself and not self.run.stopped


@dataclass(frozen=True, kw_only=True)
class RanOn(BoardEvent[PacedBoard[Any]]):
    """The round or turn that has just begun did so without the moderator."""

    kind = "ran_on"
    in_a_row: int
    clause: str = "P5"

    def change(self, board: PacedBoard[Any]) -> None:
        board.run = Run(in_a_row=self.in_a_row)


@dataclass(frozen=True, kw_only=True)
class RunStopped(BoardEvent[PacedBoard[Any]]):
    kind = "run_stopped"
    cause: Stop
    clause: str = "P6"

    def change(self, board: PacedBoard[Any]) -> None:
        board.run = changed(board.run, cause=self.cause, stopped=True)


@dataclass(frozen=True, kw_only=True)
class RunHeld(BoardEvent[PacedBoard[Any]]):
    kind = "run_held"
    clause: str = "P6"

    def change(self, board: PacedBoard[Any]) -> None:
        board.interrupt("moderator")


def run_on(play: Play[Any], advance: Action[Any]) -> None:
    """P5: does what the moderator's `advance` would. P6: or stops, and says why."""
    run: Run = play.board.run
    if run.cause or run.in_a_row >= MAX_IN_A_ROW or play.spent:
        play.emit(RunStopped(cause=run.cause or "limit"))
    else:
        advance.perform(play)
        play.emit(RanOn(in_a_row=run.in_a_row + 1))


def shown(board: PacedBoard[Any]) -> dict[str, Any]:
    if not board.settings.runs_by_itself:
        return {}
    return {"run": {"in_a_row": board.run.in_a_row, "stop": board.run.cause, "stopped": board.run.stopped}}


@dataclass(frozen=True, kw_only=True)
class Hold(Action[PacedBoard[Any]]):
    """Have a fight that runs by itself wait for your next `advance`."""

    command = "hold"

    def check(self, board: PacedBoard[Any]) -> None:
        if not board.settings.runs_by_itself:
            raise NotNow(say("This fight does not run by itself."))
        if board.run.cause:
            raise NotNow(say("This fight will wait for the moderator already."))

    def perform(self, play: Play[PacedBoard[Any]]) -> None:
        play.emit(RunHeld())


COMMANDS = (Hold,)
EVENTS = (RanOn, RunStopped, RunHeld)
