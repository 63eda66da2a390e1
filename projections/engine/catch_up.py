"""Keeps one store's documents up with the log, and trusts that store no further than the log bears it out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from eventsourcing.application import LRUCache

from projections.engine.documents import NOTHING, DocumentStore, Position, Selection
from projections.engine.projector import Projector
from tracker.application.campaign import Campaign
from tracker.application.locks import CampaignLocks
from tracker.application.service import Service
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.refusal import NoSuch
from tracker.store import Damaged, Row, Unavailable

STRIDE = 4_000
"""Events folded for each write. It bounds the memory that catching up takes, and the time that a write does."""
NEAR = 2_000
"""A read that has another way to its answer catches up no further than this."""
PATIENCE = 60.0
"""Seconds that any other read waits for a thread that is catching up already."""
TRIES = 5
PROJECTORS_KEPT = 100

Progress = Callable[[int], object]
"""Is told each size that the documents reach."""


class _Moved(Exception):
    """Someone else has moved the position."""


class CatchUp:
    def __init__(self, service: Service, documents: DocumentStore) -> None:
        self._log, self._campaigns, self.documents = service.store, service.campaigns, documents
        self._projectors: LRUCache[str, tuple[Position, Projector]] = LRUCache(PROJECTORS_KEPT)
        self._locks = CampaignLocks()

    def read(self, campaign: Campaign, selection: Selection) -> list[bytes]:
        """Documents that have reached the campaign's size, or gone past it, however far behind they were."""
        for _ in range(TRIES):
            held, bodies = self.documents.read(campaign.id, selection)
            position = Position.parse(held or "")
            if position and position.size >= campaign.version and self._is_true(campaign, position):
                return bodies
            self.catch_up(campaign)
        raise Unavailable("The projections are lost as fast as they are made.")

    def glance(self, campaign: Campaign, selection: Selection) -> list[bytes] | None:
        """Documents at exactly the campaign's size, or None or `Unavailable` if those cannot be had at once."""
        here = str(_position_of(campaign))
        held, bodies = self.documents.read(campaign.id, selection)
        if held != here:
            position = Position.parse(held or "")
            if campaign.version - (position.size if position else 0) > NEAR:
                return None
            with self._locks.at(campaign.id, 0):
                self._fold(campaign, self._standing(campaign, held), None)
            held, bodies = self.documents.read(campaign.id, selection)
        return bodies if held == here else None

    def catch_up(self, campaign: Campaign, progress: Progress | None = None) -> None:
        with self._locks.at(campaign.id, PATIENCE):
            setbacks, furthest = 0, -1
            while setbacks < TRIES:
                position = self._standing(campaign, self.documents.read(campaign.id, NOTHING).position)
                if self._fold(campaign, position, progress):
                    return
                # Losing to another server is no setback, as long as the documents move on.
                size = position.size if position else 0
                setbacks, furthest = setbacks + (size <= furthest), max(size, furthest)
        raise Unavailable("The projections are lost as fast as they are made.")

    def forget(self, campaign: str) -> None:
        self._take_projector(campaign)
        self.documents.forget(campaign)

    def _standing(self, campaign: Campaign, held: str | None) -> Position | None:
        """Where the documents are. Those of another format or another history are dropped."""
        position = Position.parse(held or "")
        if held is None or (position and self._is_true(campaign, position)):
            return position
        self.forget(campaign.id)
        return None

    def _is_true(self, campaign: Campaign, position: Position) -> bool:
        if position.size == campaign.version:
            return position == _position_of(campaign)
        if position.size > campaign.version:
            head = self._log.head(campaign.id)
            if head is None or head.size < position.size:
                return False
        with suppress(KeyError):
            if self._projectors.get(campaign.id)[0] == position:
                return True  # This server took it from the log itself.
        return position == self._position_at(campaign, position.size)

    def _position_at(self, campaign: Campaign, size: int) -> Position:
        if size == campaign.version:
            return _position_of(campaign)
        return Position(size, self._log.frontier(campaign.id, size).root())

    def _fold(self, campaign: Campaign, position: Position | None, progress: Progress | None) -> bool:
        """False if someone else moved the position first."""
        if position and position.size >= campaign.version:
            return True
        projector, closed = self._projector_at(campaign, position), partial(self._campaigns.fight, campaign)
        for rows in strides(self._log.rows(campaign.id, projector.campaign.size, campaign.version)):
            try:
                documents = projector.take(rows, closed, partial(self._recall, campaign.id, position))
            except _Moved:
                return False
            reached = self._position_at(campaign, rows[-1][0])
            if not self.documents.advance(campaign.id, str(position) if position else None, str(reached), documents):
                return False
            if position is None:
                self._insist_on_not_purged(campaign.id)
            position = reached
            if progress:
                progress(reached.size)
        if position is None or position.size != campaign.version:
            self._insist_on_not_purged(campaign.id)
            raise Damaged(campaign.id, projector.campaign.size + 1)
        self._projectors.put(campaign.id, (position, projector))
        return True

    def _recall(self, campaign: str, position: Position | None, selection: Selection) -> list[bytes]:
        if position is None:
            return []
        held, bodies = self.documents.read(campaign, selection)
        if held != str(position):
            raise _Moved
        return bodies

    def _insist_on_not_purged(self, campaign: str) -> None:
        # A purge that came between our reading and our first write found nothing of ours to drop.
        if self._log.head(campaign) is None:
            self.forget(campaign)
            raise NoSuch("There is no such campaign.")

    def _projector_at(self, campaign: Campaign, position: Position | None) -> Projector:
        kept = self._take_projector(campaign.id)
        if kept and kept[0] == position and kept[1].book is campaign.book:
            return kept[1]
        state = self._campaigns.state_at(campaign, position.size) if position else campaign.book.blank()
        return Projector(campaign.book, state)

    def _take_projector(self, campaign: str) -> tuple[Position, Projector] | None:
        with suppress(KeyError):
            return self._projectors.get(campaign, evict=True)
        return None


def _position_of(campaign: Campaign) -> Position:
    return Position(campaign.version, campaign.checkpoint.root)


def strides(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Runs of about `STRIDE` events that never end inside a command."""
    run: list[Row] = []
    for row in rows:
        if row[1] == CommandGiven.kind and len(run) >= STRIDE:
            yield run
            run = []
        run.append(row)
    if run:
        yield run
