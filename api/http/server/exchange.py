"""Calls the WSGI application for one request, and turns its reply into HTTP's bytes, one piece at a time."""

import json
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any
from wsgiref.handlers import format_date_time
from wsgiref.types import WSGIApplication

from api.http.responses import HEADERS
from api.http.server.requests import Refused, Request
from api.http.waiting import WAITER

log = logging.getLogger(__name__)


class Exchange:
    """`step` runs in a thread, and never in two at once. The connection reads the attributes between steps."""

    def __init__(self, app: WSGIApplication, request: Request, wake: Callable[[], None]) -> None:
        self._app, self._environ, self._wake = app, request.environ, wake
        self.keep_alive = request.keep_alive
        self.is_write = self._environ["REQUEST_METHOD"] not in ("GET", "HEAD", "OPTIONS")
        self.output = b""
        self.done = False
        self.pause: float | None = None
        """Seconds until the next step, unless it is `woken`."""
        self.woken = False
        self._body: Iterable[bytes] = ()
        self._chunks: Iterator[bytes] | None = None
        self._status, self._headers = "", list[tuple[str, str]]()
        self._begun = self._chunked = False
        self._left: int | None = None

    def wait(self, seconds: float, sending: bytes = b"") -> Iterator[bytes]:
        self.pause = seconds
        yield sending

    def wake(self) -> None:
        if not self.woken:
            self.woken = True
            self._wake()

    def step(self) -> None:
        self.pause = None
        try:
            if self._chunks is None:
                self._environ[WAITER] = self
                self._body = self._app(self._environ, self._start_response)
                self._chunks = iter(self._body)
            chunk = next(self._chunks, None)
            if chunk != b"":
                self._send(chunk)
        except Exception:
            log.exception("A reply failed.")
            self.done, self.keep_alive = True, False  # Without its last chunk, a client sees that it is not whole.
            fault = Refused("500 Internal Server Error", "server_fault", "Something went wrong on the server.")
            self.output = b"" if self._begun else refusal_bytes(fault)
        if self.done:
            self.close()

    def close(self) -> None:
        body, self._body, self._chunks = self._body, (), iter(())
        self._environ.pop(WAITER, None)
        if close := getattr(body, "close", None):
            close()

    def _start_response(self, status: str, headers: list[tuple[str, str]], failure: Any = None) -> Any:
        if failure and self._begun:
            raise failure[1]
        self._status, self._headers = status, headers
        return self._send

    def _send(self, chunk: bytes | None) -> None:
        """None is the end."""
        head, body = b"" if self._begun else self._head(), chunk or b""
        self._begun = True
        if self._left is not None:
            body = body[: self._left]
            self._left -= len(body)
            if chunk is None and self._left:
                raise ValueError("The body is shorter than its Content-Length.")
        elif self._chunked and chunk != b"":
            body = b"%x\r\n%b\r\n" % (len(body), body)
        self.output += head + body
        self.done = chunk is None or self._left == 0

    def _head(self) -> bytes:
        headers, modern = self._headers, self._environ["SERVER_PROTOCOL"] == "HTTP/1.1"
        self._left = next((int(value) for name, value in headers if name.lower() == "content-length"), None)
        if self._environ["REQUEST_METHOD"] == "HEAD" or self._status[:3] in ("204", "304"):
            self._left = 0
        elif self._left is None and modern:
            self._chunked, headers = True, [*headers, ("Transfer-Encoding", "chunked")]
        elif self._left is None:
            self.keep_alive = False
        if not (self.keep_alive and modern):
            headers = [*headers, ("Connection", "keep-alive" if self.keep_alive else "close")]
        return _head(self._status, headers)


def refusal_bytes(refusal: Refused) -> bytes:
    body = json.dumps({"error": {"code": refusal.code, "message": refusal.message}}).encode()
    headers = [("Content-Type", "application/json"), ("Content-Length", str(len(body))), ("Connection", "close")]
    if refusal.status.startswith("503"):
        headers.append(("Retry-After", "5"))
    return _head(refusal.status, headers + HEADERS) + body


def _head(status: str, headers: list[tuple[str, str]]) -> bytes:
    lines = [f"HTTP/1.1 {status}", "Server: reckon", *(f"{name}: {value}" for name, value in headers)]
    if not any(name == "Date" for name, _ in headers):
        lines.append(_date(int(time.time())))
    head = "\r\n".join(lines)
    if not head.count("\n") == head.count("\r") == len(lines) - 1:
        raise ValueError("A header has a line break.")
    return f"{head}\r\n\r\n".encode("latin-1")


@lru_cache(maxsize=1)
def _date(now: int) -> str:
    return f"Date: {format_date_time(now)}"
