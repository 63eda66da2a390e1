import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from api.app import resources
from api.http import apart
from api.http.server import HttpServer
from api.http.workers import answers, pool
from api.http.workers.process import WorkerProcess
from api.http.workers.wire import Begun
from tests.support.http import Site, filled
from tests.support.party import SET_UP, seated
from tests.support.servers import wait_for

HUSH = {"character": "c1", "infection_hours": 3, "reason": "Hush."}
ROLL = {"dice": "1d6", "reason": "Luck."}


def fought(site):
    moderator = seated(site.campaign(version="latest"))
    moderator.post("fights", {**SET_UP, "zombies": [{"count": 2}]})
    moderator.post("fights/1/end", {"reason": "Dawn."})
    return moderator


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """Its one worker is started once."""
    with Site(tmp_path_factory.mktemp("costly")) as site:
        site.runtime.pool.size = 1
        yield site


@pytest.fixture
def moderator(shared, monkeypatch):
    monkeypatch.setattr(apart, "LONG", 0)
    return fought(shared)


def test_a_worker_gives_every_reader_what_the_server_itself_would(moderator, monkeypatch):
    own, other = moderator.invite("Own", "c1"), moderator.invite("Other", "c2")
    moderator.post("rulings/secret", HUSH)
    moderator.post("prepared", {"name": "Barn", "fight": SET_UP})
    bodies = {"forecast": {**SET_UP, "runs": 3}, "forecast/size": {**SET_UP, "runs": 1}, "fights/1/audit": {}}
    queries = {"prepared/p1/odds": "?runs=3", "fights/1/replay": "?lang=de", "export": "?gzip=true"}
    routes = [route for resource in resources() for route in resource.routes if route.apart]
    asked = [(route.method, filled(route.path)) for route in routes] + [
        ("POST", "forecast?runs"),
        ("GET", "fights/9/odds"),
    ]

    def replies():
        for reader in (moderator, own, other, own.with_token(None)):
            for method, path in asked:
                body = bodies.get(path, {}) if method == "POST" else None
                reply = reader.send(
                    method, path + queries.get(path, ""), body, headers={"Reckon-Language": "fr"}, buffered=True
                )
                yield path, reply.status_code, reply.content_type, reply.headers.get("Content-Disposition"), reply.data

    workers, before = moderator.site.runtime.pool, moderator.site.runtime.pool.answered
    from_workers = list(replies())
    assert workers.answered - before > 2 * len(routes)
    with monkeypatch.context() as patch:
        patch.setattr(workers, "size", 0)
        assert from_workers == list(replies())
    assert {status for _, status, *_ in from_workers[: len(routes)]} == {200}
    assert len({data for path, *_, data in from_workers if path == "export"}) == 2


def test_an_answer_is_remembered_until_the_log_or_the_drafts_change(moderator):
    workers = moderator.site.runtime.pool

    def work(reader, path):
        before = workers.answered
        reader.download(path)
        return workers.answered - before

    player = moderator.invite("Own", "c1")
    assert [work(reader, "luck") for reader in (moderator, player, player.with_token(None))] == [1, 0, 0]
    assert [work(reader, "export") for reader in (moderator, moderator, player)] == [1, 0, 1]
    moderator.post("members/m2/revoke")
    assert (work(moderator, "export"), player.send("GET", "luck").status_code) == (1, 401)
    moderator.post("prepared", {"name": "Barn", "fight": SET_UP})
    assert [work(moderator, "prepared/p1/odds?runs=2") for _ in range(2)] == [1, 0]
    moderator.post("prepared/p1", {"name": "Barn", "fight": {**SET_UP, "zombies": [{"count": 1}]}})
    assert work(moderator, "prepared/p1/odds?runs=2") == 1


def test_only_a_long_read_leaves_the_server_and_counts_as_costly(shared, monkeypatch):
    monkeypatch.setattr(apart, "LONG", 500)
    moderator, workers, charged = fought(shared), shared.runtime.pool, []
    monkeypatch.setattr(shared.runtime.rates, "charge", lambda kind, _: charged.append(kind))
    before = workers.answered
    moderator.get("story", limit=1000)
    assert (workers.answered, charged) == (before, [])
    moderator.post("rolls", {**ROLL, "dice": "600d6"})
    assert moderator.get("story", limit=1000) == moderator.get("story", limit=1000)
    assert moderator.get("fights/1/replay")["number"] == 1
    assert (workers.answered, charged) == (before + 1, ["costly"])


def test_a_worker_that_dies_is_replaced(moderator, monkeypatch):
    ask = WorkerProcess.ask
    with monkeypatch.context() as patch:
        patch.setattr(WorkerProcess, "ask", lambda worker, asked: worker.kill() or ask(worker, asked))
        refusal = moderator.send("GET", "luck")
    assert (refusal.status_code, refusal.json["error"]["code"]) == (503, "busy")
    assert moderator.get("luck")["summary"]


class Held:
    """Stands in for a worker process that answers when it is told to."""

    def __init__(self):
        self.asked, self.killed, self.go_on = [], threading.Event(), threading.Event()
        self.is_alive, self.size = True, 2

    def ask(self, asked):
        self.asked.append(asked.environ["QUERY_STRING"])
        wait_for(lambda: self.go_on.is_set() or self.killed.is_set(), "the test")
        return Begun(200, []), iter([bytes(self.size)])

    def kill(self):
        self.killed.set()

    def close(self):
        pass


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The real server with two threads, and one worker that is held."""
    held = Held()
    monkeypatch.setattr(pool, "WorkerProcess", lambda config: held)
    with Site(tmp_path) as site:
        site.runtime.pool.size, moderator = 1, site.campaign()
        server = HttpServer(site.app, "127.0.0.1", 0, threads=2, max_body=1000)

        def get(query, reader=moderator):
            connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
            headers = {"Authorization": f"Bearer {reader.token}", "Connection": "close"}
            connection.request("GET", f"{reader.base}/{query}", headers=headers)
            return connection

        with ThreadPoolExecutor(1) as thread:
            thread.submit(server.run)
            yield moderator, get, held
            held.go_on.set()
            server.stop()
        server.finish()


def status(connection):
    with closing(connection), connection.getresponse() as response:
        body = response.read()
        return response.status if response.status == 200 else (response.status, json.loads(body)["error"]["code"])


def test_those_who_wait_hold_no_thread_share_the_work_and_take_turns_within_the_bounds(served, monkeypatch):
    monkeypatch.setattr(pool, "MAX_WAITING_OF_ONE", 2)
    monkeypatch.setattr(pool, "MAX_WAITING", 4)
    moderator, get, held = served
    player, workers = moderator.invite("Own"), moderator.site.runtime.pool
    waiting = [get("luck?a") for _ in range(8)]
    wait_for(lambda: held.asked, "the worker")
    for count, (query, reader) in enumerate((("b", moderator), ("c", moderator), ("d", player)), 2):
        waiting.append(get(f"luck?{query}", reader))
        wait_for(lambda: workers.waiting == count, "the question")  # noqa: B023
    assert [status(get("luck?e", reader)) for reader in (moderator, player)] == [(429, "rate_limited"), (503, "busy")]
    assert status(get("characters")) == 200
    held.go_on.set()
    assert set(map(status, waiting)) == {200}
    assert held.asked == ["a", "b", "d", "c"]


def test_work_stops_when_nobody_waits_for_it(served, monkeypatch):
    monkeypatch.setattr(pool, "GRACE", 0)
    moderator, get, held = served
    workers, running = moderator.site.runtime.pool, get("luck?a")
    wait_for(lambda: held.asked, "the worker")
    with closing(get("luck?b")):
        wait_for(lambda: workers.waiting == 2, "the second question")
    wait_for(lambda: workers.waiting == 1, "the second to be dropped")
    assert not held.killed.is_set()
    running.close()
    assert held.killed.wait(30)
    assert held.asked == ["a"]


def test_a_request_whose_turn_does_not_come_is_told_so(served, monkeypatch):
    _, get, held = served
    first = get("luck?a")
    wait_for(lambda: held.asked, "the worker")
    monkeypatch.setattr(apart, "PATIENCE", 0.05)
    assert status(get("luck?b")) == (503, "busy")
    held.go_on.set()
    assert status(first) == 200


def test_downloads_that_nobody_reads_fill_the_disk_only_so_far(served, monkeypatch):
    monkeypatch.setattr(answers, "MAX_BYTES", 1 << 20)
    monkeypatch.setattr(answers, "MAX_REMEMBERED_BYTES", 0)
    _, get, held = served
    held.size = 30 << 20
    held.go_on.set()
    with closing(get("luck?a")) as stalled, stalled.getresponse() as response:
        assert response.status == 200
        assert status(get("luck?b")) == (503, "busy")
    wait_for(lambda: status(get("luck?b")) == 200, "the first file to go")
