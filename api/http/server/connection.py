"""One client's connection. It holds a thread only while the application works on the next piece of a reply."""

import asyncio
import socket
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import cast
from wsgiref.types import WSGIApplication

from api.http.server import crowd
from api.http.server.exchange import Exchange, refusal_bytes
from api.http.server.proxies import UNBELIEVED, TrustedProxies, believe
from api.http.server.requests import Refused, RequestReader
from api.http.server.threads import Threads

LINGER = 5.0
"""Seconds for which the rest of a refused request is read and thrown away."""
_FULL = Refused("503 Service Unavailable", "unavailable", "This server has no room for another connection.")
_FORWARDED = ("HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO", "HTTP_X_FORWARDED_HOST", "HTTP_FORWARDED")


@dataclass(frozen=True)
class Shared:
    app: WSGIApplication
    loop: asyncio.AbstractEventLoop
    threads: Threads
    crowd: crowd.Crowd
    proxies: TrustedProxies
    max_body: int
    instant: Collection[str]


class Connection(asyncio.Protocol):
    """Everything here runs in the loop, but for `_wake`."""

    def __init__(self, shared: Shared, peer: str) -> None:
        self._shared, self._crowd, self._peer = shared, shared.crowd, peer
        self._exchange: Exchange | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._stepping = self._blocked = self._last = self._hung_up = self._lost = self._lingering = False
        self._progress, self._unsent, self._request_size = monotonic(), 0, 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        name, port, *_ = transport.get_extra_info("sockname") or ("localhost", 0)
        environ = {
            "REMOTE_ADDR": self._peer,
            "SERVER_NAME": name,
            "SERVER_PORT": str(port),
            "SCRIPT_NAME": "",
            "wsgi.version": (1, 0),
            "wsgi.url_scheme": "http",
            "wsgi.errors": sys.stderr,
            "wsgi.input_terminated": True,
            "wsgi.multithread": True,
            "wsgi.multiprocess": False,
            "wsgi.run_once": False,
        }
        self._reader = RequestReader(environ, self._shared.max_body)
        if self._crowd.admit(self):
            self._crowd.is_silent(self)
        else:
            self._transport.write(refusal_bytes(_FULL))
            self._transport.close()

    def data_received(self, data: bytes) -> None:
        if self._lingering:
            return
        self._progress = monotonic()
        self._reader.feed(data)
        if not self._exchange:
            self._go_on()
        if self._reader.ready and not self._transport.is_closing():
            self._transport.pause_reading()
        self._note_held()

    def eof_received(self) -> bool:
        """A client may stop sending and still read its reply. But nothing waits for one that has."""
        self._hung_up = True
        self._go_on()
        return not self._lingering

    def pause_writing(self) -> None:
        self._blocked = True

    def resume_writing(self) -> None:
        self._blocked, self._progress = False, monotonic()
        self._note_held()
        self._shared.loop.call_soon(self._go_on)

    def connection_lost(self, exc: Exception | None) -> None:
        self._lost = True
        self._crowd.leave(self)
        self._stop_waiting()
        self._go_on()
        self._reader.close()

    def deadline(self) -> float | None:
        unsent = self._transport.get_write_buffer_size()
        if unsent < self._unsent:
            self._progress = monotonic()
            self._note_held()
        if self._exchange and not unsent:
            return None
        return self._progress + (LINGER if self._lingering else crowd.STALL)

    def drop(self) -> None:
        self._transport.abort()

    def finish(self) -> None:
        """Closes it after the reply that is under way."""
        self._last = True
        self._go_on()

    def _go_on(self) -> None:
        exchange = self._exchange
        if self._stepping:
            return
        if self._lost:
            if exchange:
                self._exchange = None
                self._shared.threads.run(exchange.close, lambda: None, write=False)
        elif self._transport.is_closing():
            return
        elif exchange is None:
            self._next_request()
        elif exchange.pause is not None and self._hung_up:
            self._transport.close()
        elif exchange.pause is not None and not exchange.woken:
            self._timer = self._timer or self._shared.loop.call_later(exchange.pause, exchange.wake)
        elif not self._blocked:
            if exchange.pause is not None:
                self._stop_waiting()
                exchange.woken = exchange.is_write = False
            self._step(exchange)

    def _next_request(self) -> None:
        reader = self._reader
        if self._last or (self._hung_up and not reader.ready):
            return self._transport.close()
        if self._blocked or self._lingering:
            return None
        if not reader.ready:
            if reader.owes_continue:
                reader.owes_continue = False
                self._transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            return self._crowd.is_silent(self)
        request = reader.ready.popleft()
        if not reader.ready:
            self._transport.resume_reading()
        if isinstance(request, Refused):
            return self._refuse(request)
        self._crowd.speaks(self)
        environ = request.environ
        if not environ.keys().isdisjoint(_FORWARDED):
            if self._shared.proxies.trusts(self._peer):
                believe(environ)
            else:
                environ[UNBELIEVED] = True
                for header in _FORWARDED:
                    environ.pop(header, None)
        self._request_size = request.size
        self._exchange = exchange = Exchange(self._shared.app, request, self._wake)
        if environ["PATH_INFO"] in self._shared.instant:
            self._stepping = True
            while not exchange.done:
                exchange.step()
            self._shared.loop.call_soon(self._stepped)
            return None
        return self._step(exchange)

    def _refuse(self, refusal: Refused) -> None:
        """Closing on unread bytes resets the connection, and a client that is still sending would never see this."""
        self._lingering, self._progress = True, monotonic()
        self._crowd.is_silent(self)
        self._transport.write(refusal_bytes(refusal))
        try:
            self._transport.write_eof()
        except (OSError, RuntimeError):  # The second is uvloop's, if the write has found the client gone.
            self.drop()

    def _step(self, exchange: Exchange) -> None:
        self._stepping = True
        self._shared.threads.run(exchange.step, self._stepped, write=exchange.is_write)

    def _stepped(self) -> None:
        exchange, self._stepping = self._exchange, False
        assert exchange
        output, exchange.output = exchange.output, b""
        if output and not self._transport.is_closing():
            if not self._transport.get_write_buffer_size():
                self._progress = monotonic()
            self._transport.write(output)
        if exchange.done:
            self._exchange, self._request_size, self._last = None, 0, self._last or not exchange.keep_alive
        if not self._lost:
            self._note_held()
        self._go_on()

    def _wake(self) -> None:
        self._shared.threads.in_loop(self._go_on)

    def _stop_waiting(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _note_held(self) -> None:
        self._unsent = self._transport.get_write_buffer_size()
        self._crowd.holds(self, self._unsent + self._request_size + self._reader.held)
