"""Starts one worker process, and talks to it."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

from api.http.workers.wire import Asked, Begun, receive, send
from tracker.config import Config

# Ctrl-C is for the server, which then ends its workers.
if sys.platform == "win32":
    _FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.BELOW_NORMAL_PRIORITY_CLASS
else:
    _FLAGS = 0


def _keep_off_one_core(pid: int) -> None:
    """A low priority is not enough: on a worker's core, each thread that a command wakes waits for its turn."""
    if sys.platform == "linux":
        with suppress(OSError):
            cores = sorted(os.sched_getaffinity(0))
            if len(cores) > 1:
                del cores[os.getpid() % len(cores)]  # So that several servers on one machine may spare different ones.
                os.sched_setaffinity(pid, cores)


class WorkerProcess:
    """One thread uses it; any may `kill` it. Once it has gone, `ask` raises `EOFError` or `OSError`."""

    def __init__(self, config: Config) -> None:
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", "api.costly_worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,
            creationflags=_FLAGS,
        )
        _keep_off_one_core(process.pid)
        assert process.stdin and process.stdout
        self._to, self._from = process.stdin, process.stdout
        self._untold: Config | None = config

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, asked: Asked) -> tuple[Begun, Iterator[bytes]]:
        if self._untold:
            send(self._to, self._untold)  # Not among its arguments, which other users can see.
            self._untold = None
        send(self._to, asked)
        return receive(self._from), iter(lambda: receive(self._from), None)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._from.close()
        with suppress(OSError):
            self._to.close()
