"""The projection of flags. It stores each fight's flags with their causes, which the campaign's state leaves out."""

from collections import UserDict
from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from projections.engine.projection import Changes, Projection, Source
from projections.models.sheets import key_of
from tracker.audit.flags import ToldFlags
from tracker.audit.slates import FightSlates, dump_slate, revive_slate
from tracker.rules.campaign.sheet_events import CharacterAdded
from tracker.rules.codec import Json
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.slates import FlagNotes, Slate
from tracker.rules.state import CampaignState, Fight

FIGHT_SLATES = "fights"

K = TypeVar("K")
V = TypeVar("V", Slate, FightSlates)


class _Shelf(UserDict[K, V]):
    """Reads a value when it is first asked for, and counts any that is asked for as changed."""

    def __init__(
        self,
        projection: Projection,
        name: str,
        key: Callable[[K], int],
        blank: Callable[[], V],
        dump: Callable[[V], Json],
        revive: Callable[[Json], V],
    ) -> None:
        super().__init__()
        self._projection, self._name, self._key = projection, name, key
        self._blank: Callable[[], V] = blank
        self._dump: Callable[[V], Json] = dump
        self._revive: Callable[[Json], V] = revive
        self._touched: set[K] = set()
        self.assigned: dict[K, V] = {}
        """The values that were set since this was last emptied."""

    def __getitem__(self, key: K) -> V:
        self._touched.add(key)
        if key not in self.data:
            stored = self._projection.get(self._key(key), self._name)
            self.data[key] = self._blank() if stored is None else self._revive(stored)
        return self.data[key]

    def __setitem__(self, key: K, value: V) -> None:
        self._touched.add(key)
        self.data[key] = self.assigned[key] = value

    def get(self, key: K, default: Any = None) -> V:
        return self[key]

    def flush(self, keep: Collection[K]) -> None:
        """Puts the values that may have changed. Only those in `keep` stay in memory."""
        for key in self._touched:
            self._projection.put(self._key(key), self._dump(self.data[key]), self._name)
            if key not in keep:
                del self.data[key]
        self._touched, self.assigned = set(), {}


class Flags(Projection):
    name, version = "flags", 3
    handles = (CharacterAdded,)  # Otherwise it reads whole commands.
    settles = True

    def __init__(self, book: Rulebook, campaign: CampaignState, source: Source) -> None:
        super().__init__(book, campaign, source)
        self._slates: _Shelf[str, Slate] = _Shelf(self, "characters", key_of, Slate, dump_slate, revive_slate)
        self._fights: _Shelf[int, FightSlates] = _Shelf(
            self, FIGHT_SLATES, int, FightSlates, FightSlates.dump, FightSlates.revive
        )
        notes = self.get(0)
        self._flags = ToldFlags(self._slates, self._fights, book.codec.revive(FlagNotes, notes) if notes else None)

    def take(self, record: Record, fight: Fight | None) -> None:
        assert isinstance(record.event, CharacterAdded)
        self._slates[record.event.who] = Slate()  # Or the store would be asked for one that cannot be there.

    def end_command(self, records: Sequence[Record]) -> None:
        campaign, assigned = self.campaign, self._slates.assigned
        self._flags.note(self.book, campaign, records)
        campaign.flag_notes = self._flags.notes
        while assigned:
            who, slate = assigned.popitem()
            if who in campaign.characters:
                campaign.update(who, slate=slate)

    def flush(self, changes: Changes) -> None:
        self._fights.flush(keep=self.campaign.fights.keys())
        self._slates.flush(keep={one.id for one in self.campaign.characters.in_play()})
        self.put(0, self.book.codec.dump(self._flags.notes))
