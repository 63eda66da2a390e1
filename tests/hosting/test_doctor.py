"""`reckon doctor`, but for what needs HTTPS."""

import gzip
import json
import socket
import threading
import time
from contextlib import contextmanager
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from wsgiref.simple_server import make_server

import pytest

from api.doctor import network
from tests.support.http import SECRET, Site
from tests.support.ports import free_port
from tests.support.servers import Reckon


@contextmanager
def other_program(ahead=0):
    """Its port. It answers everything with a few words, and with the time."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200)
            self.send_header("Date", formatdate(time.time() + ahead, usegmt=True))
            self.end_headers()
            self.wfile.write(b"It works!")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def server():
    with Reckon(secret=SECRET) as server, Site(server.data) as site:
        site.campaign()
        yield server


@pytest.fixture
def doctor(command, server):
    def run(*, port=server.port, data=server.data, ahead=0, **settings):
        with other_program(ahead) as relay:
            result = command(
                "doctor", "--port", port, "--data", data, beacon_url=f"http://127.0.0.1:{relay}", **settings
            )
        result.lines = [" ".join(line.split()) for line in result.output.splitlines()]
        result.problems = [line for line in result.lines if line.startswith("problem")]
        assert result.exit_code == bool(result.problems)
        return result

    return run


def test_a_sound_server_has_no_problem_until_its_backup_is_damaged_or_gone(doctor, command, server, redis_url):
    assert "note backups There is none yet" in " ".join(doctor().lines)
    command("backup", "--data", server.data)
    sound = doctor(redis_url=redis_url)
    grades = [" ".join(line.split()[:2]) for line in sound.lines]
    assert grades == [
        "note address",
        "ok clock",
        "ok storage",
        "ok storage",
        "ok backups",
        "note backups",
        "No problems",
    ]
    assert "--wifi or --tunnel" in sound.lines[0]
    [file] = (server.data / "backups").iterdir()
    file.write_bytes(file.read_bytes()[:-9])
    assert "damaged or cut short" in doctor().problems[0]
    file.unlink()
    assert "no longer at" in doctor().problems[0]
    command("backup", "--data", server.data)


def test_each_fault_is_named_with_what_to_do(doctor, tmp_path):
    with Site(tmp_path / "other"), other_program() as taken:
        faults = {
            "Is the server running": {"port": free_port()},
            "another program answers": {"port": taken},
            "has other campaigns": {"data": tmp_path / "other"},
            "seconds behind": {"ahead": 600},
            "until Redis is back": {"redis_url": f"unix://{tmp_path}/none.sock"},
            "another master secret": {"secret": "another"},
        }
        for words, fault in faults.items():
            [problem] = doctor(**fault).problems
            assert words in problem


def test_postgresql_without_fsync_is_a_problem(doctor, postgres_url):
    assert any("fsync off" in problem for problem in doctor(database_url=postgres_url).problems)


@pytest.mark.parametrize(("days_left", "grade"), [(29, "ok"), (13, "problem")])
def test_a_certificate_that_should_have_been_renewed_is_a_problem(days_left, grade):
    assert network.certificate_life(0, 90 * 86_400, (90 - days_left) * 86_400).grade == grade


def test_a_proxy_that_holds_a_live_stream_back_is_noticed(server, monkeypatch):
    with Site(server.data) as site, socket.create_server(("127.0.0.1", 0)) as silent:
        assert not network._holds_streams_back(server.url, site.service.store)
        monkeypatch.setattr(network, "PATIENCE", 0.05)
        assert network._holds_streams_back(f"http://127.0.0.1:{silent.getsockname()[1]}", site.service.store)


def test_a_server_is_recognised_behind_a_proxy_that_compresses():
    def compressing(environ, start_response):
        told = {"address": None, "asked_at": f"http://{environ['HTTP_HOST']}", "installation": "", "time": time.time()}
        body, wanted = json.dumps(told).encode(), "gzip" in environ.get("HTTP_ACCEPT_ENCODING", "")
        start_response("200 OK", [("Content-Encoding", "gzip")] if wanted else [])
        return [gzip.compress(body) if wanted else body]

    with make_server("127.0.0.1", 0, compressing) as proxy:
        threading.Thread(target=proxy.handle_request).start()
        [finding] = network.address(f"http://127.0.0.1:{proxy.server_port}", None)
    assert "answers, but only on this computer" in finding.text
