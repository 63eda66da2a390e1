"""The projection of flags. It stores the audit's slates, so that one fight's audit need not read the whole log."""

from collections import UserDict
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from projections.engine.projection import Changes, Projection, Source
from projections.models.sheets import key_of
from tracker.audit import flags
from tracker.audit.slates import FightSlates, Slate
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import Event, Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

FIGHT_SLATES = "fights"

K = TypeVar("K")
V = TypeVar("V", Slate, FightSlates)


class _Shelf(UserDict[K, V]):
    """Reads a value when it is first asked for, and counts any that is asked for as changed."""

    def __init__(self, projection: Projection, name: str, key: Callable[[K], int], kind: type[V]) -> None:
        super().__init__()
        self._projection, self._name, self._key = projection, name, key
        self._kind: type[V] = kind
        self._touched: set[K] = set()

    def __getitem__(self, key: K) -> V:
        self._touched.add(key)
        if key not in self.data:
            stored = self._projection.get(self._key(key), self._name)
            self.data[key] = self._kind() if stored is None else self._kind.revive(stored)
        return self.data[key]

    def __setitem__(self, key: K, value: V) -> None:
        self._touched.add(key)
        self.data[key] = value

    def get(self, key: K, default: Any = None) -> V:
        return self[key]

    def flush(self, keep: Collection[K]) -> None:
        """Puts the values that may have changed. Only those in `keep` stay in memory."""
        for key in self._touched:
            self._projection.put(self._key(key), self.data[key].dump(), self._name)
            if key not in keep:
                del self.data[key]
        self._touched = set()


class Flags(Projection):
    name, version = "flags", 1
    handles = (CommandGiven,)

    def __init__(self, book: Rulebook, campaign: CampaignState, source: Source) -> None:
        super().__init__(book, campaign, source)
        self._slates: _Shelf[str, Slate] = _Shelf(self, "characters", key_of, Slate)
        self._fights: _Shelf[int, FightSlates] = _Shelf(self, FIGHT_SLATES, int, FightSlates)
        self._flags = flags.Flags(self._slates, self._fights, **self.get(0) or {})
        self._command: list[Record] = []

    @classmethod
    def wants(cls, event: type[Event]) -> bool:
        """Also every event that changes the state, since a ruling may cause any of them."""
        return super().wants(event) or event.kind in flags.READ or event.apply is not Event.apply

    def before(self, record: Record) -> None:
        if type(record.event) is CommandGiven:
            self._end_command()
        self._command.append(record)

    def flush(self, changes: Changes) -> None:
        self._end_command()
        self._fights.flush(keep=self.campaign.fights.keys())
        self._slates.flush(keep={one.id for one in self.campaign.characters.in_play()})
        self.put(0, {"held": self._flags.held, "settings": self._flags.settings})

    def _end_command(self) -> None:
        if self._command:
            self._flags.note(self.book, self.campaign, self._command)
        self._command = []
