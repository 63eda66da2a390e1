"""Wakes a campaign's live streams when it has new events. Each stream then reads them from the log."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from api.http.waiting import ThreadWaiter, Waiter
from tracker.application.campaign import Campaign
from tracker.application.service import Done, Service
from tracker.store import Head, Row, Unavailable
from tracker.store.heads import heads_of

if TYPE_CHECKING:
    from projections.engine.redis_link import RedisLink

CHANNEL = "news"
POLL = 0.5
"""Seconds between looks at the followed campaigns' sizes, when no Redis would tell of another server's commands."""
POLL_WITH_REDIS = 2.0
"""Redis may lose a message."""
GATHER = 0.02
"""Seconds for which news is gathered after some has been sent, so that a burst costs few messages."""
MAX_STREAMS = 10_000
_SHARED_BYTES = 1 << 16


class News:
    """A campaign since its streams were last woken. The first of them reads the store, and the others don't."""

    def __init__(self, service: Service, campaign: str) -> None:
        self._service, self._id = service, campaign
        self.known: Campaign | None = None
        self._rows: tuple[int, int, list[Row]] = (0, 0, [])

    def campaign(self) -> Campaign:
        self.known = self.known or self._service.campaigns.get(self._id)
        return self.known

    def rows(self, after: int, through: int) -> list[Row]:
        kept = self._rows
        if kept[:2] == (after, through):
            return kept[2]
        rows = list(self._service.store.rows(self._id, after, through))
        if rows and sum(len(row[2]) for row in rows) <= _SHARED_BYTES:
            self._rows = (after, through, rows)
        return rows


class Audience:
    def __init__(self, news: News) -> None:
        self.news = news
        self.waiters: set[Waiter] = set()


class Streams:
    def __init__(self, service: Service, redis: RedisLink | None) -> None:
        self._service, self._redis, self.room = service, redis, MAX_STREAMS
        self._audiences: dict[str, Audience] = {}
        self.listening = 0
        self._untold: set[str] = set()
        self._lock = threading.Lock()
        self._to_tell, self.stopping = threading.Event(), threading.Event()
        self._subscribed = self._polling = False
        self._threads: list[threading.Thread] = []
        service.after_commit.append(self._note)

    def start(self) -> None:
        for chore in (self._publish, self._subscribe) if self._redis else ():
            self._begin(chore, self._redis)

    def stop(self) -> None:
        with self._lock:
            self.stopping.set()
        self._to_tell.set()
        for campaign in list(self._audiences):
            self.wake(campaign)
        for thread in self._threads:
            thread.join(timeout=5)

    @property
    def relayed(self) -> bool:
        """Whether other servers' news reaches this one through Redis."""
        return self._subscribed and self._redis is not None and self._redis.up

    def join(self, campaign: str, waiter: Waiter) -> Audience | None:
        """None if there is no room. Each waiter must `leave`, and read the news after each wait."""
        # Under another WSGI server each stream holds a thread, so half of them are kept for everything else.
        room = min(self.room, self._service.config.threads // 2) if isinstance(waiter, ThreadWaiter) else self.room
        news = News(self._service, campaign)
        with self._lock:
            if self.listening >= room or self.stopping.is_set():
                return None
            self.listening += 1
            audience = self._audiences.setdefault(campaign, Audience(news))
            audience.waiters.add(waiter)
            if not self._polling:
                self._polling = True
                self._begin(self._poll)
            return audience

    def leave(self, campaign: str, waiter: Waiter) -> None:
        with self._lock:
            audience = self._audiences.get(campaign)
            if audience and waiter in audience.waiters:
                audience.waiters.remove(waiter)
                self.listening -= 1
                if not audience.waiters:
                    del self._audiences[campaign]

    def wake(self, campaign: str) -> None:
        with self._lock:
            if not (audience := self._audiences.get(campaign)):
                return
            audience.news = News(self._service, campaign)
            waiters = list(audience.waiters)
        for waiter in waiters:
            waiter.wake()

    def _begin(self, chore: Callable[..., None], *arguments: object) -> None:
        self._threads.append(threading.Thread(target=chore, args=arguments, name="news", daemon=True))
        self._threads[-1].start()

    def _poll(self) -> None:
        """One look for all streams. It also finds a campaign that has been taken offline."""
        while not self.stopping.wait(POLL_WITH_REDIS if self.relayed else POLL):
            with self._lock:
                seen = {campaign: one.news.known for campaign, one in self._audiences.items()}
            with suppress(Unavailable):
                heads = heads_of(self._service.store.database, list(seen))
                for campaign, known in seen.items():
                    if known and heads.get(campaign) != Head(known.size, False):
                        self.wake(campaign)

    def tell(self, campaign: str) -> None:
        """Every server's streams. Another thread talks to Redis, so no command waits for it."""
        self.wake(campaign)
        if self._redis:
            with self._lock:
                self._untold.add(campaign)
            self._to_tell.set()

    def _note(self, done: Done) -> None:
        self.tell(done.campaign.id)

    def _publish(self, redis: RedisLink) -> None:
        while self._to_tell.wait() and not self.stopping.is_set():
            self._to_tell.clear()
            with self._lock:
                campaigns, self._untold = self._untold, set()
            with suppress(Unavailable), redis.calling() as client:
                client.publish(redis.prefix + CHANNEL, " ".join(campaigns))
            if self.stopping.wait(GATHER):
                return

    def _subscribe(self, redis: RedisLink) -> None:
        while not self.stopping.is_set():
            with suppress(Unavailable):
                for message in redis.messages(CHANNEL, self.stopping):
                    self._subscribed = True
                    for campaign in message.split():
                        self.wake(campaign)
            self._subscribed = False
            self.stopping.wait(POLL)
