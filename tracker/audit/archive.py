"""What an audit must remember of fights that a campaign's state forgets, kept small enough for a million events."""

import json
import pickle
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from tracker.rules.campaign.infection_events import Withheld
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import Fight

_LOOSE_BYTES = 4 * 2**20
_LOOSE_FIGHTS = 32
_QUICKEST = 1


@dataclass(slots=True)
class _Past:
    packed: list[bytes] = field(default_factory=list)
    loose: list[bytes] = field(default_factory=list)


class Archive:
    """A closed fight may be narrated years later, and a recent one rewound. Only checked lines and states go in."""

    def __init__(self, *, shelves: bool = True) -> None:
        """`shelves` packs all but the latest closed fights, which is not worth its time for one stretch of a log."""
        self._shelves = shelves
        self._closed: dict[int, Fight] = {}
        self._shelved: dict[int, bytes] = {}
        self._pasts: dict[int, _Past] = {}
        self._loose_bytes = 0

    def keep(self, fight: Fight, lines: list[bytes]) -> None:
        """Takes a fight as a command has left it, with that command's lines."""
        number = fight.number
        if number not in self._pasts:
            self._pasts[number] = _Past()
        self._pasts[number].loose += lines
        self._loose_bytes += sum(map(len, lines))
        if fight.outcome:
            self._closed.pop(number, None)
            self._closed[number] = fight
            if self._shelves and len(self._closed) > _LOOSE_FIGHTS:
                oldest = next(iter(self._closed))
                self._shelved[oldest] = zlib.compress(pickle.dumps(self._closed.pop(oldest)), _QUICKEST)

    @property
    def is_untidy(self) -> bool:
        return self._loose_bytes > _LOOSE_BYTES

    def tidy(self, rewindable: Collection[int]) -> None:
        """Forgets the events that no rewind can reach, and packs the rest."""
        self._pasts = {number: past for number, past in self._pasts.items() if number in rewindable}
        for past in self._pasts.values():
            if past.loose:
                past.packed.append(zlib.compress(b"\n".join(past.loose), _QUICKEST))
                past.loose = []
        self._loose_bytes = 0

    def closed(self, number: int) -> Fight:
        return self._closed.get(number) or pickle.loads(zlib.decompress(self._shelved[number]))

    def past(self, book: Rulebook, number: int) -> Iterator[Record]:
        past = self._pasts[number]
        for part in (*map(zlib.decompress, past.packed), b"\n".join(past.loose)):
            for event in json.loads(b"[%b]" % part.replace(b"\n", b",")):
                if "withheld" in event:
                    yield Record(event["n"], number, Withheld(who="", bite=False))
                else:
                    yield book.record(event)

    def extract(self, closed: Collection[int], rewound: Collection[int]) -> "Archive":
        """The part that a stretch of the log will ask for. It shares its contents with the whole."""
        part = Archive(shelves=False)
        part._closed = {number: self._closed[number] for number in closed if number in self._closed}
        part._shelved = {number: self._shelved[number] for number in closed if number in self._shelved}
        part._pasts = {number: self._pasts[number] for number in rewound if number in self._pasts}
        return part
