"""The seam between the campaign and a game. A new game is one subclass of `RuleSet`, and a line in the registry."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic

from tracker.rules.board import B, Board, Combatant, Library, Settings, Sheet, Waiting
from tracker.rules.carrying import Known
from tracker.rules.commands import Action, Command, Move
from tracker.rules.events import Event, sheet_changed
from tracker.rules.play import Play


class RuleSet(ABC, Generic[B]):
    name: ClassVar[str]
    version: ClassVar[int]
    settings: ClassVar[type[Settings]]
    sheet: ClassVar[type[Sheet]]
    board: ClassVar[type[Board[Any]]]
    library: ClassVar[type[Library]] = Library
    commands: ClassVar[Sequence[type[Command]]]
    """Its own subclasses of `AddCharacter`, `GiveOrders`, `StartFight` and `Reinforce`, its actions, and the rest."""
    events: ClassVar[Sequence[type[Event]]]
    infection_clause: ClassVar[str] = ""
    tactics: ClassVar[str] = ""
    """How `tactic` plays, in a sentence, for those who read a forecast."""
    foe_groups: ClassVar[str | None] = None
    """The field of its `StartFight` that lists groups of enemies, each with a `count`. A forecast can size it."""
    milestones: ClassVar[frozenset[str]] = frozenset()
    """The kinds of event after which a notice says how everyone stands."""

    @abstractmethod
    def step(self, play: Play[B]) -> bool:
        """Does the next small thing that needs nobody's decision. False if there is none, and the fight waits.

        It also runs after a ruling, which may have felled or raised anyone at any wait.
        """

    @abstractmethod
    def waiting(self, board: B) -> Waiting:
        """What an open fight waits for, once `step` has nothing to do."""

    @abstractmethod
    def combatants(self, board: B) -> Sequence[Combatant]:
        """Everyone on the board, in roster order."""

    @abstractmethod
    def moves(self, board: B) -> Sequence[Move]:
        """What can be done at this wait."""

    @abstractmethod
    def tactic(self, board: B) -> Action[B]:
        """What a forecast does at this wait."""

    def default(self, board: B) -> Action[B] | None:
        """What happens when this wait's deadline passes. None for a wait on the moderator, which has none."""
        return None

    def describe(self, board: B) -> dict[str, Any]:
        """The fields of a shown fight that are this game's own."""
        return {}

    def crowd(self, board: B) -> int | None:
        """How many zombies are left, in a fight where they are counted and are no combatants."""
        return None

    def candidates(self, board: B, purpose: str) -> Sequence[str]:
        """If the awaited die of this purpose picks a combatant: whom each face means, from 1 up. It is only shown."""
        return ()

    def catalogue(self, library: Library) -> dict[str, Any]:
        """The weapons, enemies and the like that a campaign with this library can use."""
        return {}

    def known(self, name: str, library: Library) -> Known | None:
        """What the rules or the library call a thing. Anything else is only carried."""
        return None

    def things(self, library: Library) -> Sequence[str]:
        """All that is `known`, by name."""
        return ()

    def wrap_up(self, play: Play[B]) -> None:
        """Emits what happens to those still on the board as the fight ends, however it ends."""

    def admit(self, sheet: Any, library: Library) -> None:
        """Raises `Malformed` if a new or amended sheet names something that the campaign doesn't have."""

    def rewrite(self, who: str, before: Any, after: Any, cause: str) -> Sequence[Event]:
        """The events that turn one sheet into another."""
        return sheet_changed(who, before, after, cause)

    def ruled(self, play: Play[B], who: str) -> None:
        """Emits what follows on the board from a ruling on this character, before the steps go on."""
