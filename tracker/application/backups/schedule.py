"""Starts a backup when one is due. Of several servers, the one that moves the due time on takes it."""

import logging
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import tracker
from tracker.application.backups.record import last_backup, note_backup
from tracker.application.service import Service
from tracker.store import Unavailable
from tracker.store.database import meta

TICK = 60.0
LEASE = 600
"""Seconds until another server tries, if this one dies over a backup."""
RETRY = 3_600
_DUE = "backup due"

log = logging.getLogger(__name__)


class BackupSchedule:
    def __init__(self, service: Service) -> None:
        self._service, self._interval = service, service.config.backup_hours * 3_600
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._repeat, name="backups", daemon=True)
        self._process: subprocess.Popen[bytes] | None = None
        self._due: str | None = None

    def start(self) -> None:
        if self._interval:
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if process := self._process:
            process.terminate()
        if self._thread.is_alive():
            self._thread.join(timeout=5)

    def take_if_due(self) -> bool:
        """Whether this server tried."""
        store, now = self._service.store, self._service.now()
        self._due = meta(store.database, _DUE)
        # A time further off than that comes from a wrong clock, or from an earlier setting.
        waits = self._due is not None and now < int(self._due) <= now + self._interval + LEASE
        if waits or not store.campaigns(limit=1) or not self._move_due(now + LEASE):
            return False
        trouble = self._take(now)
        if not trouble:
            self._move_due(now + self._interval)
        elif self._stopping.is_set():
            self._move_due(now)
        else:
            log.error("The backup failed. %s", trouble)
            note_backup(store, last_backup(store)._replace(trouble=trouble))
            self._move_due(self._service.now() + RETRY)
        return True

    def _move_due(self, to: float) -> bool:
        database, new = self._service.store.database, str(int(to))
        if self._due is None:
            moved = database.execute("INSERT INTO reckon_meta VALUES (?, ?) ON CONFLICT DO NOTHING", (_DUE, new))
        else:
            moved = database.execute(
                "UPDATE reckon_meta SET value = ? WHERE name = ? AND value = ?", (new, _DUE, self._due)
            )
        if moved:
            self._due = new
        return bool(moved)

    def _take(self, now: float) -> str | None:
        """What went wrong, if anything."""
        paths = [str(Path(tracker.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        try:
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-m", "tracker.application.backups"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, paths))},
                start_new_session=True,  # Ctrl-C is for the server, which then ends this.
            )
        except OSError as error:
            return f"Its process did not start: {error}"
        given: bytes | None = pickle.dumps((self._service.config, now))
        while True:
            if self._stopping.is_set():
                process.terminate()
            try:
                told = process.communicate(given, timeout=TICK)[0].decode()
                return (told or f"Its process ended with code {process.returncode}.") if process.returncode else None
            except subprocess.TimeoutExpired:
                given = None
                with suppress(Unavailable):
                    self._move_due(self._service.now() + LEASE)

    def _repeat(self) -> None:
        while not self._stopping.wait(TICK):
            try:
                self.take_if_due()
            except Unavailable:
                pass  # Requests report that already.
            except Exception:
                log.exception("The backup failed, and will be tried again.")
