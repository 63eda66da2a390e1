"""Wakes a campaign's live streams when it has new events. Each stream then reads them from the log."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING

from tracker.application.service import Done, Service
from tracker.store import Unavailable

if TYPE_CHECKING:
    from projections.engine.redis_link import RedisLink

CHANNEL = "news"
POLL = 0.5
"""Seconds between a stream's looks at the log, when no Redis would tell it of another server's commands."""
BEAT = 2.0
"""The same with Redis, which may lose a message."""
GATHER = 0.02
"""Seconds for which news is gathered after some has been sent, so that a burst costs few messages."""


class Listener:
    def __init__(self, campaign: str) -> None:
        self.campaign = campaign
        self.woken = threading.Event()


class Streams:
    def __init__(self, service: Service, redis: RedisLink | None, room: int) -> None:
        self._redis, self.room = redis, room
        self._listeners: dict[str, list[Listener]] = {}
        self.listening = 0
        self._untold: set[str] = set()
        self._lock = threading.Lock()
        self._to_tell, self.stopping = threading.Event(), threading.Event()
        self._subscribed = False
        self._threads: list[threading.Thread] = []
        service.after_commit.append(self._note)

    def start(self) -> None:
        for chore in (self._publish, self._subscribe) if self._redis else ():
            self._threads.append(threading.Thread(target=chore, args=(self._redis,), name="news", daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        self.stopping.set()
        self._to_tell.set()
        for campaign in list(self._listeners):
            self.wake(campaign)
        for thread in self._threads:
            thread.join(timeout=5)

    @property
    def relayed(self) -> bool:
        """Whether other servers' news reaches this one through Redis."""
        return self._subscribed and self._redis is not None and self._redis.up

    def join(self, campaign: str) -> Listener | None:
        """None if there is no room. Each listener must `leave`."""
        with self._lock:
            if self.listening >= self.room or self.stopping.is_set():
                return None
            self.listening += 1
            self._listeners.setdefault(campaign, []).append(listener := Listener(campaign))
            return listener

    def leave(self, listener: Listener) -> None:
        with self._lock:
            others = self._listeners.pop(listener.campaign, [])
            if listener in others:
                others.remove(listener)
                self.listening -= 1
            if others:
                self._listeners[listener.campaign] = others

    def wait(self, listener: Listener) -> None:
        """Until there may be something new. Look at the log afterwards, and nothing is missed."""
        listener.woken.wait(BEAT if self.relayed else POLL)
        listener.woken.clear()

    def wake(self, campaign: str) -> None:
        with self._lock:
            for listener in self._listeners.get(campaign, ()):
                listener.woken.set()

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
