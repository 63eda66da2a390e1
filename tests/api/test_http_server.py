import asyncio
import http.client
import json
import re
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from api.http.server import HttpServer, crowd, running
from api.http.server.proxies import TrustedProxies
from api.http.server.threads import Threads
from tests.support.servers import wait_for
from tracker.config import ConfigError


@pytest.fixture(autouse=True, params=[running.new_loop, asyncio.new_event_loop], ids=["usual loop", "plain asyncio"])
def _either_loop(request, monkeypatch):
    monkeypatch.setattr(running, "new_loop", request.param)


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


@pytest.mark.parametrize(
    ("proxy", "seen"),
    [
        *((proxy, b"http 127.0.0.1") for proxy in (None, "127.0.0.2", "127.1.0.0/16, ::1")),
        *((proxy, b"https 127.0.0.9") for proxy in ("127.0.0.1", "*", "localhost", "::1, 127.0.0.0/8")),
    ],
)
def test_only_a_trusted_proxy_is_believed(proxy, seen):
    def caller(environ):
        return [f"{environ['wsgi.url_scheme']} {environ['REMOTE_ADDR']}".encode()]

    with serving(caller, trusted_proxy=proxy) as server:
        headers = {"X-Forwarded-For": "127.0.0.8, 127.0.0.9", "X-Forwarded-Proto": "https", "X_Forwarded_For": "x"}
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


def endless(freed):
    def answer(environ):
        if environ["REQUEST_METHOD"] == "GET":
            yield b"served"
            return
        try:
            while True:
                yield bytes(1 << 20)
        finally:
            freed.release()

    return answer


def raw(server, data):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    client.sendall(data)
    return client


def all_of(client):
    with client, client.makefile("rb") as file:
        return file.read()


GET = b"GET / HTTP/1.1\r\nConnection: close\r\n\r\n"


def test_slow_readers_slow_senders_and_idle_connections_hold_no_thread():
    freed = threading.Semaphore(0)
    starts = [b"POST / HTTP/1.1\r\n\r\n", b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nhalf", b"GET / HT", b""]
    with serving(endless(freed)) as server:
        stalled = [raw(server, start) for start in starts * 5]
        assert all(reader.recv(1) for reader in stalled[::4])
        assert b"served" in all_of(raw(server, GET))
        for client in stalled:
            client.close()
        assert all(freed.acquire(timeout=30) for _ in range(5))


def test_a_client_that_stalls_is_dropped_in_the_end(monkeypatch):
    monkeypatch.setattr(running, "SWEEP", 0.02)
    freed = threading.Semaphore(0)
    with serving(endless(freed)) as server:
        sender, reader = raw(server, b"GET / HT"), raw(server, b"POST / HTTP/1.1\r\n\r\n")
        assert reader.recv(1)
        monkeypatch.setattr(crowd, "STALL", 0.2)  # Only now, or a client that is slow to begin would be dropped.
        assert all_of(sender) == b""
        assert freed.acquire(timeout=30)
        reader.close()


def test_unread_replies_are_bounded_together(monkeypatch):
    monkeypatch.setattr(crowd, "MAX_HELD", 30 << 20)
    with serving(lambda environ: [bytes(25 << 20)]) as server:
        first = raw(server, GET)
        assert first.recv(1)
        second = raw(server, GET)
        assert len(all_of(second)) > 25 << 20 > len(all_of(first))


def test_a_full_server_drops_its_longest_idle_connection_and_with_none_says_that_it_is_full(monkeypatch):
    monkeypatch.setattr(running, "room_for_connections", lambda: 2)
    with serving(endless(threading.Semaphore(0))) as server, raw(server, b"") as idle, closing(send(server)) as first:
        assert first.sock.recv(1)
        with closing(send(server)) as second:
            assert second.sock.recv(1) and idle.recv(1) == b""
            assert all_of(raw(server, b"")).startswith(b"HTTP/1.1 503")


def test_an_instant_path_is_answered_while_every_thread_is_taken():
    begun, go_on = threading.Semaphore(0), threading.Event()

    def answer(environ):
        if environ["PATH_INFO"] != "/healthz":
            begun.release()
            go_on.wait(60)
        return [b"alive"]

    with serving(answer, instant=["/healthz"]) as server:
        busy = [send(server) for _ in range(3)]
        assert begun.acquire(timeout=30) and begun.acquire(timeout=30)
        assert b"alive" in all_of(raw(server, GET.replace(b"/ ", b"/healthz ", 1)))
        assert not begun.acquire(blocking=False)
        go_on.set()
        assert [reply(one) for one in busy] == [(200, b"alive")] * 3


def test_slow_reads_leave_a_thread_for_writes():
    begun, go_on = threading.Event(), threading.Event()

    def answer(environ):
        if environ["REQUEST_METHOD"] == "GET":
            begun.set()
            go_on.wait(60)
        return [b"done"]

    with serving(answer) as server:
        reads = [raw(server, GET) for _ in range(4)]
        assert begun.wait(30)
        assert reply(send(server)) == (200, b"done")
        go_on.set()
        assert all(b"done" in all_of(one) for one in reads)


def test_a_writes_own_reply_goes_before_the_streams_that_it_wakes():
    order = []
    with closing(asyncio.new_event_loop()) as loop, closing(Threads(loop, 2, 2)) as threads:

        def write():
            threads.in_loop(lambda: (order.append("stream"), loop.stop()))

        loop.call_soon(lambda: threads.run(write, lambda: order.append("reply"), write=True))
        loop.run_forever()
    assert order == ["reply", "stream"]


def echo(environ):
    return [f"<{environ['PATH_INFO']} {environ['QUERY_STRING']} {environ['wsgi.input'].read().decode()}>".encode()]


def test_requests_as_real_clients_send_them():
    requests = {
        b"POST /a%20b?c=%20 HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi": b"</a b c=%20 hi>",
        b"POST //chunks HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\no\r\n0\r\nA: b\r\n\r\n": (
            b"</chunks  ho>"
        ),
        b"POST /java HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\nh2": b"</java  h2>",
        b"HEAD /head HTTP/1.1\r\n\r\n": None,
        b"GET http://127.0.0.1/whole?url HTTP/1.1\r\n\r\n": b"</whole url >",
        b"GET /old HTTP/1.0\r\n\r\n": b"</old  >",
    }
    with serving(echo) as server:
        together, singly = raw(server, b"".join(requests)), raw(server, b"")
        together.shutdown(socket.SHUT_WR)
        for byte in b"".join(requests):
            singly.sendall(bytes([byte]))
        for replies in map(all_of, (together, singly)):
            assert re.findall(rb"<.*>", replies) == list(filter(None, requests.values()))
            assert replies.count(b"HTTP/1.1 200") == len(requests) and replies.endswith(b"\r\n\r\n</old  >")
        asking = raw(
            server, b"POST / HTTP/1.1\r\nExpect: 100-continue\r\nConnection: close\r\nContent-Length: 2\r\n\r\n"
        )
        assert asking.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        asking.sendall(b"go")
        assert b"</  go>" in all_of(asking)


def test_a_reply_that_fails_is_never_taken_for_whole():
    def failing(environ):
        if environ["wsgi.input"].read():
            yield b"half"
        raise OSError("The disk has gone.")

    with serving(failing) as server:
        assert reply(send(server))[0] == 500
        with pytest.raises(http.client.IncompleteRead):
            reply(send(server, b"begin"))


def test_a_port_in_use_is_an_error():
    with serving(echo) as server, pytest.raises(OSError, match="in use"):
        HttpServer(echo, "localhost", server.port, threads=2, max_body=1)


@pytest.mark.parametrize("proxy", ["http://localhost", "127.0.0.1:80", "127.0.0.300", "10.0.0.0/33", "nowhere"])
def test_a_proxy_that_cannot_be_meant_stops_the_start(proxy, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror("Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(ConfigError, match=f"RECKON_TRUSTED_PROXY has .*'{proxy}'"):
        TrustedProxies(proxy)


def test_a_proxys_name_is_followed_to_its_new_address(monkeypatch):
    addresses = ["127.0.0.5", "127.0.0.6"]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (addresses.pop(0), 0))])
    proxies = TrustedProxies("caddy")
    assert (proxies.trusts("127.0.0.5"), proxies.trusts("127.0.0.6")) == (True, False)
    proxies.look_up_again()
    assert (proxies.trusts("127.0.0.5"), proxies.trusts("127.0.0.6")) == (False, True)


def test_the_limit_on_open_files_is_raised_as_far_as_is_allowed():
    code = (
        "import resource; from api.http.server.sockets import room_for_connections as room;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 1000));"
        "print(room(), resource.getrlimit(resource.RLIMIT_NOFILE))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "800 (1000, 1000)\n"
