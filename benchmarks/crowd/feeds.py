"""A client that follows a campaign's live feed, on a bare socket."""

import re
import socket
from typing import Self

from benchmarks.traffic import PATIENCE
from tests.support.servers import Reckon

_ID = re.compile(rb"\nid: (\d+)\n")


class Feed:
    def __init__(self, server: Reckon, campaign: tuple[str, str]) -> None:
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=PATIENCE)
        head = f"GET /api/v1/campaigns/{campaign[0]}/feed HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        self.socket.sendall(f"{head}Authorization: Bearer {campaign[1]}\r\n\r\n".encode())
        self.heard, self._tail = 0, b""
        if not (begun := self.socket.recv(1 << 16)).startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"A stream was refused: {begun.decode()}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()

    def receive(self) -> None:
        """`heard` is then the last event's number."""
        part = self.socket.recv(1 << 16)
        if not part:
            raise ConnectionError("A stream has ended.")
        text = self._tail + part
        self.heard, self._tail = max([self.heard, *map(int, _ID.findall(text))]), text[-32:]
