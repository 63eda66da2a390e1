"""HTTP clients that cost little, since they share the machine with the server: bare sockets in one thread."""

import json
import selectors
import socket
import time
from collections.abc import Sequence
from typing import Self

from benchmarks.figures import Rate
from benchmarks.playing import SETTINGS, Script
from tests.support.servers import Reckon
from tracker.rules.codec import Json

PATIENCE = 120
ROLL = {"dice": "1d20", "reason": "Luck."}


class Part:
    """Whom a client speaks as, and what it will say next."""

    def __init__(self, base: str, token: str, script: Script | None = None) -> None:
        self.base, self.token, self.script = base, token, script
        self.next = next(script) if script else ("", None)

    @classmethod
    def of(cls, campaign: tuple[str, str], script: Script | None = None) -> Self:
        return cls(f"/api/v1/campaigns/{campaign[0]}", campaign[1], script)


class Client:
    def __init__(self, server: Reckon, part: Part) -> None:
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.part, self.headers = part, ""
        self._received, self._sent_at = b"", 0.0

    @classmethod
    def of(cls, server: Reckon, campaign: tuple[str, str], script: Script | None = None) -> Self:
        return cls(server, Part.of(campaign, script))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def send(self) -> None:
        path, body = self.part.next
        data = b"" if body is None else json.dumps(body).encode()
        head = f"{'GET' if body is None else 'POST'} {self.part.base}/{path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        head += f"Authorization: Bearer {self.part.token}\r\nContent-Length: {len(data)}\r\n{self.headers}"
        if body is not None:
            head += f"Idempotency-Key: {time.perf_counter_ns()}\r\n"  # As the pages do.
        self._sent_at = time.perf_counter()
        self.socket.sendall(f"{head}\r\n".encode() + data)

    def receive(self) -> float | None:
        """The request's time, once its whole reply has come."""
        part = self.socket.recv(1 << 16)
        if not part:
            raise ConnectionError("The server hung up.")
        self._received += part
        head, _, self.body = self._received.partition(b"\r\n\r\n")
        length = head.partition(b"Content-Length: ")[2].partition(b"\r")[0]
        if not length or len(self.body) < int(length):
            return None
        seconds, self._received = time.perf_counter() - self._sent_at, b""
        if head[9:10] != b"2":
            raise RuntimeError(f"{self.part.next[0]} was refused: {self.body.decode()}")
        if self.part.script:
            self.part.next = self.part.script.send({} if self.part.next[1] is None else json.loads(self.body))
        return seconds

    def step(self) -> float:
        """Makes the script's next request, and gives its time."""
        self.send()
        while (seconds := self.receive()) is None:
            continue
        return seconds

    def catch_up(self) -> float:
        """Makes a read that waits for the campaign's projections, and leaves the script where it is."""
        playing, self.part = self.part, Part(self.part.base, self.part.token)
        seconds = self.ask("characters/c1/history?limit=1")
        self.part = playing
        return seconds

    def ask(self, path: str, body: Json | None = None) -> float:
        """For a client with no script. The reply is left in `body`."""
        self.part.next = (path, body)
        return self.step()


def create(server: Reckon, rules: str = "horde", **fields: object) -> tuple[str, str]:
    with Client(server, Part("/api/v1", server.host_token)) as host:
        host.ask("campaigns", {"name": "Benchmark", "rules": rules, "settings": SETTINGS[rules], **fields})
        made = json.loads(host.body)
    return made["id"], made["token"]


def drive(clients: Sequence[Client], seconds: float) -> Rate:
    """Each client sends its next request as soon as it has its reply."""
    latencies: list[float] = []
    with selectors.DefaultSelector() as selector:
        began = time.perf_counter()
        for client in clients:
            selector.register(client.socket, selectors.EVENT_READ, client)
            client.send()
        while selector.get_map():
            ready = selector.select(PATIENCE)
            if not ready:
                raise TimeoutError("The server has stopped answering.")
            for key, _ in ready:
                if (latency := key.data.receive()) is not None:
                    latencies.append(latency)
                    if time.perf_counter() - began < seconds:
                        key.data.send()
                    else:
                        selector.unregister(key.fileobj)
    return Rate(len(latencies), time.perf_counter() - began, latencies)
