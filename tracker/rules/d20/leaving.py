"""D23: handing a character back to the campaign while their fight goes on."""

from dataclasses import dataclass
from typing import Literal

from tracker.rules.d20.board import Field
from tracker.rules.events import BoardEvent
from tracker.rules.play import Play


@dataclass(frozen=True, kw_only=True)
class Departed(BoardEvent[Field]):
    """Someone who had got away is still shown, as fled. Anyone else is no longer listed."""

    kind = "departed"
    who: str
    cause: Literal["flight", "withdrawn"]
    clause: str = "D23"

    def change(self, board: Field) -> None:
        if board.status(self.who) in ("fled", "hidden"):
            board.departed[self.who] = board.sheets[self.who]
            board.change_stance(self.who, away="fled")
        else:
            del board.stances[self.who]
        board.party.remove(self.who)
        if board.lure == self.who:
            board.lure = None


def depart(play: Play[Field], who: str, cause: Literal["flight", "withdrawn"]) -> None:
    play.emit(Departed(who=who, cause=cause))
    play.dismiss(who)


EVENTS = (Departed,)
