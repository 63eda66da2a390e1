"""Real PostgreSQL, Redis and reckon servers on free loopback ports, to stop, kill, freeze and start again."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sysconfig
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self, TypeVar

import psycopg
import redis

from run import find_program
from tests.support.ports import free_port

T = TypeVar("T")

RECKON = str(Path(sysconfig.get_path("scripts"), "reckon"))
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def program(name: str) -> str:
    found = find_program(name)
    if not found:
        raise RuntimeError(f"{name} is not installed; `python3 run.py test` installs it")
    return found


def wait_for(condition: Callable[[], T], what: str, seconds: float = 60) -> T:
    """Poll until the condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.02)
    return result


class Server(ABC):
    """As a context manager it starts, and at the end leaves no process and no file behind."""

    stop_signal = signal.SIGTERM

    def __init__(self, parent: Path | None = None) -> None:
        self.directory = Path(tempfile.mkdtemp(prefix="reckon-test-", dir=parent))
        self.port = free_port()
        self.process: subprocess.Popen[bytes] | None = None
        self._options: dict[str, Any] = {}
        self._log = tempfile.TemporaryFile()  # noqa: SIM115

    @abstractmethod
    def command(self) -> list[str]: ...

    @abstractmethod
    def answers(self) -> bool: ...

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def log(self) -> str:
        """Without seeking: the server shares the file's position, and would write over its own lines."""
        file = self._log.fileno()
        return os.pread(file, os.fstat(file).st_size, 0).decode(errors="replace")

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._log.close()
        shutil.rmtree(self.directory, ignore_errors=True)

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command(), stdout=self._log, stderr=self._log, cwd=self.directory, **self._options
        )
        wait_for(lambda: not self.running or self.answers(), type(self).__name__)
        if not self.running:
            raise RuntimeError(self.log())

    def stop(self) -> None:
        self._end(self.stop_signal)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def _end(self, how: int) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait(60)
            self.process = None

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Connections stay open, and nothing is answered."""
        frozen = self.process_ids()
        self._signal(frozen, signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(frozen, signal.SIGCONT)

    def process_ids(self) -> list[int]:
        return [self.process.pid] if self.process else []

    @staticmethod
    def _signal(process_ids: list[int], how: int) -> None:
        for process_id in process_ids:
            with suppress(ProcessLookupError):
                os.kill(process_id, how)


class Postgres(Server):
    stop_signal = signal.SIGINT  # A fast shutdown: SIGTERM would wait for every client to leave.

    def __init__(self, parent: Path | None = None, settings: Iterable[str] = ()) -> None:
        super().__init__(parent)
        self.settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "shared_buffers=32MB", *settings]
        if AS_ROOT:  # PostgreSQL refuses to run as root.
            shutil.chown(self.directory, "nobody")
            self._options = {"user": "nobody"}
        options = ["--username=reckon", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync", "--wal-segsize=1"]
        subprocess.run(
            [program("initdb"), *options, "data"], check=True, capture_output=True, cwd=self.directory, **self._options
        )

    def command(self) -> list[str]:
        postgres = Path(program("initdb")).resolve().with_name("postgres")
        return [str(postgres), "-D", "data", "-p", str(self.port), *(f"--{setting}" for setting in self.settings)]

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://reckon@127.0.0.1:{self.port}/{database}"

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True

    def execute(self, sql: str) -> list[Any]:
        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    @contextmanager
    def database(self) -> Iterator[str]:
        """The URL of a new, empty database."""
        name = f"test_{secrets.token_hex(6)}"
        self.execute(f"CREATE DATABASE {name}")
        yield self.url(name)
        if self.process:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def process_ids(self) -> list[int]:
        return [*super().process_ids(), *(row[0] for row in self.execute("SELECT pid FROM pg_stat_activity"))]

    def kill(self) -> None:
        """As in a power cut: every process ends at once, and the next start replays the write-ahead log."""
        self._end(signal.SIGQUIT)


class Redis(Server):
    """Saves only when told to, as `dump.rdb` in its directory, and loads that when it starts."""

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    @property
    def patient_url(self) -> str:
        """With `url`, a quarter of a second's silence counts as an outage, and a busy machine can cause that."""
        return f"{self.url}?socket_timeout=60&socket_connect_timeout=60"

    def command(self) -> list[str]:
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url, socket_timeout=5)

    def answers(self) -> bool:
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=2) as connection:
            connection.sendall(b"PING\r\n")
            return connection.recv(5) == b"+PONG"
        return False

    def flush(self) -> None:
        with self.client() as client:
            client.flushall()

    def save(self) -> None:
        with self.client() as client:
            client.save()


class Reckon(Server):
    """`reckon serve`, as a process of its own. Servers given the same `database_url`, or `data`, share campaigns."""

    secret = "the secret of servers under test"
    host_token = "the-host-token-of-servers-under-test"

    def __init__(self, data: Path | None = None, **settings: str | None) -> None:
        super().__init__()
        self.data = data or self.directory / "data"
        settings = {"secret": self.secret, "host_token": self.host_token, "fetch_verifier": "off", **settings}
        settings.setdefault("backup_hours", "off")
        self.environ = {name: value for name, value in os.environ.items() if not name.startswith("RECKON_")}
        self.environ |= {f"RECKON_{name.upper()}": value for name, value in settings.items() if value}
        self._options = {"env": self.environ}

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def command(self) -> list[str]:
        return [RECKON, "serve", "--port", str(self.port), "--data", str(self.data)]

    def answers(self) -> bool:
        with suppress(OSError), closing(HTTPConnection("127.0.0.1", self.port, timeout=5)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        return False
