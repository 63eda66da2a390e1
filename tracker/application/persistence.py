"""eventsourcing's application, with the mapper and the recorders that keep its events and snapshots in the store."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NoReturn
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import (
    AggregateRecorder,
    ApplicationRecorder,
    EventStore,
    Mapper,
    NotSupportedError,
    StoredEvent,
)
from eventsourcing.utils import Environment, EnvType

from tracker.store import Entry, Store, log

SNAPSHOT = "snapshot"
"""The kind of an entry that holds a whole state."""


class CanonicalMapper(Mapper[str]):
    """Stores the very bytes that were hashed, under the event's kind, so that no class's name reaches the data."""

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        assert isinstance(domain_event, Entry)
        return StoredEvent(*domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Entry:
        campaign = str(stored_event.originator_id)
        return Entry(campaign, stored_event.originator_version, stored_event.topic, stored_event.state)


class EventRecorder(ApplicationRecorder):
    """Takes a `batch` with each command's events, and checks every event that it reads."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        rows = [(event.originator_version, event.topic, event.state) for event in stored_events]
        self._store.append(str(stored_events[0].originator_id), rows, kwargs["batch"])

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[StoredEvent]:
        rows = self._store.rows(str(originator_id), gt or 0, lte)
        return [StoredEvent(originator_id, *row) for row in islice(reversed(list(rows)) if desc else rows, limit)]

    def select_notifications(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotSupportedError("Events have no order across campaigns.")

    max_notification_id = subscribe = select_notifications


class SnapshotRecorder(AggregateRecorder):
    """Passes over a snapshot that is damaged or in another format."""

    def __init__(self, store: Store, snapshot_format: int) -> None:
        self._store, self._opening = store, b'{"format":%d,' % snapshot_format

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        for snapshot in stored_events:
            self._store.put_snapshot(str(snapshot.originator_id), snapshot.originator_version, snapshot.state)

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> list[StoredEvent]:
        found = self._newest_first(str(originator_id), gt or 0, lte)
        return list(islice(found if desc else reversed(list(found)), limit))

    def _newest_first(self, campaign: str, after: int, at: int | None) -> Iterator[StoredEvent]:
        while (found := self._store.snapshot(campaign, at)) and found[0] > after:
            if found[1].startswith(self._opening):
                yield StoredEvent(campaign, found[0], SNAPSHOT, found[1])
            at = found[0] - 1


class PagedEventStore(EventStore[str]):
    """Reads a page at a time. The stock one would hold all of a campaign's events in memory."""

    mapper: CanonicalMapper

    def get(
        self,
        originator_id: str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Iterator[Entry]:
        paged = limit is None and not desc
        most = log.PAGE if paged else limit
        while page := self.recorder.select_events(originator_id, gt=gt, lte=lte, desc=desc, limit=most):
            yield from map(self.mapper.to_domain_event, page)
            if not paged:
                return
            gt = page[-1].originator_version


class CampaignApplication(Application[str]):
    events: PagedEventStore

    def __init__(self, store: Store, snapshot_format: int, cached: int) -> None:
        self._store, self._snapshot_format = store, snapshot_format
        # Without fast-forwarding, `save` puts the campaign in the cache.
        cache = {self.AGGREGATE_CACHE_MAXSIZE: str(cached), self.AGGREGATE_CACHE_FASTFORWARD: "n"}
        super().__init__({"IS_SNAPSHOTTING_ENABLED": "y", **cache})

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The stock application reads os.environ, where a stray CIPHER_KEY or PERSISTENCE_MODULE would take effect.
        return Environment(name, env)

    def construct_mapper(self) -> Mapper[str]:
        return CanonicalMapper(self.construct_transcoder())

    def construct_recorder(self) -> ApplicationRecorder:
        return EventRecorder(self._store)

    def construct_event_store(self) -> EventStore[str]:
        return PagedEventStore(self.mapper, self.recorder)

    def construct_snapshot_store(self) -> EventStore[str]:
        return EventStore(self.mapper, SnapshotRecorder(self._store, self._snapshot_format))
