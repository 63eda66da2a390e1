"""The projection of luck: each character's rolls, and how often a die picked them, with the chance of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from projections.engine.projection import Changes, Projection, Source
from tracker.rules.campaign.dice_events import DieRolled
from tracker.rules.campaign.fight_events import FightRewound, FightStarted
from tracker.rules.codec import Json
from tracker.rules.events import Event, Record, Targeting, Trial
from tracker.rules.fold import Fold
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight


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
        self._memories: defaultdict[int, _Memory] = defaultdict(_Memory)

    def read(self, records: Iterable[Record]) -> "Ledger":
        campaign = self.campaign
        for record in records:
            _, number, event = record
            if event.secret:
                continue
            if fight := campaign.fights.get(number or 0):
                self.note(record, fight)
            fight = self._fold.take(record)
            if type(event) is FightRewound and fight:
                self.rewound(fight)
            elif type(event) is FightStarted:
                for forgotten in self._memories.keys() - campaign.rewindable():
                    del self._memories[forgotten]
        return self

    def dump(self, campaign: CampaignState) -> Json:
        """The tallies of the campaign's characters, without the enemies'."""
        rows = [
            (figure, who, tally.actual, sorted((*chance, count) for chance, count in tally.tries.items()))
            for figure, tallies in (("rolls", self.rolls), ("targeted", self.targeted))
            for who, tally in tallies.items()
            if who in campaign.characters
        ]
        return {"typed": self.typed, "tallies": sorted(rows)}

    def add(self, dumped: Json) -> None:
        self.typed |= dumped["typed"]
        for figure, who, actual, tries in dumped["tallies"]:
            tally = (self.rolls if figure == "rolls" else self.targeted)[who]
            tally.actual += actual
            for good, sides, count in tries:
                tally.tries[good, sides] += count

    def note(self, record: Record, fight: Fight) -> None:
        """`fight` is as it stood before the event."""
        n, _, event = record
        if type(event) is DieRolled:
            self._memories[fight.number].latest[event.sides] = event.label
        if trial := event.trial():
            self._count_once(n, fight, trial, trial.sides)
        if (targeting := event.targeting(fight.board)) and len(targeting.candidates) > 1:
            self._count_once(n, fight, targeting, len(targeting.candidates))

    def _count_once(self, n: int, fight: Fight, what: Trial | Targeting, sides: int) -> None:
        memory = self._memories[fight.number]
        if fight.dice == "table":
            self.typed = True
            memory.typed.append(_Counted(n, what))
            memory.standing.add(n)
        elif (die := (memory.latest.get(sides, ""), sides)) in memory.taken_back:
            return
        else:
            memory.seen.add(die)
        self._count(what, 1)

    def rewound(self, fight: Fight) -> None:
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
        candidates = what.candidates
        for who, faces in _faces_of(candidates):
            self.targeted[who].add(faces, len(candidates), who == what.target, times)


@lru_cache(maxsize=64)
def _faces_of(candidates: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    """A fight picks among the same candidates again and again."""
    return tuple(Counter(candidates).items())


class Luck(Projection):
    """One document for each fight. A campaign's luck is their sum."""

    name, version = "luck", 1
    handles = (FightStarted, FightRewound, DieRolled)

    def __init__(self, book: Rulebook, campaign: CampaignState, source: Source) -> None:
        super().__init__(book, campaign, source)
        self._ledgers: dict[int, Ledger] = {}

    @classmethod
    def wants(cls, event: type[Event]) -> bool:
        """Also the events of any game that count as a roll or as a pick."""
        counts = event.trial is not Event.trial or event.targeting is not Event.targeting
        return not event.secret and (counts or super().wants(event))

    def before(self, record: Record) -> None:
        if fight := self.campaign.fights.get(record.fight or 0):
            self._ledger(fight, record.n).note(record, fight)

    def take(self, record: Record, fight: Fight | None) -> None:
        if fight and type(record.event) is FightStarted:
            self._ledgers[fight.number] = Ledger(self.book)
        elif fight and type(record.event) is FightRewound:
            self._ledger(fight, record.n).rewound(fight)

    def flush(self, changes: Changes) -> None:
        for fight in changes.fights:
            if ledger := self._ledgers.get(fight.number):
                self.put(fight.number, ledger.dump(self.campaign))
        self._ledgers = {number: one for number, one in self._ledgers.items() if number in self.campaign.fights}

    def _ledger(self, fight: Fight, n: int) -> Ledger:
        """A fight that this instance has not followed from its start is read again, up to event `n`."""
        if fight.number not in self._ledgers:
            past = self.source.events_of(fight.number, n - 1)
            self._ledgers[fight.number] = Ledger(self.book, one_fight=True).read(past)
        return self._ledgers[fight.number]
