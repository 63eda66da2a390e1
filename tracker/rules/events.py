"""What every event is. Each kind is one frozen dataclass, which also says how it changes the state."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple

from tracker.rules.board import B, Board, S, Sheet, SheetFields
from tracker.rules.shapes import changed, fields_of
from tracker.rules.state import CampaignState, Fight


class Trial(NamedTuple):
    """A roll that someone wanted to go well, and how many of its faces would have."""

    who: str
    good_faces: int
    sides: int
    succeeded: bool


class Targeting(NamedTuple):
    """A target that a fair die picked."""

    target: str
    candidates: tuple[str, ...]


class Conduct(NamedTuple):
    """How a decision treated characters, for the audit's flags."""

    skipped: tuple[str, ...] = ()
    """Their turn ended before they had acted."""
    unanswered: tuple[str, ...] = ()
    """They were asked, and the fight went on without their answer."""
    exposed: tuple[str, ...] = ()
    """They stay in danger, since those answers were not waited for."""
    helped: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    """Somebody chose to help them, or chose not to."""
    partial: bool = False
    """Its actor means to help one ally and not the others, or to leave them all."""
    redefined: tuple[str, ...] = ()
    """The names of things that may work differently from here on."""
    refreshed: tuple[str, ...] = ()
    """An item did for them what a `tired` sheet needs."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """Used as it is for an event that only shows the working, and changes nothing.

    An event holds its operands and its `clause`, and no prose but what users typed.
    """

    kind: ClassVar[str]
    secret: ClassVar[bool] = False

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> Fight | None:
        """Changes the state in place. Returns a fight only if it has just made it."""
        return None

    def assume(self, campaign: CampaignState) -> None:
        """Puts into a stand-in campaign what a fight's proof takes from this event as recorded."""

    def trial(self) -> Trial | None:
        """What the luck report counts as a roll."""
        return None

    def targeting(self, board: Any) -> Targeting | None:
        """What the luck report counts as being picked, given the board just before this event."""
        return None

    def conduct(self) -> Conduct:
        """The audit asks only events that change the state."""
        return Conduct()

    def history(self) -> Iterable[tuple[str, dict[str, Any]]]:
        """Entries for characters' histories, as pairs of a character and an entry that says `what` happened."""
        return ()


@dataclass(frozen=True, kw_only=True)
class BoardEvent(Event, ABC, Generic[B]):
    @abstractmethod
    def change(self, board: B) -> None: ...

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        # A story told after the end finds no fight in the campaign.
        if fight is not None:
            self.change(fight.board)  # type: ignore[arg-type]


@dataclass(frozen=True, kw_only=True)
class SheetEvent(BoardEvent[Board[S]], Generic[S]):
    """Changes one sheet, wherever it is: on a fight's board, or at rest in the campaign."""

    who: str

    @abstractmethod
    def rewritten(self, sheet: S) -> S: ...

    def change(self, board: Board[S]) -> None:
        board.put(self.who, self.rewritten(board.sheet(self.who)))

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if fight is not None:
            self.change(fight.board)
        else:
            sheet = self.rewritten(campaign.characters[self.who].sheet)  # type: ignore[arg-type]
            campaign.update(self.who, sheet=sheet, last_fight=None)


@dataclass(frozen=True, kw_only=True)
class SheetChanged(SheetEvent[Sheet]):
    kind = "sheet_changed"
    before: SheetFields
    after: SheetFields
    cause: str

    def rewritten(self, sheet: Sheet) -> Sheet:
        return changed(sheet, **self.after)


def sheet_changed(who: str, before: Sheet, after: Sheet, cause: str) -> list[Event]:
    """One event for all that differs between two sheets, or none."""
    sheet: type = type(before)
    names = [field.name for field in fields_of(sheet) if getattr(before, field.name) != getattr(after, field.name)]
    old, new = ({name: getattr(one, name) for name in names} for one in (before, after))
    return [SheetChanged(who=who, before=old, after=new, cause=cause)] if names else []


class Record(NamedTuple):
    """An event in its place in the log."""

    n: int
    fight: int | None
    event: Event


as_record: Callable[[tuple[int, int | None, Event]], Record] = partial(tuple.__new__, Record)
"""For where every event comes through: it takes half the time of `Record(...)`."""


def evolve(campaign: CampaignState, record: Record, closed: Fight | None = None) -> Fight | None:
    """Applies one event in place, and returns its fight. Play, the audit and every projection apply events here.

    A closed fight is no longer in the campaign: pass it as `closed` to have it follow too.
    """
    n, number, event = record
    fight = campaign.fights.get(number, closed) if number else None
    fight = event.apply(campaign, fight, n) or fight
    campaign.size = n
    if fight:
        fight.size = n
    return fight
