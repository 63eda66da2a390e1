"""Reads stored events and tells them as steps, hiding the secrets that the reader may not see."""

import json
from collections.abc import Callable, Iterator
from itertools import chain, dropwhile, islice, takewhile
from typing import cast

from projections.telling.conditions import Enemies
from projections.telling.narration import Scene
from projections.telling.steps import Step
from projections.telling.teller import Chart, Teller
from tracker.application.campaign import Campaign
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.language.phrases import said
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.campaign.fight_events import FightRewound
from tracker.rules.campaign.fights import StartFight
from tracker.rules.campaign.infection_events import BiteChecked, Withheld
from tracker.rules.campaign.roll_events import RolledInSecret, RollWithheld
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.refusal import NoSuch
from tracker.rules.roll_terms import MAX_DICE, MAX_ROLLERS
from tracker.rules.state import CampaignState, Fight
from tracker.store import Row
from tracker.store.latest_spans import numbers_back

_LONGEST_ROLL = MAX_DICE + MAX_ROLLERS + 4
"""In events."""
SHORT = 1_000
"""A fight's past of fewer events is quicker to read than the campaign is to load from a snapshot."""


class Story:
    def __init__(
        self,
        service: Service,
        campaign: Campaign,
        viewer: Viewer,
        language: str,
        enemies: Enemies = "numbers",
        earlier: Campaign | None = None,
    ) -> None:
        """With the campaign as it was `earlier`, what came after is told without going through a fight's past."""
        self.enemies, self._earlier = enemies, earlier
        self.fight_now: Callable[[int], Fight] | None = None
        """Set for a post: see `Teller.fight_now`."""
        self.service, self.campaign, self.viewer, self.language = service, campaign, viewer, language
        self.words = self._teller().words
        self._rewound: dict[int, Fight | None] = {}

    def scene(self, fight: Fight | None = None) -> Scene:
        return self._teller().scene(self.campaign.state, fight)

    def of_fight(
        self, number: int, after: int = 0, through: int | None = None, *, chart: bool = False
    ) -> Iterator[Step]:
        if not 1 <= number <= self.campaign.state.fights_started:
            raise NoSuch(said("There is no fight {fight}.", fight=number))
        return self._of_fight(number, after, through or self.campaign.size, chart)

    def _of_fight(self, number: int, after: int, through: int, charted: bool) -> Iterator[Step]:
        state, teller = self.campaign.state, self._teller()
        fold, chart = self._caught_up(teller, number, min(after, through)), Chart(self.campaign.book, teller)
        if charted and fold.fight:
            chart.look(state, fold.fight)
        for record in map(self._seen, self.service.store.fight_rows(self.campaign.id, number, after, through)):
            step = teller.tell(record, state, fold.take(record))
            yield chart.draw(step, state, fold.fight) if charted else step

    def between(self, after: int, through: int) -> Iterator[Step]:
        """Every event's step, in fights and out of them."""
        if after >= through:
            return
        teller, folds = self._teller(), dict[int, Fold]()
        for record in map(
            self._seen, self.service.store.rows(self.campaign.id, self.command_of(after + 1) - 1, through)
        ):
            if record.fight and record.fight not in folds:
                starts = isinstance(record.event, CommandGiven) and record.event.command == StartFight.command
                folds[record.fight] = self._caught_up(teller, record.fight, 0 if starts else record.n - 1)
            fight = folds[record.fight].take(record) if record.fight else None
            if record.n > after:
                yield teller.tell(record, self.campaign.state, fight)
            else:
                teller.follow(record)

    def of_roll(self, n: int) -> list[Step]:
        """The steps of the command that event `n` belongs to, which must have made or revealed a roll."""
        if 1 <= n <= self.campaign.size:
            later = self.service.store.rows(self.campaign.id, n, min(n + _LONGEST_ROLL, self.campaign.size))
            last = n + sum(1 for _ in takewhile(lambda row: row[1] != CommandGiven.kind, later))
            steps = list(self.between(self.command_of(n) - 1, last))
            if steps[0].command in ("roll", "answer_ask", "reveal_roll"):
                return steps
        raise NoSuch(said("Event {n} is no roll.", n=n))

    def latest(self, before: int, span: int) -> Iterator[Step]:
        """Newest first. `span` is a guess at how many events will be wanted."""
        through = min(before - 1, self.campaign.size)
        while through > 0:
            after = max(through - span, 0)
            yield from reversed(list(self.between(after, through)))
            through, span = after, min(span * 2, 10_000)

    def rows_before(self, before: int) -> Iterator[Row]:
        """Newest first, and secret ones too: they are for finding events, not for showing them."""
        through, span = min(before - 1, self.campaign.size), 50
        while through > 0:
            after = max(through - span, 0)
            yield from reversed(list(self.service.store.rows(self.campaign.id, after, through)))
            through, span = after, min(span * 4, 5_000)

    def command_of(self, n: int) -> int:
        """The first event of the batch that event `n` is in."""
        return next(first for first, kind, _ in self.rows_before(n + 1) if kind == CommandGiven.kind)

    def is_undone(self, number: int, n: int) -> bool:
        if number not in self._rewound:
            self._rewound[number] = self.campaign.state.fights.get(number) or self._as_last_rewound(number)
        fight = self._rewound[number]
        return fight is not None and fight.is_undone(n)

    def _as_last_rewound(self, number: int) -> Fight | None:
        then = self._shortly_before(number, self.campaign.size)
        rows = self.service.store.fight_rows(self.campaign.id, number, then.size if then else 0, self.campaign.size)
        if rewinds := [row for row in rows if row[1] == FightRewound.kind]:
            return cast(FightRewound, self._seen(rewinds[-1]).event).restored
        return then.fights[number] if then else None

    def _teller(self) -> Teller:
        teller = Teller(self.campaign.book, self.language, self.is_undone, self.enemies)
        teller.fight_now = self.fight_now
        return teller

    def _caught_up(self, teller: Teller, number: int, through: int) -> Fold:
        book, earlier = self.campaign.book, self._earlier
        if earlier and earlier.size <= through and _can_go_on(earlier.state, number):
            state = earlier.state.copy(book.codec.clone, number)
        else:
            state = self._shortly_before(number, through) or book.blank()
        fold = Fold(state, one_fight=True)
        for record in map(self._seen, self.service.store.fight_rows(self.campaign.id, number, state.size, through)):
            fold.take(record)
            teller.follow(record)
        return fold

    def _shortly_before(self, number: int, through: int) -> CampaignState | None:
        """The state before one of a long fight's last commands up to there, from which its story can go on."""
        if through < SHORT:
            return None
        back = numbers_back(self.service.store.database, self.campaign.id, number, through)
        if len(last := list(islice(back, SHORT))) < SHORT:
            return None
        back, leap = chain(last, back), 1
        while n := next(islice(back, leap - 1, None), None):
            state = self.service.campaigns.state_at(self.campaign, self.command_of(n) - 1)
            if _can_go_on(state, number):
                return state
            back, leap = dropwhile(state.size.__lt__, back), leap * 4
        return None

    def _seen(self, row: Row) -> Record:
        record = self.campaign.book.record(json.loads(row[2]))
        if self.viewer.sees(record):
            return record
        if isinstance(record.event, RolledInSecret):
            return record._replace(event=RollWithheld())
        # Whom it is about, and whether it is a bite check, the public event before it has said already.
        return record._replace(event=Withheld(who=vars(record.event)["who"], bite=row[1] == BiteChecked.kind))


def _can_go_on(state: CampaignState, number: int) -> bool:
    """The fight must be open. A step that was interrupted cites dice that fell before the pause."""
    fight = state.fights.get(number)
    return fight is not None and not (fight.pause and fight.pause.rolled)
