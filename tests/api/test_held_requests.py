"""All that a connection has been sent counts against the server's bound on memory, for as long as it is kept."""

import pytest

from api.http.server import crowd, running
from api.http.waiting import WAITER
from tests.api.test_http_server import all_of, raw, serving

STREAM = b"GET / HTTP/1.1\r\n%b\r\n"
SENT = {
    "a long header": STREAM % (b"Cookie: %b\r\n" % (b"x" * 20_000)),
    "many headers": STREAM % (b"a: b\r\n" * 300),
    "a long request behind": STREAM % b"" + STREAM % (b"Cookie: %b\r\n" % (b"x" * 18_000)),
    "many requests behind": STREAM % b"" * 11,
}


def stream(environ):
    while True:
        yield from environ[WAITER].wait(60, b"open")


@pytest.mark.parametrize("case", SENT)
def test_of_two_streams_that_hold_too_much_together_the_older_is_dropped(case, monkeypatch):
    monkeypatch.setattr(crowd, "MAX_HELD", 30_000)
    monkeypatch.setattr(running, "GRACE", 0)
    with serving(stream) as server, raw(server, SENT[case]) as first:
        assert first.recv(1)
        with raw(server, SENT[case]) as second:
            assert second.recv(1) and b"open" in all_of(first)
