"""Reads HTTP requests from a connection's bytes, with llhttp, and gives each as a WSGI environment."""

from collections import deque
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIEnvironment

import httptools

MAX_HEAD = 256 * 1024
"""Bytes of the address and the headers together."""
MAX_AHEAD = 100
"""Requests that a client may send before it has read their replies. The connection ends after them."""
_HEADER_WEIGHT, _QUEUED_WEIGHT = 64, 2_048
"""Bytes of memory that a header takes beside its text, and that a request takes while it waits behind another."""
_UNPREFIXED = {"HTTP_CONTENT_TYPE": "CONTENT_TYPE", "HTTP_CONTENT_LENGTH": "CONTENT_LENGTH"}


class Request(NamedTuple):
    environ: WSGIEnvironment
    keep_alive: bool
    size: int
    """Bytes of memory that its address, headers and body take."""


class Refused(Exception):
    """What the server answers by itself, before the application sees a request."""

    def __init__(self, status: str, code: str, message: str) -> None:
        self.status, self.code, self.message = status, code, message


def _too_large(what: str, most: int) -> Refused:
    return Refused("413 Content Too Large", "too_large", f"A request's {what} may have at most {most:,} bytes.")


def _bad(why: object) -> Refused:
    return Refused("400 Bad Request", "bad_request", f"This is no valid HTTP request: {why}.")


class RequestReader:
    """`ready` has the whole requests. After a `Refused`, or one that ends the connection, no more are read."""

    def __init__(self, shared: WSGIEnvironment, max_body: int) -> None:
        self._shared, self._max_body = shared, max_body
        self._parser = httptools.HttpRequestParser(self)
        self.ready = deque[Request | Refused]()
        self.ended = False
        self.unfinished = 0
        """Bytes that have come of a request that is not whole yet."""
        self.owes_continue = False
        self._url = b""
        self._headers: list[tuple[bytes, bytes]] = []
        self._environ: WSGIEnvironment | None = None
        self._head_size = 0
        self._body = bytearray()

    @property
    def held(self) -> int:
        """Bytes of the requests that have not been taken yet, whole or not."""
        if not self.ready:
            return self.unfinished
        return self.unfinished + sum(one.size + _QUEUED_WEIGHT for one in self.ready if isinstance(one, Request))

    def feed(self, data: bytes) -> None:
        if self.ended:
            return
        self.unfinished += len(data)
        try:
            self._parse(data)
            # These count what the parser keeps to itself, such as a header that never ends.
            if self._environ is None and self.unfinished > MAX_HEAD:
                raise _too_large("headers", MAX_HEAD)
            if self.unfinished > MAX_HEAD + 2 * self._max_body:
                raise _too_large("body", self._max_body)
        except Refused as refusal:
            self._end(refusal)
        except httptools.HttpParserError as error:
            cause = error.__context__
            self._end(cause if isinstance(cause, Refused) else _bad(error))

    def _parse(self, data: bytes) -> None:
        while True:
            try:
                return self._parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                # Java's client and curl offer HTTP/2 in this way. The parser then skips the body, so it starts again.
                method, version = self._parser.get_method(), self._parser.get_http_version().encode()
                if method == b"CONNECT":
                    raise _bad("this server is no proxy") from None
                lines = [b"%b: %b\r\n" % header for header in self._headers if header[0].lower() != b"upgrade"]
                data = b"%b %b HTTP/%b\r\n%b\r\n%b" % (
                    method,
                    self._url,
                    version,
                    b"".join(lines),
                    data[upgrade.args[0] :],
                )
                self._parser, self._url, self._headers = httptools.HttpRequestParser(self), b"", []

    def close(self) -> None:
        """The parser and this refer to each other, so a large body would stay until the collector comes."""
        self.ready.clear()
        self._end(None)
        del self._parser

    def _end(self, refusal: Refused | None) -> None:
        if refusal and not self.ended:
            self.ready.append(refusal.with_traceback(None))
        self.ended, self.owes_continue = True, False
        self.unfinished, self._url, self._headers, self._body = 0, b"", [], bytearray()

    # The parser calls the rest.

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        if self._environ is None:  # Those after a chunked body are dropped.
            self._headers.append((name, value))
            if len(self._headers) > 500:
                raise _bad("it has more than 500 headers")

    def on_headers_complete(self) -> None:
        if self._parser.should_upgrade():
            return
        environ, size = self._shared.copy(), len(self._url)
        for name, value in self._headers:
            size += len(name) + len(value)
            if b"_" not in name:  # Or X_Forwarded_For would pass for the proxy's header.
                key, text = "HTTP_" + name.decode().upper().replace("-", "_"), value.decode("latin-1").strip(" \t")
                key = _UNPREFIXED.get(key, key)
                environ[key] = f"{environ[key]}, {text}" if key in environ else text
        if size > MAX_HEAD:
            raise _too_large("headers", MAX_HEAD)
        if environ.pop("HTTP_TRANSFER_ENCODING", "chunked").lower() != "chunked":
            raise _bad("the only Transfer-Encoding is chunked")
        if int(environ.get("CONTENT_LENGTH", 0)) > self._max_body:
            raise _too_large("body", self._max_body)
        path, _, query = self._url.partition(b"#")[0].partition(b"?")
        if not path.startswith(b"/"):  # A whole URL, as one sends it to a proxy.
            path = path.partition(b"://")[2].partition(b"/")[2]
        environ["REQUEST_METHOD"] = self._parser.get_method().decode()
        environ["PATH_INFO"] = "/" + unquote_to_bytes(path).decode("latin-1").lstrip("/")
        environ["QUERY_STRING"] = query.decode("latin-1")
        environ["SERVER_PROTOCOL"] = protocol = f"HTTP/{self._parser.get_http_version()}"
        self.owes_continue = protocol == "HTTP/1.1" and environ.get("HTTP_EXPECT", "").lower() == "100-continue"
        self._environ, self._head_size = environ, size + _HEADER_WEIGHT * len(self._headers)

    def on_body(self, body: bytes) -> None:
        self._body += body
        if len(self._body) > self._max_body:
            raise _too_large("body", self._max_body)

    def on_message_complete(self) -> None:
        if (environ := self._environ) is None:
            return
        environ["wsgi.input"] = BytesIO(self._body)
        if self._body:
            environ["CONTENT_LENGTH"] = str(len(self._body))
        if not self.ended:
            self.ended = not self._parser.should_keep_alive() or len(self.ready) >= MAX_AHEAD
            self.ready.append(Request(environ, not self.ended, self._head_size + len(self._body)))
        self.unfinished, self._url, self._headers, self._body = 0, b"", [], bytearray()
        self._environ, self.owes_continue = None, False
