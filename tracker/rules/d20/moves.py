"""The legal moves at a wait, with their exact odds. Each is put to the same `check` as a command.

A move with a choice of targets is listed once: its action names the first, and `details["targets"]` all of them.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tracker.rules.commands import Move
from tracker.rules.d20 import blows, flight
from tracker.rules.d20.actions import (
    Approach,
    Attack,
    Flee,
    Improvise,
    Protect,
    React,
    Rejoin,
    Use,
    in_range,
    suits,
)
from tracker.rules.d20.board import Field, other
from tracker.rules.d20.gear import FISTS, ITEMS, Weapon
from tracker.rules.d20.moderating import Advance, Pass
from tracker.rules.d20.odds import Odds, flight_odds
from tracker.rules.lazy import lazy
from tracker.rules.refusal import Refusal
from tracker.rules.shapes import changed

CROWD = 20
"""Beyond this many waiting enemies, a run of identical ones shares the moves of its first: `details["also"]`."""

_CERTAIN: Odds = {"clean": (1, 1), "narrow": (0, 1), "failed": (0, 1)}


def legal_moves(board: Field) -> list[Move]:
    if board.blows:
        return _reactions(board)
    menu, waiting = _Menu(board), list(board.yet_to_act())
    moves = [Move(action=Advance())]
    if board.side == "enemies" and len(waiting) > CROWD:
        for _, run in groupby(waiting, board.sheet):
            first, *rest = run
            moves += (changed(move, details={**move.details, "also": rest}) for move in menu.of(first))
    else:
        moves += (move for who in waiting for move in menu.of(who))
    hidden = (Move(action=Rejoin(who=who)) for who in board.party if board.stances[who].away)
    return moves + [move for move in hidden if _is_legal(board, move)]


def _is_legal(board: Field, move: Move) -> bool:
    try:
        move.action.check(board)
    except Refusal:
        return False
    return True


def _reactions(board: Field) -> list[Move]:
    blow = board.blows[-1]
    who, number = blow.target, blows.dodge_number(board, blow.target)
    dodge = Move(
        action=React(who=who, reaction="dodge"),
        odds=blows.odds_to_dodge(board, number),
        details={"number": number},
    )
    counter = React(who=who, reaction="counter")
    if blows.may_counter(board, blow):
        answer = Move(action=counter, **_to_hit(board, who, board.fists))
    else:
        answer = changed(dodge, action=counter, details={"number": number, "becomes": "dodge"})
    return [dodge, answer, Move(action=React(who=who, reaction="take")), changed(dodge, action=Pass())]


def _to_hit(board: Field, who: str, weapon: Weapon, *, legs: bool = False, **more: Any) -> dict[str, Any]:
    number = blows.hit_number(board, who, weapon, legs=legs)
    details = {"number": number, "damage": weapon.damage, "stuns": blows.stun_range(board, who, weapon), **more}
    return {"odds": blows.odds_to_hit(board, number), "details": details}


class _Menu:
    """The moves of the side whose turn it is. What is the same for all of its members is worked out once."""

    def __init__(self, board: Field) -> None:
        self.board = board
        self.opponents = board.able(other(board.side))
        self._targets: dict[tuple[bool, int], list[str]] = {}
        self._pursued: dict[int, bool] = {}

    def of(self, who: str) -> Iterator[Move]:
        board = self.board
        plain = (Move(action=Protect(who=who)), Move(action=Improvise(who=who, text="…")))
        for move in (*self._attacks(who), *self._approach(who), *self._uses(who), *plain):
            if _is_legal(board, move):
                yield move
        if board.is_intelligent(who):
            yield self._flight(who)

    @lazy
    def _pursuit(self) -> flight.Pursuit:
        return flight.pursuit_of(self.board, self.board.side)

    @lazy
    def _distant(self) -> list[str]:
        return [who for who in self.opponents if self.board.enemy_sheets[who].distance]

    @lazy
    def _allies(self) -> dict[str, list[str]]:
        roster = self.board.roster(self.board.side)
        return {status: [who for who in roster if self.board.status(who) == status] for status in ("able", "down")}

    def _standpoint(self, who: str) -> int:
        """Those who share it have the same opponents in range."""
        return self.board.enemy_sheets[who].distance if self.board.side == "enemies" else 0

    def _attacks(self, who: str) -> Iterator[Move]:
        board = self.board
        for name in dict.fromkeys([*(carried.name for carried in board.sheet(who).weapons), FISTS.name]):
            weapon = board.frozen.weapon(name)
            key = (weapon.ranged, self._standpoint(who))
            if key not in self._targets:
                self._targets[key] = [one for one in self.opponents if in_range(board, who, one, weapon)]
            if targets := self._targets[key]:
                attack = Attack(who=who, target=targets[0], weapon=name)
                more: dict[str, Any] = {"targets": targets, "may_lure": weapon.firearm and board.side == "party"}
                if weapon.targets > 1:
                    more["most_targets"] = weapon.targets
                yield Move(action=attack, **_to_hit(board, who, weapon, **more))
                if weapon.cripples:
                    yield Move(action=changed(attack, aim="legs"), **_to_hit(board, who, weapon, legs=True, **more))

    def _approach(self, who: str) -> Iterator[Move]:
        if self.board.side == "enemies":
            yield Move(action=Approach(who=who))
        elif self._distant:
            yield Move(action=Approach(who=who, target=self._distant[0]), details={"targets": self._distant})

    def _uses(self, who: str) -> Iterator[Move]:
        for name, count in sorted(self.board.sheet(who).items.items()):
            if name not in ITEMS and name not in self.board.frozen.items:
                continue
            item = self.board.frozen.item(name)
            if targets := [one for status, those in self._allies.items() if suits(item, status) for one in those]:
                use = Use(who=who, item=name, target=targets[0] if item.revives else who)
                yield Move(action=use, details={"targets": targets, "count": count})

    def _flight(self, who: str) -> Move:
        board, action = self.board, Flee(who=who)
        try:
            way = action.way_out(board, self._pursuit)
        except flight.NoWayOut as refusal:
            return Move(
                action=action, refused=refusal.message, details={"cause": refusal.cause, "clause": refusal.clause}
            )
        details = {"way": way.way, "cost": way.cost, "clause": way.clause, "may_hide": board.side == "party"}
        if board.stances[who].judged:
            details["judged"] = True
        if way.way == "climb":
            number = board.sheet(who).climbing
            return Move(action=action, odds=flight_odds(number, climb=True), details={**details, "number": number})
        if way.way != "test":
            return Move(action=action, odds=_CERTAIN, details=details)
        number, standpoint = sum(flight.flight_terms(board, who, self._pursuit).values()), self._standpoint(who)
        if standpoint not in self._pursued:
            self._pursued[standpoint] = any(flight.can_strike(board, one, who) for one in self.opponents)
        details |= {"number": number, "parting_attack": self._pursued[standpoint]}
        return Move(action=action, odds=flight_odds(number, climb=False), details=details)
