"""The state that a rule set defines: its settings, its character sheet, and the board that a fight is played on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from tracker.rules.shapes import changed
from tracker.rules.values import Between, Internal, Some

WaitSeconds = Annotated[int, Between(0, 90 * 24 * 3600)]
News = Literal["bite", "bite_check", "infected", "cured", "death"]
"""What everyone knows. A `bite_check` is a secret one, whatever it showed; `infected` is by no bite of this fight."""


class Pool(NamedTuple):
    """The number that says how near someone is to falling: stamina, or life."""

    name: str
    value: int
    full: int


@dataclass(frozen=True, kw_only=True)
class Sheet(ABC):
    """Never holds infection state, since sheets are recorded in public and a bite may be secret.

    Give every field its limits and add a `validate` method for the rest: a proof's sheets come from a stranger.
    """

    ORDERS: ClassVar[tuple[str, ...]] = ()
    """The fields that are standing orders. A rewind leaves them alone."""

    npc: bool = False
    dead: Annotated[bool, Internal] = False

    @property
    @abstractmethod
    def status(self) -> str:
        """`able`, `down` or `dead`. Must be `dead` whenever `dead` is set."""

    @property
    @abstractmethod
    def pool(self) -> Pool: ...

    @property
    def tired(self) -> bool:
        """They lack something, beside their pool, that an item gives. It is flagged if an NPC refreshes only others."""
        return False

    @property
    def helps_when_asked(self) -> bool:
        """False if their standing orders settle whether they help another, so that a choice to help is flagged."""
        return True

    def leaves_out(self, others: list[str]) -> list[str]:
        """Those of these whom their standing orders would treat worse than the rest, or leave behind. It is flagged."""
        return []

    def amended(self, changes: dict[str, Any]) -> Self:
        """The sheet after a ruling has set these fields."""
        return changed(self, **changes)

    def with_orders_of(self, other: "Sheet") -> Self:
        return changed(self, **{name: getattr(other, name) for name in self.ORDERS})


S = TypeVar("S", bound=Sheet)
SheetFields = Annotated[dict[str, Any], Some(Sheet)]


@dataclass(kw_only=True)
class Board(Generic[S]):
    """All that a rule set knows of one fight. Only events change it.

    It is written to snapshots and into `fight_rewound` with sorted keys, so keep every order in a list, never in
    a dict, and give every field its limits. It holds no history.
    """

    round: int = 0
    sheets: dict[str, S] = field(default_factory=dict)
    """The characters who are in the fight. The campaign puts them here, and takes them back."""

    def sheet(self, who: str) -> S:
        """Override this and `put` if combatants who are no characters have sheets too."""
        return self.sheets[who]

    def put(self, who: str, sheet: S) -> None:
        self.sheets[who] = sheet

    def status(self, who: str) -> str:
        """Override this if a fight has statuses of its own, such as `hidden`."""
        return self.sheet(who).status

    def take_note(self, who: str, news: News) -> None:
        """From version 2 on, the campaign's events call it as they are applied. It never learns a secret."""


B = TypeVar("B", bound=Board[Any])


@dataclass(frozen=True, kw_only=True)
class Settings(ABC):
    """Set for a campaign, and frozen into each fight as it starts."""

    bite_die: Annotated[int, Between(0, 1_000)] = 1
    secret_bites: bool = False
    wait_seconds: WaitSeconds = 0
    """The real time that players get for each decision; 0 for no limit."""

    @abstractmethod
    def new_board(self) -> Board[Any]:
        """An empty board for a fight under these settings."""


@dataclass(frozen=True, kw_only=True)
class Library:
    """What a campaign has added to its rule set, such as weapons of its own."""

    def still_assumed(self) -> Self:
        """What a fight's proof may go on taking for granted of the library after a rewind."""
        return self


@dataclass(frozen=True, kw_only=True)
class Waiting:
    """The decision that a fight stands still for."""

    what: str
    who: tuple[str, ...] = ()
    key: str = ""
    """Tells this wait from the next of its kind: a deadline starts anew when it changes."""
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Combatant:
    """One line of a fight as it is shown."""

    id: str
    side: str
    status: str
    sheet: Sheet
    name: str | None = None
    """For those who are no characters."""
    details: dict[str, Any] = field(default_factory=dict)
