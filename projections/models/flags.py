"""Keeps the flags' fold in documents, so that one fight's audit reads its campaign's past in one step."""

import json
from collections import UserDict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

from projections.engine.documents import Document, Selection
from projections.models.sheets import key_of
from tracker.audit.flags import Flags
from tracker.audit.slates import FightSlates, Slate
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

FIGHT_SLATES = "flags/fights"
_SLATES = "flags/characters"
_SEATS = "flags/campaign"

Recall = Callable[[Selection], list[bytes]]
"""Reads documents as they were last written."""

K = TypeVar("K")
V = TypeVar("V", Slate, FightSlates)


class _Shelf(UserDict[K, V]):
    """Reads a value when it is first asked for, and counts any that is asked for as changed."""

    def __init__(self, name: str, key: Callable[[K], int], kind: type[V], recall: Recall) -> None:
        super().__init__()
        self._name, self._key, self.recall = name, key, recall
        self._kind: type[V] = kind
        self._touched: set[K] = set()

    def __getitem__(self, key: K) -> V:
        self._touched.add(key)
        if key not in self.data:
            bodies = self.recall(Selection(self._name, self._key(key), self._key(key)))
            self.data[key] = self._kind.revive(json.loads(bodies[0])) if bodies else self._kind()
        return self.data[key]

    def __setitem__(self, key: K, value: V) -> None:
        self._touched.add(key)
        self.data[key] = value

    def get(self, key: K, default: Any = None) -> V:
        return self[key]

    def documents(self, keep: Collection[K]) -> list[Document]:
        """Those that may have changed. It then holds only `keep`."""
        documents = [Document.of(self._name, self._key(key), self.data[key].dump()) for key in self._touched]
        for key in self._touched.difference(keep):
            del self.data[key]
        self._touched = set()
        return documents


class KeptFlags:
    def __init__(self, recall: Recall) -> None:
        self._slates: _Shelf[str, Slate] = _Shelf(_SLATES, key_of, Slate, recall)
        self._fights: _Shelf[int, FightSlates] = _Shelf(FIGHT_SLATES, int, FightSlates, recall)
        self._flags = Flags(self._slates, self._fights, **next(map(json.loads, recall(Selection(_SEATS))), {}))
        self._seats = self._seats_document()

    def read_from(self, recall: Recall) -> None:
        self._slates.recall = self._fights.recall = recall

    def note(self, book: Rulebook, campaign: CampaignState, records: Sequence[Record]) -> None:
        self._flags.note(book, campaign, records)

    def documents(self, campaign: CampaignState) -> Iterator[Document]:
        """All that has changed. They must be stored before the next `note`."""
        yield from self._fights.documents(keep=campaign.fights.keys())
        yield from self._slates.documents(keep={one.id for one in campaign.characters.in_play()})
        if (seats := self._seats_document()) != self._seats:
            self._seats = seats
            yield seats

    def _seats_document(self) -> Document:
        return Document.of(_SEATS, 1, {"held": self._flags.held, "settings": self._flags.settings})
