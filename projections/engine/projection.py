"""The base class of every projection: a name, a version, the events that it handles, and a fold."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

from projections.engine.documents import LAST, Document, Selection
from tracker.rules.events import Event, Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight


class Source(NamedTuple):
    """What the engine lets a projection read."""

    stored: Callable[[Selection], list[bytes]]
    """Documents as they were last written."""
    events_of: Callable[[int, int], Iterable[Record]]
    """A fight's events, up to and including a given one."""


class Changes(NamedTuple):
    """What a run of commands has changed."""

    characters: Collection[str]
    fights: Collection[Fight]


class Projection:
    """One instance folds one campaign, from any command on. The same events must always give the same documents."""

    name: ClassVar[str]
    """Lower-case letters. Its documents and its position are stored under it."""
    version: ClassVar[int]
    """Raise it when the documents change: this projection alone is then rebuilt."""
    handles: ClassVar[tuple[type[Event], ...]]
    """The events that `before` and `take` are given, subclasses included."""
    settles: ClassVar[bool] = False
    """Its `end_command` counts the flags into the campaign, so the engine need not count them as well."""

    def __init__(self, book: Rulebook, campaign: CampaignState, source: Source) -> None:
        """The engine keeps `campaign` up to date. All projections share it, so only one that `settles` changes it."""
        self.book, self.campaign, self.source = book, campaign, source
        self.unsaved: dict[tuple[str, int], Document] = {}

    @classmethod
    def wants(cls, event: type[Event]) -> bool:
        return issubclass(event, cls.handles)

    def before(self, record: Record) -> None:
        """Called before the event is applied to the campaign."""

    def take(self, record: Record, fight: Fight | None) -> None:
        """Called after the event is applied to the campaign."""

    def end_command(self, records: Sequence[Record]) -> None:
        """Called after each whole command, with at least those of its events that change the state."""

    def flush(self, changes: Changes) -> None:
        """Called after a run of whole commands, just before the documents are saved."""

    def put(self, key: int, content: object, shelf: str = "") -> None:
        self.unsaved[shelf, key] = Document.of(f"{self.name}/{shelf}", key, content)

    def get(self, key: int, shelf: str = "") -> Any:
        """What was last put there, or None."""
        unsaved = self.unsaved.get((shelf, key))
        bodies = [unsaved.body] if unsaved else self.source.stored(self.select(key, key, shelf))
        return json.loads(bodies[0]) if bodies else None

    @classmethod
    def select(cls, low: int = 0, high: int = LAST, shelf: str = "") -> Selection:
        return Selection(f"{cls.name}/{shelf}", low, high)
