"""Runs the application's work in threads: writes first, and only as many at once as keep the interpreter busy.

Threads that compete for the interpreter slow each other down. So a further one starts only when those at work
have taken long, which mostly means that they wait for a disk or a database.
"""

import asyncio
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import NamedTuple

LONG = 0.02
"""Seconds after which a job no longer holds others back, and a read no longer gives way to writes."""

log = logging.getLogger(__name__)


class Job(NamedTuple):
    work: Callable[[], object]
    then: Callable[[], object]
    since: float


class Threads:
    def __init__(self, loop: asyncio.AbstractEventLoop, most: int, at_once: int) -> None:
        self._loop, self._most, self._at_once = loop, most, at_once
        self._most_reads = most - max(1, most // 4)
        self._lock = threading.Lock()
        self._writes, self._reads = deque[Job](), deque[Job]()
        self._writing: list[float] = []
        self._reading: list[float] = []
        """When each job that is running began, the earliest first."""
        self._handed = SimpleQueue[tuple[Job, list[float], float] | None]()
        self._started = 0
        self._finished = deque[Callable[[], object]]()
        self._loop_is_told = False
        self._own = threading.local()
        self._timer: asyncio.TimerHandle | None = None

    def run(self, work: Callable[[], object], then: Callable[[], object], *, write: bool) -> None:
        """Call it in the loop. `then` is called there after `work`."""
        with self._lock:
            (self._writes if write else self._reads).append(Job(work, then, monotonic()))
        self._hand_out()

    def in_loop(self, call: Callable[[], object]) -> None:
        """From any thread. A write's own reply goes first, so the calls that it makes wait until it is done."""
        held: list[Callable[[], object]] | None = getattr(self._own, "held", None)
        if held is None:
            self._tell_loop(call)
        else:
            held.append(call)

    def _tell_loop(self, *calls: Callable[[], object]) -> None:
        """Calls that come together wake the loop once."""
        self._finished.extend(calls)
        if not self._loop_is_told:
            self._loop_is_told = True
            with suppress(RuntimeError):  # The server has stopped.
                self._loop.call_soon_threadsafe(self._deliver)

    @property
    def busy(self) -> bool:
        return bool(self._writes or self._reads or self._writing or self._reading or self._finished)

    def close(self) -> None:
        for _ in range(self._started):
            self._handed.put(None)

    def _hand_out(self) -> None:
        with self._lock:
            while len(self._writing) + len(self._reading) < self._most and (taken := self._take()):
                self._handed.put(taken)
            needed = len(self._writing) + len(self._reading)
        while self._started < needed:
            self._started += 1
            threading.Thread(target=self._work, name="request", daemon=True).start()
        if (self._writes or self._reads) and not self._timer:
            self._timer = self._loop.call_later(LONG / 2, self._look_again)

    def _look_again(self) -> None:
        self._timer = None
        self._hand_out()

    def _take(self) -> tuple[Job, list[float], float] | None:
        now = monotonic()
        lately = now - LONG
        may_write = bool(self._writes) and self._has_room(self._writing, lately)
        may_read = bool(self._reads) and len(self._reading) < self._most_reads and self._has_room(self._reading, lately)
        if may_read and may_write:
            # With few threads, writes that never end must not shut out the reads.
            may_read = not self._reading and self._reads[0].since < self._writes[0].since - LONG and bool(self._writing)
        elif may_read and self._writing and self._writing[-1] > lately:
            may_read = self._reads[0].since < lately
        if not (may_read or may_write):
            return None
        jobs, running = (self._reads, self._reading) if may_read else (self._writes, self._writing)
        running.append(now)
        return jobs.popleft(), running, now

    def _has_room(self, running: list[float], lately: float) -> bool:
        return len(running) < self._at_once or running[-self._at_once] <= lately

    def _work(self) -> None:
        taken = self._handed.get()
        while taken:
            job, running, began = taken
            held = self._own.held = [] if running is self._writing else None
            try:
                job.work()
            except BaseException:
                log.exception("A request's thread failed.")
            with self._lock:
                running.remove(began)
                taken = self._take()
            self._tell_loop(job.then, *held or ())
            del job  # Or an idle thread would keep its last reply in memory.
            taken = taken or self._handed.get()

    def _deliver(self) -> None:
        self._loop_is_told = False
        for _ in range(len(self._finished)):
            try:
                self._finished.popleft()()
            except Exception:
                log.exception("A reply could not be sent.")
