"""What a rule set may do while a fight is played. The server, the audit and the forecast each supply one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, TypeVar

from tracker.rules.board import B, Library
from tracker.rules.events import Event
from tracker.rules.state import Outcome

T = TypeVar("T")

MAX_EVENTS_A_COMMAND = 25_000


class Play(ABC, Generic[B]):
    """Dice may be rolled only in a `RuleSet.step`, and only before that step emits anything.

    A roll may find no face (none typed yet, no cut yet). The step is then left, and run again from its first line
    when the face has come, so a fight can stop at any die and go on days later.
    """

    board: B
    library: Library
    version: int = 2
    """Of the rules. A forecast leaves it, since it plays only with sheets that were admitted already."""

    @abstractmethod
    def emit(self, event: Event) -> None:
        """Records the event and applies it to the board."""

    @abstractmethod
    def roll(self, label: str, sides: int, purpose: str, who: str | None = None) -> int:
        """`label` is the die's place in the fight: never used twice, and the same again after a rewind.

        `purpose` (one word, such as `defence`) and `who` tell a table which die it is being asked for.
        """

    def pick(self, label: str, candidates: Sequence[T], purpose: str) -> T:
        """A choice among one takes no die; among N it takes a dN."""
        return candidates[0 if len(candidates) == 1 else self.roll(label, len(candidates), purpose) - 1]

    @abstractmethod
    def check_bite(self, label: str, who: str, *, hours: int, left: int, clause: str, check: str = "") -> None:
        """Rolls the settings' `bite_die`, openly or in secret, and emits what follows. Counts as a roll.

        `hours` is the time that a bite would leave, worked out from `left` stamina or life by `clause`. `check` is
        the clause of the check itself, if that is another. The rule set is not told the result, so nothing that it
        does later can give a secret away.
        """

    @abstractmethod
    def kill(self, who: str, cause: str, clause: str) -> None:
        """A character dies."""

    @abstractmethod
    def dismiss(self, who: str) -> None:
        """Hands a character back to the campaign while the fight goes on. Take them off their side first."""

    @abstractmethod
    def end(self, outcome: Outcome, cause: str, clause: str) -> None:
        """Calls `RuleSet.wrap_up` and closes the fight. Emit nothing after it."""

    @property
    @abstractmethod
    def spent(self) -> bool:
        """This command has made `MAX_EVENTS_A_COMMAND` events: wait for another before starting anything new."""
