"""Counts each character's rolls and how often a die picked them, beside what fair dice would have given."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.rules.campaign.dice_events import DieRolled
from tracker.rules.campaign.fight_events import FightRewound, FightStarted
from tracker.rules.events import Event, Record, Targeting, Trial
from tracker.rules.fold import Fold
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import Fight


@dataclass
class Tally:
    tries: Counter[tuple[int, int]] = field(default_factory=Counter)
    """By their chance: so many faces, of so many."""
    actual: int = 0

    def add(self, good: int, sides: int, happened: bool, times: int) -> None:
        self.tries[good, sides] += times
        self.actual += happened * times


class _Counted(NamedTuple):
    n: int
    what: Trial | Targeting


@dataclass
class _Memory:
    """What is kept of a fight for as long as it can be rewound."""

    latest: dict[int, str] = field(default_factory=dict)
    """The label of the last die of each size."""
    seen: set[tuple[str, int]] = field(default_factory=set)
    taken_back: set[tuple[str, int]] = field(default_factory=set)
    typed: list[_Counted] = field(default_factory=list)
    standing: set[int] = field(default_factory=set)
    """Those of `typed` that are in the tallies."""


class Ledger:
    """A fold over a whole campaign's events, or with `one_fight` over a fight's own. It never reads a secret one.

    A die counts once, the first time that it is shown, even if a rewind took it back: leaving it out would let
    rewinds bend the figures. A typed face that was taken back doesn't count: that is how typing errors are mended.
    """

    def __init__(self, book: Rulebook, *, one_fight: bool = False) -> None:
        self.campaign = book.blank()
        self._fold = Fold(self.campaign, one_fight=one_fight)
        self.rolls: defaultdict[str, Tally] = defaultdict(Tally)
        self.targeted: defaultdict[str, Tally] = defaultdict(Tally)
        self.typed = False
        self.size = 0
        self._memories: defaultdict[int, _Memory] = defaultdict(_Memory)

    def read(self, records: Iterable[Record]) -> "Ledger":
        campaign = self.campaign
        for record in records:
            self.size, number, event = record
            if event.secret:
                continue
            if fight := campaign.fights.get(number or 0):
                self._note(fight, event)
            fight = self._fold.take(record)
            if type(event) is FightRewound and fight:
                self._rewound(fight)
            elif type(event) is FightStarted:
                for forgotten in self._memories.keys() - campaign.rewindable():
                    del self._memories[forgotten]
        return self

    def _note(self, fight: Fight, event: Event) -> None:
        if type(event) is DieRolled:
            self._memories[fight.number].latest[event.sides] = event.label
        if trial := event.trial():
            self._count_once(fight, trial, trial.sides)
        if (targeting := event.targeting(fight.board)) and len(targeting.candidates) > 1:
            self._count_once(fight, targeting, len(targeting.candidates))

    def _count_once(self, fight: Fight, what: Trial | Targeting, sides: int) -> None:
        memory = self._memories[fight.number]
        if fight.dice == "table":
            self.typed = True
            memory.typed.append(_Counted(self.size, what))
            memory.standing.add(self.size)
        elif (die := (memory.latest.get(sides, ""), sides)) in memory.taken_back:
            return
        else:
            memory.seen.add(die)
        self._count(what, 1)

    def _rewound(self, fight: Fight) -> None:
        memory = self._memories[fight.number]
        memory.taken_back |= memory.seen
        standing = {n for n, _ in memory.typed if not fight.is_undone(n)}
        for n, what in memory.typed:
            if change := (n in standing) - (n in memory.standing):
                self._count(what, change)
        memory.standing = standing

    def _count(self, what: Trial | Targeting, times: int) -> None:
        if isinstance(what, Trial):
            self.rolls[what.who].add(what.good_faces, what.sides, what.succeeded, times)
            return
        for who, faces in Counter(what.candidates).items():
            self.targeted[who].add(faces, len(what.candidates), who == what.target, times)
