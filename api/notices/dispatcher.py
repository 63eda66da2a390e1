"""Runs a sender's work in the background: one thread for each campaign that has something due."""

import logging
import threading
from collections.abc import Callable, Iterable

from tracker.rules.refusal import Refusal
from tracker.store import Unavailable

AT_ONCE = 8
"""Campaigns that are served side by side, so that one slow request holds up no other."""

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, name: str, due: Callable[[], Iterable[str]], deliver: Callable[[str], None]) -> None:
        self._name, self._due, self._deliver = name, due, deliver
        self.stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._running: dict[str, threading.Thread] = {}
        self._free = threading.Semaphore(AT_ONCE)

    def start(self, tick: float) -> None:
        self._thread = threading.Thread(target=self._poll, args=(tick,), name=self._name, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self.stopping.set()
        if self._thread:
            self._thread.join(timeout=2)
        for thread in list(self._running.values()):
            thread.join(timeout=1)

    def _poll(self, tick: float) -> None:
        while not self.stopping.wait(tick):
            self._running = {campaign: thread for campaign, thread in self._running.items() if thread.is_alive()}
            self._guarded(self._start_due)

    def _start_due(self) -> None:
        for campaign in self._due():
            if campaign not in self._running:
                while not self._free.acquire(timeout=0.2):
                    if self.stopping.is_set():
                        return
                thread = threading.Thread(target=self._run, args=(campaign,), name="delivery", daemon=True)
                thread.start()
                self._running[campaign] = thread

    def _run(self, campaign: str) -> None:
        try:
            self._guarded(lambda: self._deliver(campaign))
        finally:
            self._free.release()

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except (Unavailable, Refusal):
            pass  # The store is away, or the campaign has gone offline. What is due stays due.
        except Exception:
            if not self.stopping.is_set():
                log.exception("Sending to %s failed, and will be tried again.", self._name)
