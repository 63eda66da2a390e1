"""P1, P4: who steps in by their standing orders, and who is asked."""

from dataclasses import dataclass

from tracker.rules.events import Conduct
from tracker.rules.horde.board import HordeBoard
from tracker.rules.horde.chance_events import RescuePassed


def _is_reckless(board: HordeBoard, who: str) -> bool:
    return board.sheets[who].rescue_bitten == "always" and who in board.openly_bitten


def _cares(board: HordeBoard, who: str, target: str) -> bool:
    """The conditions that hold for being asked and for stepping in alike."""
    sheet = board.sheets[who]
    if sheet.rescue_bitten == "never" and who in board.openly_bitten:
        return False
    if sheet.rescue_per_round and board.rescues.get(who, 0) >= sheet.rescue_per_round:
        return False
    return not sheet.rescue_whom or target in sheet.rescue_whom


def _dares(board: HordeBoard, who: str, target: str) -> bool:
    return board.guard(who) >= board.sheets[who].rescue_min_guard and _cares(board, who, target)


def _order(board: HordeBoard, who: str) -> str:
    """`ask_first` is `ask` until they have been asked in this round, and `auto` from then on."""
    order = board.sheets[who].rescue
    return order if order != "ask_first" else "auto" if who in board.asked_once else "ask"


def steps_in(board: HordeBoard, who: str, target: str) -> bool:
    return _is_reckless(board, who) or (_order(board, who) == "auto" and _dares(board, who, target))


def is_asked(board: HordeBoard, who: str, target: str) -> bool:
    return _order(board, who) == "ask" and _cares(board, who, target)


@dataclass(frozen=True, kw_only=True)
class RescueLeftToOrders(RescuePassed):
    """Nobody waits for the missing answers any longer, and somebody's orders give one."""

    kind = "rescue_left_to_orders"
    clause: str = "P4"

    def conduct(self) -> Conduct:
        return super().conduct()._replace(helped=(self.target,))


EVENTS = (RescueLeftToOrders,)
