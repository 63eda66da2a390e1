"""Real PostgreSQL and Redis servers on free loopback ports, which a test may stop, kill, freeze and start again."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import redis

from run import find_program

AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def program(name):
    found = find_program(name)
    if not found:
        raise RuntimeError(f"{name} is not installed; `python3 run.py test` installs it")
    return found


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=60):
    """Poll until the condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)
    return result


class Server:
    """As a context manager it starts, and at the end leaves no process and no file behind."""

    stop_signal = signal.SIGTERM

    def __init__(self, parent=None):
        self.directory = Path(tempfile.mkdtemp(prefix="reckon-test-", dir=parent))
        self.port = free_port()
        self.process = None
        self._user = {}

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.directory, ignore_errors=True)

    def start(self):
        with tempfile.TemporaryFile() as log:
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, cwd=self.directory, **self._user)
            wait_for(lambda: self.process.poll() is not None or self.answers(), type(self).__name__)
            if self.process.returncode is not None:
                log.seek(0)
                raise RuntimeError(log.read().decode(errors="replace"))

    def stop(self):
        self._end(self.stop_signal)

    def kill(self):
        self._end(signal.SIGKILL)

    def restart(self):
        self.stop()
        self.start()

    def _end(self, how):
        if self.process:
            self.process.send_signal(how)
            self.process.wait(60)
            self.process = None

    @contextmanager
    def frozen(self):
        """Connections stay open, and nothing is answered."""
        frozen = self.process_ids()
        self._signal(frozen, signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(frozen, signal.SIGCONT)

    def process_ids(self):
        return [self.process.pid]

    @staticmethod
    def _signal(process_ids, how):
        for process_id in process_ids:
            with suppress(ProcessLookupError):
                os.kill(process_id, how)


class Postgres(Server):
    stop_signal = signal.SIGINT  # A fast shutdown: SIGTERM would wait for every client to leave.

    def __init__(self, parent=None, settings=()):
        super().__init__(parent)
        self.settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "shared_buffers=32MB", *settings]
        if AS_ROOT:  # PostgreSQL refuses to run as root.
            shutil.chown(self.directory, "nobody")
            self._user = {"user": "nobody"}
        options = ["--username=reckon", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync", "--wal-segsize=1"]
        subprocess.run(
            [program("initdb"), *options, "data"], check=True, capture_output=True, cwd=self.directory, **self._user
        )

    def command(self):
        postgres = Path(program("initdb")).resolve().with_name("postgres")
        return [postgres, "-D", "data", "-p", str(self.port), *(f"--{setting}" for setting in self.settings)]

    def url(self, database="postgres"):
        return f"postgresql://reckon@127.0.0.1:{self.port}/{database}"

    def answers(self):
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True

    def execute(self, sql):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None

    @contextmanager
    def database(self):
        """The URL of a new, empty database."""
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name}")
        yield self.url(name)
        if self.process:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def process_ids(self):
        return [self.process.pid, *(row[0] for row in self.execute("SELECT pid FROM pg_stat_activity"))]

    def kill(self):
        """As in a power cut: every process ends at once, and the next start replays the write-ahead log."""
        self._end(signal.SIGQUIT)


class Redis(Server):
    """Saves only when told to, as `dump.rdb` in its directory, and loads that when it starts."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def client(self):
        return redis.Redis.from_url(self.url, socket_timeout=5)

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=2) as connection:
            connection.sendall(b"PING\r\n")
            return connection.recv(5) == b"+PONG"
        return False

    def flush(self):
        with self.client() as client:
            client.flushall()
