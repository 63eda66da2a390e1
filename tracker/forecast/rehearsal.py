"""One run of a fight: the rule set's own steps and tactic, with made-up dice and no log."""

from dataclasses import dataclass
from random import Random
from typing import Any

from tracker.rules.board import Board, Library
from tracker.rules.campaign.infection_events import Bitten
from tracker.rules.campaign.sheet_events import CharacterDied
from tracker.rules.events import Event
from tracker.rules.play import Play
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import Fight, Outcome

MAX_ROUNDS = 100
CROWD = 25
"""An event costs one unit of work, and one more for each this many combatants that a step has to look through."""


@dataclass(frozen=True, kw_only=True)
class Situation:
    """A fight at a point where no die has fallen that a run doesn't roll for itself."""

    book: Rulebook
    library: Library
    board: Board[Any]
    bite_die: int
    names: dict[str, str]
    outcome: Outcome | None = None
    secret_bites: bool = False

    @classmethod
    def of(cls, book: Rulebook, library: Library, fight: Fight) -> "Situation":
        return cls(
            book=book,
            library=library,
            board=book.codec.clone(fight.board),
            bite_die=fight.settings.bite_die,
            names={one.id: fight.names[one.id] for one in book.rules.combatants(fight.board) if one.id in fight.names},
            outcome=fight.outcome,
            secret_bites=fight.settings.secret_bites,
        )


class _OutOfWork(Exception):
    pass


class Rehearsal(Play[Any]):
    """`outcome` stays None if `MAX_ROUNDS` more rounds, or the work allowed, don't decide it."""

    def __init__(self, situation: Situation, seed: int, allowed: int) -> None:
        self.board, self.library = situation.book.codec.clone(situation.board), situation.library
        self.outcome = situation.outcome
        self.down: set[str] = set()
        self.bitten: set[str] = set()
        self.dead: set[str] = set()
        self.rolled, self._secret_bites = False, situation.secret_bites
        self._rules, self._bite_die, self._allowed = situation.book.rules, situation.bite_die, allowed
        # Of a generator's methods, only `random` is promised to stay the same in every version of Python.
        self._random = Random(seed).random
        self._cost = 1 + len(self._rules.combatants(self.board)) // CROWD
        self.work = 5 * self._cost

    def run(self) -> None:
        rules, board = self._rules, self.board
        last_round = board.round + MAX_ROUNDS
        try:
            while self.outcome is None:
                if rules.step(self):
                    continue
                if board.round >= last_round:
                    break
                self._note_fallen()  # Before a move can raise them again.
                self._toil()
                rules.tactic(board).perform(self)
        except _OutOfWork:
            pass
        self._note_fallen()

    def _note_fallen(self) -> None:
        for who, sheet in self.board.sheets.items():
            if (status := sheet.status) != "able":
                self.down.add(who)
                if status == "dead":
                    self.dead.add(who)

    def _toil(self) -> None:
        self.work += self._cost
        if self.work > self._allowed:
            raise _OutOfWork

    def emit(self, event: Event) -> None:
        if change := getattr(event, "change", None):
            change(self.board)
        elif type(event) is Bitten:
            self._bite(event.who)
        self._toil()

    def roll(self, label: str, sides: int, purpose: str, who: str | None = None) -> int:
        self.rolled = True
        return int(self._random() * sides) + 1

    def check_bite(self, label: str, who: str, *, hours: int, left: int, clause: str, check: str = "") -> None:
        sides = self._bite_die
        if sides == 1 or (sides and self.roll(label, sides, "bite") == 1):
            self._bite(who)

    def _bite(self, who: str) -> None:
        self.bitten.add(who)
        if not self._secret_bites:
            self.board.take_note(who, "bite")

    def kill(self, who: str, cause: str, clause: str) -> None:
        self.emit(CharacterDied(who=who, cause=cause, clause=clause))

    def dismiss(self, who: str) -> None:
        self._note_fallen()
        del self.board.sheets[who]

    def end(self, outcome: Outcome, cause: str, clause: str) -> None:
        self.outcome = outcome

    @property
    def spent(self) -> bool:
        return False
