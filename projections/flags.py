"""Keeps the flags' fold in documents, so that one fight's audit reads its campaign's past in one step."""

import json
from collections import UserDict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from projections.documents import Document, Selection
from projections.sheets import key_of
from tracker.audit.flags import Flags
from tracker.audit.slates import FightSlates, Slate
from tracker.rules.campaign.v1.state import Campaign
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook

FIGHT_SLATES = "flags/fights"
_SLATES = "flags/characters"
_SEATS = "flags/campaign"

Recall = Callable[[Selection], list[bytes]]
"""Reads documents as they were last written."""

K = TypeVar("K")
V = TypeVar("V")


class _Shelf(UserDict[K, V]):
    """Reads a value when it is first asked for."""

    def __init__(self, name: str, key: Callable[[K], int], revive: Callable[[Any], V], recall: Recall) -> None:
        super().__init__()
        self._name, self._key, self._revive, self._recall = name, key, revive, recall
        self.changed: set[K] = set()

    def __missing__(self, key: K) -> V:
        for body in self._recall(Selection(self._name, self._key(key), self._key(key))):
            self.data[key] = self._revive(json.loads(body))
            return self.data[key]
        raise KeyError(key)

    def get(self, key: K, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return self.data.setdefault(key, default)

    def __setitem__(self, key: K, value: V) -> None:
        self.data[key] = value
        self.changed.add(key)

    def documents(self, keep: Collection[K]) -> list[Document]:
        """Those that have changed. It then holds only `keep`."""
        values: Any = self.data
        documents = [Document.of(self._name, self._key(key), asdict(values[key])) for key in self.changed]
        self.data, self.changed = {key: value for key, value in self.data.items() if key in keep}, set()
        return documents


class KeptFlags:
    def __init__(self, recall: Recall) -> None:
        self._slates: _Shelf[str, Slate] = _Shelf(_SLATES, key_of, Slate.revive, recall)
        self._fights: _Shelf[int, FightSlates] = _Shelf(FIGHT_SLATES, int, FightSlates.revive, recall)
        seats = next(map(json.loads, recall(Selection(_SEATS))), {})
        self._flags = Flags(self._slates, self._fights, **seats)
        self._seats = self._seats_document()

    def note(self, book: Rulebook, campaign: Campaign, records: Sequence[Record]) -> None:
        self._flags.note(book, campaign, records)

    def documents(self, campaign: Campaign) -> Iterator[Document]:
        """All that has changed. They must be stored before the next `note`."""
        self._fights.changed.update(self._fights.data)
        yield from self._fights.documents(keep=())
        yield from self._slates.documents(keep={one.id for one in campaign.characters.in_play()})
        if (seats := self._seats_document()) != self._seats:
            self._seats = seats
            yield seats

    def _seats_document(self) -> Document:
        return Document.of(_SEATS, 1, {"held": self._flags.held, "settings": self._flags.settings})
