"""How a reply waits for something. Under our own server that takes no thread; under any other it blocks its own."""

import threading
from collections.abc import Iterator
from typing import Protocol
from wsgiref.types import WSGIEnvironment

WAITER = "reckon.waiter"
"""The key under which our server offers a `Waiter` in the WSGI environment."""


class Waiter(Protocol):
    def wait(self, seconds: float, sending: bytes = b"") -> Iterator[bytes]:
        """For a reply's body to `yield from`: sends the bytes, and goes on when woken or after that long."""

    def wake(self) -> None:
        """From any thread. If it comes before the wait, that wait ends at once."""


class ThreadWaiter:
    def __init__(self) -> None:
        self._woken = threading.Event()

    def wait(self, seconds: float, sending: bytes = b"") -> Iterator[bytes]:
        if sending:
            yield sending
        self._woken.wait(seconds)
        self._woken.clear()

    def wake(self) -> None:
        self._woken.set()


def waiter_of(environ: WSGIEnvironment) -> Waiter:
    return environ.get(WAITER) or ThreadWaiter()
