"""Finds the steps that a reader may see. A shelf is made by its first search, and each search catches it up."""

import json
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from projections.engine.catch_up import TRIES, strides
from projections.engine.documents import Position
from projections.engine.positions import as_text, parse
from projections.models.stories import Story
from projections.search.entries import KEYS_AN_EVENT, Audience, entries_of, filed
from projections.search.index import Index, Query, Shelf
from projections.telling.steps import Step
from tracker.application.campaign import Campaign
from tracker.application.locks import CampaignLocks
from tracker.application.service import Service
from tracker.language.phrases import said
from tracker.rules.refusal import NoSuch
from tracker.store import Unavailable

LABEL = "search@3"
"""Raise its number when the terms or the story's sentences change."""
PATIENCE = 15.0
"""Seconds for which one request builds the index. The next goes on from there."""
NEAR = 100
"""Matches that lie this close are told in one reading of the log."""
_RENAMINGS = ("character_renamed", "group_renamed")


class Wanted(NamedTuple):
    """Up to `limit` steps that have all these terms, among the events from `first` to `last`."""

    terms: Collection[str]
    first: int
    last: int
    limit: int
    backwards: bool
    bookkeeping: bool


class StillIndexing(Exception):
    """What has been indexed is kept."""


class _Moved(Exception):
    """Another request has moved or dropped the shelf."""


class Search:
    def __init__(self, service: Service) -> None:
        self._log, self._locks = service.store, CampaignLocks()
        self.index = _index_of(service)

    def lag(self, campaign: Campaign, language: str) -> int:
        """How many events a search must index first. It may be more, since the position is not checked."""
        with suppress(Unavailable):
            if found := parse(self.index.position(Shelf(campaign.id, language))).get(LABEL):
                return campaign.size - found.size
        return campaign.size

    def steps(self, story: Story, wanted: Wanted) -> list[Step]:
        if not wanted.terms or wanted.first > wanted.last:
            return []
        for _ in range(TRIES):
            with suppress(_Moved, Unavailable):  # A spoilt index is gone by the next try.
                return self._steps(story, wanted)
        try:
            return self._steps(story, wanted)
        except _Moved:
            raise StillIndexing from None

    def _steps(self, story: Story, wanted: Wanted) -> list[Step]:
        shelf = Shelf(story.campaign.id, story.language)
        numbers = self._matches(story, shelf, self._caught_up(story, shelf), wanted)
        return sorted(_told(story, sorted(numbers)), key=lambda step: step.n, reverse=wanted.backwards)

    def _matches(self, story: Story, shelf: Shelf, position: str, wanted: Wanted) -> list[int]:
        """Those that the reader may not see are passed over before any is counted."""
        choices = [filed(wanted.terms, bookkeeping=one) for one in {False, wanted.bookkeeping}]
        low, high = wanted.first * KEYS_AN_EVENT, (wanted.last + 1) * KEYS_AN_EVENT - 1
        query, numbers = Query(choices, low, high, wanted.limit, wanted.backwards), list[int]()
        while len(numbers) < wanted.limit:
            if (keys := self.index.find(shelf, position, query)) is None:
                raise _Moved
            numbers += [key // KEYS_AN_EVENT for key in keys if self._is_for_reader(story, key)]
            if len(keys) < query.limit:
                break
            query = query._replace(high=keys[-1] - 1) if query.backwards else query._replace(low=keys[-1] + 1)
            query = query._replace(limit=max(query.limit, NEAR))
        return numbers[: wanted.limit]

    def _is_for_reader(self, story: Story, key: int) -> bool:
        n, audience = divmod(key, KEYS_AN_EVENT)
        if audience == Audience.EVERYONE:
            return True
        [(_, _, line)] = self._log.rows(story.campaign.id, n - 1, n)
        return story.viewer.sees(story.campaign.book.record(json.loads(line))) == (audience == Audience.KNOWING)

    def _caught_up(self, story: Story, shelf: Shelf) -> str:
        """The shelf's position, at the campaign's size or later."""
        campaign, held = story.campaign, self.index.position(shelf)
        if held == self._position_at(story, campaign.size):
            return held
        with self._locks.at(campaign.id, PATIENCE / TRIES):
            return self._catch_up(story, shelf)

    def _catch_up(self, story: Story, shelf: Shelf) -> str:
        campaign, held, until = story.campaign, self.index.position(shelf), time.monotonic() + PATIENCE
        start = self._confirmed(story, held)
        if held and not start:
            self.index.forget(campaign.id)
            held = None
        for rows in strides(self._log.rows(campaign.id, start, campaign.size)) if start < campaign.size else ():
            if rows[0][0] > start + 1 and time.monotonic() > until:
                raise StillIndexing
            reached = self._position_at(story, rows[-1][0])
            if not self.index.advance(shelf, held, reached, list(entries_of(story, rows))):
                raise _Moved
            held = reached
            head = self._log.head(campaign.id)
            if head is None or not head.size:  # A purge just before our write found nothing to drop.
                self.index.forget(campaign.id)
                raise NoSuch(said("There is no such campaign."))
        if held is None:
            raise _Moved
        return held

    def _confirmed(self, story: Story, held: str | None) -> int:
        """The size that a stored position stands for, or 0 if the shelf must be made again."""
        campaign, positions = story.campaign, parse(held)
        found, named = positions.get(LABEL), positions.get("names")
        head = self._log.head(campaign.id)
        if not (found and named and head) or named.size > head.size or found.rules < campaign.state.version:
            return 0
        if found.root != self._log.frontier(campaign.id, found.size).root():
            return 0
        # The story tells old events with today's names.
        later = self._log.rows(campaign.id, named.size, campaign.size) if named.size < campaign.size else ()
        return 0 if any(kind in _RENAMINGS for _, kind, _ in later) else found.size

    def _position_at(self, story: Story, size: int) -> str:
        """With the size of the campaign whose names were used."""
        campaign = story.campaign
        root = campaign.checkpoint.root if size == campaign.size else self._log.frontier(campaign.id, size).root()
        version = campaign.state.version
        return as_text({LABEL: Position(size, root, version), "names": Position(campaign.size, b"", version)})


def _told(story: Story, numbers: list[int]) -> Iterator[Step]:
    runs: list[list[int]] = []
    for n in numbers:
        if not runs or n - runs[-1][-1] > NEAR:
            runs.append([])
        runs[-1].append(n)
    for run in runs:
        yield from (step for step in story.between(run[0] - 1, run[-1]) if step.n in run)


def _index_of(service: Service) -> Index:
    store = service.store
    if store.postgres:
        from projections.search.postgres import PostgresIndex

        return PostgresIndex(store.postgres, store.installation)
    from projections.search.sqlite import SQLiteIndex

    return SQLiteIndex(service.config.data, store.installation)
