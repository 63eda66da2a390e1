"""Keeps the connections within their bounds: how many there are, how long they stall, and the memory they hold."""

from time import monotonic
from typing import Protocol

STALL = 130.0
"""Seconds for which a client may send or read nothing. Proxies keep an idle connection for two minutes at most."""
MAX_HELD = 64 << 20
"""Bytes of all unanswered requests and unread replies together."""
_NEGLIGIBLE = 4096


class Client(Protocol):
    def deadline(self) -> float | None:
        """When it is dropped, unless it makes progress. None while it is the server's turn."""

    def drop(self) -> None: ...


class Crowd:
    def __init__(self, room: int) -> None:
        self.room = room
        self.clients: set[Client] = set()
        self._held: dict[Client, int] = {}
        """The client that made progress longest ago comes first, as in `_silent`."""
        self._total = 0
        self._silent: dict[Client, None] = {}

    def admit(self, client: Client) -> bool:
        """When it is full, the connection that has gone longest without a whole request makes way."""
        if len(self.clients) >= self.room:
            if not self._silent:
                return False
            self._drop(next(iter(self._silent)))
        self.clients.add(client)
        return True

    def leave(self, client: Client) -> None:
        self.clients.discard(client)
        self.speaks(client)
        self.holds(client, 0)

    def is_silent(self, client: Client) -> None:
        self._silent[client] = None

    def speaks(self, client: Client) -> None:
        self._silent.pop(client, None)

    def holds(self, client: Client, size: int) -> None:
        self._total -= self._held.pop(client, 0)
        if size > _NEGLIGIBLE:
            self._total += size
            self._held[client] = size
            while self._total > MAX_HELD and len(self._held) > 1:
                self._drop(next(iter(self._held)))

    def sweep(self) -> None:
        now = monotonic()
        for client in list(self.clients):
            if (deadline := client.deadline()) is not None and deadline < now:
                self._drop(client)

    def _drop(self, client: Client) -> None:
        self.leave(client)
        client.drop()
