"""Running, hiding, and coming back."""

from dataclasses import dataclass
from typing import Annotated, Literal

from tracker.rules.d20.board import Departure, Field, Flight
from tracker.rules.d20.odds import SIDES, Escape, flight_odds
from tracker.rules.d20.turn_events import Acted
from tracker.rules.events import BoardEvent, Trial
from tracker.rules.values import Since

Way = Literal["free", "climb", "all_stunned", "lured", "test"]


@dataclass(frozen=True, kw_only=True)
class FlightDeclared(Acted):
    """`clause` is the line of the rules that decides this flight."""

    kind = "flight_declared"
    then: Departure
    way: Way
    cost: int
    judged: Annotated[bool, Since(2)] = False
    """A judgement of the moderator's (D22) holds for it."""
    clause: str

    def change(self, board: Field) -> None:
        stage: Literal["test", "leaving"] = "test" if self.way in ("climb", "test") else "leaving"
        board.flight = Flight(who=self.who, then=self.then, clause=self.clause, stage=stage)
        super().change(board)


@dataclass(frozen=True, kw_only=True)
class Tested(BoardEvent[Field]):
    who: str
    number: int
    face: int
    result: Escape

    def change(self, board: Field) -> None:
        assert board.flight
        if self.result == "failed":
            board.flight = None
        else:
            board.flight.stage = "parting" if self.result == "narrow" else "leaving"


@dataclass(frozen=True, kw_only=True)
class ClimbRolled(Tested):
    kind = "climb_rolled"
    clause: str = "D14"

    def trial(self) -> Trial:
        return Trial(self.who, flight_odds(self.number, climb=True)["clean"][0], SIDES, self.result == "clean")


@dataclass(frozen=True, kw_only=True)
class FlightRolled(Tested):
    """`number` is `endurance` + `wounded` + `smoke` + `modifier`, the place's."""

    kind = "flight_rolled"
    endurance: int
    wounded: int
    smoke: int
    modifier: int
    clause: str = "D16"

    def trial(self) -> Trial:
        failing = flight_odds(self.number, climb=False)["failed"][0]
        return Trial(self.who, SIDES - failing, SIDES, self.result != "failed")


@dataclass(frozen=True, kw_only=True)
class Escaped(BoardEvent[Field]):
    """With `cause` `ruling`, the moderator has driven an enemy off."""

    kind = "escaped"
    who: str
    status: Literal["hidden", "fled"]
    cause: Literal["flight", "unpursued", "ruling"]
    clause: str

    def change(self, board: Field) -> None:
        board.able_enemies -= self.who in board.enemy_sheets
        board.change_stance(self.who, away=self.status)
        if board.flight and board.flight.who == self.who:
            board.flight = None


@dataclass(frozen=True, kw_only=True)
class FlightCutShort(BoardEvent[Field]):
    """The runner is no longer able after the parting attack."""

    kind = "flight_cut_short"
    who: str
    clause: str = "D16"

    def change(self, board: Field) -> None:
        board.flight = None


@dataclass(frozen=True, kw_only=True)
class Rejoined(Acted):
    kind = "rejoined"
    clause: str = "D19"

    def change(self, board: Field) -> None:
        board.change_stance(self.who, away=None)
        super().change(board)


EVENTS = (FlightDeclared, ClimbRolled, FlightRolled, Escaped, FlightCutShort, Rejoined)
