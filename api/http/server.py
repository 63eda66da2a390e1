"""Runs waitress, adding the API's JSON errors, a clean stop and a time limit for stalled clients."""

import json
import logging
import socket
import time
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server
from waitress.task import ErrorTask

from api.http.responses import HEADERS

CONNECTIONS = 500
"""Below the 512 sockets that select() takes on Windows."""
LINGER = 5.0
"""Seconds for which the rest of a refused request is read and thrown away."""
GRACE = 8.0
"""Seconds that requests under way get at a stop. Docker waits for ten."""

# The contract has one status for every size limit, and a strange transfer encoding is no fault of the server's.
_ERRORS = {
    413: ("413 Content Too Large", "too_large"),
    431: ("413 Content Too Large", "too_large"),
    500: ("500 Internal Server Error", "server_fault"),
}


class _Refusal(ErrorTask):
    """What waitress answers by itself, before the application sees a request."""

    def execute(self) -> None:
        error = self.request.error  # type: ignore[attr-defined]
        message = f"{error.reason}: {error.body}."
        if error.code == 413:
            message = f"A request's body may have at most {self.channel.adj.max_request_body_size - 1:,} bytes."
        self.status, code = _ERRORS.get(error.code, ("400 Bad Request", "bad_request"))
        body = json.dumps({"error": {"code": code, "message": message}}).encode()
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close"), *HEADERS]
        self.close_on_finish = True
        self.content_length = len(body)
        self.channel.refused = True  # type: ignore[attr-defined]
        self.write(body)


class _Linger(wasyncore.dispatcher):
    """Closing on unread bytes resets the connection, and a client that is still sending would never see its 413."""

    def __init__(self, connection: socket.socket, sockets: Any) -> None:
        connection.shutdown(socket.SHUT_WR)
        super().__init__(connection.dup(), sockets)
        self._until = time.monotonic() + LINGER

    def readable(self) -> bool:
        if time.monotonic() < self._until:
            return True
        self.close()
        return False

    def writable(self) -> bool:
        return False

    def handle_read(self) -> None:
        self.recv(1 << 20)

    def handle_close(self) -> None:
        self.close()


class _Channel(HTTPChannel):
    error_task_class = _Refusal
    refused = False
    _sending = False

    def _flush_some(self, do_close: bool = True) -> bool:
        self._sending = True
        try:
            return bool(super()._flush_some(do_close))  # type: ignore[misc]
        finally:
            self._sending = False

    def writable(self) -> bool:
        # While a worker sends, the stock loop spins on the socket and starves that worker of the interpreter.
        if self._sending:
            return False
        if self.total_outbufs_len and time.time() - self.last_activity > self.adj.channel_timeout:
            self.handle_close()  # The stock timeout spares a download that nobody is reading, and its thread.
            return False
        return bool(super().writable())

    def handle_close(self) -> None:
        if self.refused and self.socket:
            self.refused = False
            with suppress(OSError):
                _Linger(self.socket, self._map)  # type: ignore[attr-defined]
        super().handle_close()


class HttpServer:
    """Listens from the moment that it is made. `run` answers until `stop`, and `finish` ends what is under way."""

    def __init__(
        self,
        app: WSGIApplication,
        host: str,
        port: int,
        *,
        threads: int,
        max_body: int,
        trusted_proxy: str | None = None,
    ) -> None:
        # A short queue is ordinary under load, and waitress would log every request in it.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        proxy: dict[str, Any] = {}
        if trusted_proxy:
            proxy = {"trusted_proxy": trusted_proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
        self._sockets: dict[int, Any] = {}
        self._stopping = False
        self._server = create_server(
            app,
            self._sockets,
            host=host,
            port=port,
            threads=threads,
            ident="reckon",
            connection_limit=CONNECTIONS,
            max_request_body_size=max_body + 1,
            log_socket_errors=False,
            **proxy,
        )
        self._listeners: list[Any] = [each for each in self._sockets.values() if isinstance(each, BaseWSGIServer)]
        for listener in self._listeners:
            listener.channel_class = _Channel
        self.port = int(self._listeners[0].effective_port)

    def run(self) -> None:
        while not self._stopping:
            self._turn(0.2)

    def stop(self) -> None:
        """Safe in a signal handler, and from another thread."""
        self._stopping = True

    def finish(self) -> None:
        for listener in self._listeners:
            wasyncore.dispatcher.close(listener)  # Its own close() would also take away the workers' wake-up call.
        deadline = time.monotonic() + GRACE
        while self._busy() and time.monotonic() < deadline:
            self._turn(0.05)
        self._server.task_dispatcher.shutdown(timeout=1)
        wasyncore.close_all(self._sockets)

    def _busy(self) -> bool:
        busy = False
        for channel in list(self._sockets.values()):
            if isinstance(channel, _Channel):
                if channel.requests or channel.total_outbufs_len:
                    busy = True
                else:
                    channel.handle_close()
        return busy

    def _turn(self, timeout: float) -> None:
        wasyncore.loop(timeout, use_poll=True, map=self._sockets, count=1)
