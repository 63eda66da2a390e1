"""Moves given ahead, and orders as they are carried out."""

from dataclasses import dataclass
from typing import Literal

from tracker.rules.d20.board import Field
from tracker.rules.d20.intents import Ahead, Intent
from tracker.rules.events import BoardEvent, Conduct


@dataclass(frozen=True, kw_only=True)
class MovePlanned(BoardEvent[Field]):
    """For the party's next turn. With no `move`, the one that was given is taken back."""

    kind = "move_planned"
    who: str
    move: Intent | None = None
    fallback: Intent | None = None
    clause: str = "P3"

    def change(self, board: Field) -> None:
        board.ahead.pop(self.who, None)
        if self.move:
            board.ahead[self.who] = Ahead(turn=board.next_turn_of("party"), move=self.move, fallback=self.fallback)

    def conduct(self) -> Conduct:
        moves = [one for one in (self.move, self.fallback) if one]
        aids = any(one.action == "use" and one.target not in (None, self.who) for one in moves)
        return Conduct(partial=aids or any(one.action == "flee" for one in moves))


@dataclass(frozen=True, kw_only=True)
class PlanSettled(BoardEvent[Field]):
    """`made` says which of the two moves follows. With `neither`, they still have their action."""

    kind = "plan_settled"
    who: str
    made: Literal["move", "fallback", "neither"]
    clause: str = "P3"

    def change(self, board: Field) -> None:
        del board.ahead[self.who]


@dataclass(frozen=True, kw_only=True)
class OrdersCalled(BoardEvent[Field]):
    """The turn waits no longer for these characters, and they follow their orders."""

    kind = "orders_called"
    ids: tuple[str, ...]
    clause: str = "P4"

    def change(self, board: Field) -> None:
        board.called_in = board.turn

    def conduct(self) -> Conduct:
        return Conduct(skipped=self.ids)


@dataclass(frozen=True, kw_only=True)
class OrderFollowed(BoardEvent[Field]):
    """`order` is the part of their orders that applies. Its move follows, unless it is `nothing`."""

    kind = "order_followed"
    who: str
    order: Literal["flee", "heal", "attack", "protect", "nothing"]
    life: int
    under: int | None = None
    clause: str = "P2"

    def change(self, board: Field) -> None:
        if self.order == "nothing":
            board.spend_action(self.who)


EVENTS = (MovePlanned, PlanSettled, OrdersCalled, OrderFollowed)
