import http.client
import json
import socket
import threading
from contextlib import contextmanager

import pytest

from api.http.server import HttpServer
from tests.support.servers import wait_for


@contextmanager
def serving(answer, **options):
    def app(environ, start_response):
        start_response("200 OK", [("Content-Type", "text/plain")])
        return answer(environ)

    server = HttpServer(app, "127.0.0.1", 0, threads=2, max_body=1000, **options)
    thread = threading.Thread(target=lambda: (server.run(), server.finish()))
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


def send(server, body=None, headers=None):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("POST", "/", body, headers or {})
    return connection


def reply(connection):
    with connection.getresponse() as response:
        return response.status, response.read()


@pytest.mark.parametrize("body", [bytes(1001), bytes(20_000_000), [bytes(600)] * 2], ids=["just", "far", "chunked"])
def test_a_body_past_the_limit_gets_the_contracts_413(body):
    with serving(lambda environ: [b"read"]) as server:
        assert reply(send(server, bytes(1000))) == (200, b"read")
        status, text = reply(send(server, body))
    assert status == 413
    assert json.loads(text)["error"] == {
        "code": "too_large",
        "message": "A request's body may have at most 1,000 bytes.",
    }


@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({"Content-Length": "many"}, (400, "bad_request")),
        ({"Transfer-Encoding": "morse"}, (400, "bad_request")),
        ({"Cookie": "x" * 300_000}, (413, "too_large")),
    ],
)
def test_broken_http_gets_a_json_error_too(headers, error):
    with serving(lambda environ: [b""]) as server:
        status, text = reply(send(server, headers=headers))
    assert (status, json.loads(text)["error"]["code"]) == error


@pytest.mark.parametrize(("proxy", "seen"), [(None, b"http 127.0.0.1"), ("127.0.0.1", b"https 127.0.0.9")])
def test_only_a_trusted_proxy_is_believed(proxy, seen):
    def caller(environ):
        return [f"{environ['wsgi.url_scheme']} {environ['REMOTE_ADDR']}".encode()]

    with serving(caller, trusted_proxy=proxy) as server:
        headers = {"X-Forwarded-For": "127.0.0.8, 127.0.0.9", "X-Forwarded-Proto": "https"}
        assert reply(send(server, headers=headers)) == (200, seen)


def refuses(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


def test_a_request_under_way_is_answered_before_the_server_stops():
    begun, go_on = threading.Event(), threading.Event()

    def slowly(environ):
        begun.set()
        go_on.wait(30)
        return [bytes(5_000_000)]

    with serving(slowly) as server:
        connection = send(server)
        assert begun.wait(30)
        server.stop()
        wait_for(lambda: refuses(server.port), "the port to close")
        go_on.set()
        assert reply(connection) == (200, bytes(5_000_000))


def test_a_download_that_nobody_reads_gives_its_thread_back():
    freed = threading.Event()

    def endlessly(environ):
        try:
            while True:
                yield bytes(1 << 20)
        finally:
            freed.set()

    with serving(endlessly) as server:
        server._server.adj.channel_timeout = 0.3
        stalled = send(server)
        assert freed.wait(30)
        stalled.close()
