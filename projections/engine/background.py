"""Brings projections up to date when nobody is reading, so that a read seldom has far to catch up."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from projections.engine.catch_up import CatchUp
from tracker.application.service import Done, Service
from tracker.rules.refusal import NoSuch
from tracker.store import Unavailable

TICK = 0.25
QUIET = 1.0
"""Seconds without a command after which a campaign's turn comes. A burst is folded more cheaply in one go."""
LULL = 0.05
"""Seconds without a command in any campaign that it also waits for, since it would slow those commands down."""
OVERDUE = 30.0
"""Seconds after which it comes anyway."""
RETRY = 2.0

log = logging.getLogger(__name__)


class _Stopping(Exception):
    pass


class Backlog(NamedTuple):
    reached: int
    size: int
    since: float
    due: float


class BackgroundCatchUp:
    def __init__(self, service: Service, catch_up: CatchUp, purge: Callable[[str], None]) -> None:
        self._campaigns, self._catch_up, self._purge = service.campaigns, catch_up, purge
        self._behind: dict[str, Backlog] = {}
        self._last_command = 0.0
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="projections", daemon=True)
        service.after_commit.append(self._note)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(timeout=5)

    def behind(self, campaign: str, reached: int, size: int, *, wait: float = QUIET) -> None:
        now = time.monotonic()
        with self._lock:
            known = self._behind.get(campaign, Backlog(reached, size, now, now))
            due = min(now + wait, known.since + OVERDUE)
            self._behind[campaign] = Backlog(known.reached, max(size, known.size), known.since, due)

    def reached(self, campaign: str, size: int) -> None:
        with self._lock:
            if (known := self._behind.pop(campaign, None)) and known.size > size:
                self._behind[campaign] = known._replace(reached=size, since=time.monotonic())

    def lag(self) -> int:
        """The events that this server knows of and has not yet seen projected, in all campaigns."""
        with self._lock:
            return sum(one.size - one.reached for one in self._behind.values())

    def lag_seconds(self) -> float:
        with self._lock:
            return max((time.monotonic() - one.since for one in self._behind.values()), default=0.0)

    def _note(self, done: Done) -> None:
        self._last_command = time.monotonic()
        self.behind(done.campaign.id, done.records[0].n - 1, done.campaign.size)

    def _run(self) -> None:
        while not self._stopping.wait(TICK):
            with self._lock:
                due = [(campaign, one) for campaign, one in self._behind.items() if one.due <= time.monotonic()]
            for campaign, (_, size, since, _) in due:
                if time.monotonic() < min(self._last_command + LULL, since + OVERDUE):
                    continue
                try:
                    self._bring_up(campaign)
                except _Stopping:
                    return
                except Unavailable:
                    self._postpone(campaign)
                    continue
                except Exception:
                    # Trying again would fail again. The campaign's next command or read puts it back on the list.
                    log.exception("A campaign's projections could not be brought up to date.")
                self.reached(campaign, size)

    def _bring_up(self, campaign: str) -> None:
        def progress(size: int) -> None:
            self.reached(campaign, size)
            self._check_stop()

        self._check_stop()
        try:
            self._catch_up.catch_up(self._campaigns.get(campaign, even_offline=True), progress)
        except NoSuch:
            self._purge(campaign)

    def _postpone(self, campaign: str) -> None:
        with self._lock:
            if known := self._behind.get(campaign):
                self._behind[campaign] = known._replace(due=time.monotonic() + RETRY)

    def _check_stop(self) -> None:
        if self._stopping.is_set():
            raise _Stopping
