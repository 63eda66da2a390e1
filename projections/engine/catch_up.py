"""Brings one store's projections up to date. A stored position that the log doesn't confirm is dropped."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from eventsourcing.application import LRUCache

from projections.engine.documents import NOTHING, DocumentStore, Position, Selection
from projections.engine.positions import Positions, as_text, parse
from projections.engine.projection import Projection, Source
from projections.engine.projector import Projector
from tracker.application.campaign import Campaign
from tracker.application.locks import CampaignLocks
from tracker.application.service import Service
from tracker.language.phrases import said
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


class Read(NamedTuple):
    bodies: list[bytes]
    slowest: int
    """The size that all the projections have reached."""


class _Kept(NamedTuple):
    position: Position
    projector: Projector
    arrival: bytes


class _Moved(Exception):
    """Another server has moved a position."""


class CatchUp:
    def __init__(self, service: Service, documents: DocumentStore, projections: Sequence[type[Projection]]) -> None:
        self._log, self._campaigns, self.documents = service.store, service.campaigns, documents
        self._projections = {f"{one.name}@{one.version}": one for one in projections}
        self._labels = {one.name: label for label, one in self._projections.items()}
        self._projectors: LRUCache[str, _Kept] = LRUCache(PROJECTORS_KEPT)
        self._locks = CampaignLocks()

    def read(self, campaign: Campaign, selection: Selection) -> Read:
        """Documents at the campaign's size or later. It waits while their projection catches up."""
        label = self._labels[selection.projection]
        for _ in range(TRIES):
            held, bodies = self.documents.read(campaign.id, selection)
            position = parse(held).get(label)
            if position and position.size >= campaign.size and self._is_confirmed(campaign, position):
                return Read(bodies, self._slowest(parse(held)))
            self.catch_up(campaign, needed=label)
        raise Unavailable("The projections are lost as fast as they are made.")

    def read_if_near(self, campaign: Campaign, selection: Selection) -> Read | None:
        """Documents at exactly the campaign's size. None, or `Unavailable`, if the caller would have to wait."""
        label, here = self._labels[selection.projection], self._position_at(campaign, campaign.size)
        held, bodies = self.documents.read(campaign.id, selection)
        if parse(held).get(label) != here:
            if campaign.size - _size(parse(held), label) > NEAR:
                return None  # Before the log is asked to confirm it, which costs more in an old campaign.
            with self._locks.at(campaign.id, 0), suppress(_Moved):
                positions = self._confirmed(campaign, held)
                if campaign.size - _size(positions, label) > NEAR:
                    return None
                self._fold(campaign, positions, label, None)
            held, bodies = self.documents.read(campaign.id, selection)
        return Read(bodies, self._slowest(parse(held))) if parse(held).get(label) == here else None

    def catch_up(self, campaign: Campaign, progress: Progress | None = None, needed: str | None = None) -> None:
        """With `needed`, projections that are further behind than that one are left for later."""
        with self._locks.at(campaign.id, PATIENCE):
            setbacks, furthest = 0, -1
            while setbacks < TRIES:
                held = self.documents.read(campaign.id, NOTHING).position
                with suppress(_Moved):
                    return self._fold(campaign, self._confirmed(campaign, held), needed, progress)
                # Losing to another server is no setback, as long as the documents move on.
                total = sum(one.size for one in parse(held).values())
                setbacks, furthest = setbacks + (total <= furthest), max(total, furthest)
        raise Unavailable("The projections are lost as fast as they are made.")

    def forget(self, campaign: str) -> None:
        self._take_projector(campaign)
        self.documents.forget(campaign)

    def _slowest(self, positions: Positions) -> int:
        return min(_size(positions, label) for label in self._projections)

    def _confirmed(self, campaign: Campaign, held: str | None) -> Positions:
        """Drops the projections of another version or another log, and returns the positions of the rest."""
        found = parse(held)
        confirmed = {one for one in set(found.values()) if self._is_confirmed(campaign, one)}
        kept = {label: one for label, one in found.items() if label in self._projections and one in confirmed}
        if held and not kept:
            self.forget(campaign.id)
        elif held and kept != found:
            names = [label.partition("@")[0] for label in found.keys() - kept.keys()]
            if not self.documents.drop(campaign.id, held, as_text(kept), names):
                raise _Moved
        return kept

    def _is_confirmed(self, campaign: Campaign, position: Position) -> bool:
        if position.rules < campaign.state.version:
            return False  # An upgrade adds fields to what is shown.
        if position.size > campaign.size:
            head = self._log.head(campaign.id)
            if head is None or head.size < position.size:
                return False
        with suppress(KeyError):
            kept = self._projectors.get(campaign.id)
            if position.size != campaign.size and (kept.position, kept.arrival) == (position, campaign.arrival):
                return True  # This server took it from the log itself, and not from one that has been purged since.
        return position.root == self._position_at(campaign, position.size).root

    def _position_at(self, campaign: Campaign, size: int) -> Position:
        root = campaign.checkpoint.root if size == campaign.size else self._log.frontier(campaign.id, size).root()
        return Position(size, root, campaign.state.version)

    def _fold(self, campaign: Campaign, positions: Positions, needed: str | None, progress: Progress | None) -> None:
        """Reads the log once, from the slowest projection on. Each of the others joins in at its own position."""
        start = _size(positions, needed) if needed else self._slowest(positions)
        if start >= campaign.size:
            return
        sizes = {label: _size(positions, label) for label in self._projections}
        reached = next((one for one in positions.values() if one.size == start), None)
        projector = self._projector_at(campaign, reached)
        for rows in strides(self._log.rows(campaign.id, start, campaign.size), set(sizes.values())):
            held = as_text(positions) or None
            labels = [label for label, size in sizes.items() if start <= size < rows[0][0]]
            source = Source(partial(self._stored, campaign.id, held), partial(self._campaigns.events_of, campaign))
            documents = projector.take(rows, [self._projections[label] for label in labels], source)
            reached = self._position_at(campaign, rows[-1][0])
            positions = {**positions, **dict.fromkeys(labels, reached)}
            if not self.documents.advance(campaign.id, held, as_text(positions), documents):
                raise _Moved
            if held is None:
                self._check_not_purged(campaign.id)
            if progress:
                progress(reached.size)
        if reached is None or reached.size != campaign.size:
            self._check_not_purged(campaign.id)
            raise Damaged(campaign.id, projector.campaign.size + 1)
        self._projectors.put(campaign.id, _Kept(reached, projector, campaign.arrival))

    def _stored(self, campaign: str, held: str | None, selection: Selection) -> list[bytes]:
        if held is None:
            return []
        found = self.documents.read(campaign, selection)
        if found.position != held:
            raise _Moved
        return found.bodies

    def _check_not_purged(self, campaign: str) -> None:
        # A purge between our read and our first write found no documents to drop.
        if self._log.head(campaign) is None:
            self.forget(campaign)
            raise NoSuch(said("There is no such campaign."))

    def _projector_at(self, campaign: Campaign, position: Position | None) -> Projector:
        kept = self._take_projector(campaign.id)
        if kept and kept.position == position:
            return kept.projector
        state = self._campaigns.state_at(campaign, position.size) if position else campaign.book.blank()
        return Projector(campaign.book, state)

    def _take_projector(self, campaign: str) -> _Kept | None:
        with suppress(KeyError):
            return self._projectors.get(campaign, evict=True)
        return None


def _size(positions: Positions, label: str) -> int:
    return positions[label].size if label in positions else 0


def strides(rows: Iterable[Row], stops: Collection[int] = ()) -> Iterator[list[Row]]:
    """Runs of about `STRIDE` events that never end inside a command. A run also ends at each size in `stops`."""
    run: list[Row] = []
    for row in rows:
        if row[1] == CommandGiven.kind and run and (len(run) >= STRIDE or run[-1][0] in stops):
            yield run
            run = []
        run.append(row)
    if run:
        yield run
