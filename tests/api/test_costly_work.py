import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO

import pytest

from api.app import resources
from api.http import apart
from api.http.server import HttpServer
from api.http.workers import answers, pool
from api.http.workers.process import WorkerProcess
from api.http.workers.wire import Begun
from tests.support.http import HOST_TOKEN, Site, filled
from tests.support.party import SET_UP, seated
from tests.support.servers import wait_for
from tracker.application.visibility import Viewer
from tracker.store.allowance import allowance

HUSH = {"character": "c1", "infection_hours": 3, "reason": "Hush."}
ROLL = {"dice": "1d6", "reason": "Luck."}
SHEET = b"Name,Speed,Attack,Defence,Stamina,Notes\nEva,5,5,5,20,A spy\n"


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
    monkeypatch.setattr(apart, "FEW_CHARACTERS", 0)
    return fought(shared)


def test_a_worker_gives_every_reader_what_the_server_itself_would(moderator, monkeypatch):
    own, other = moderator.invite("Own", "c1"), moderator.invite("Other", "c2")
    moderator.post("rulings/secret", HUSH)
    moderator.post("prepared", {"name": "Barn", "fight": SET_UP})
    bodies = {"forecast": {**SET_UP, "runs": 3}, "forecast/size": {**SET_UP, "runs": 1}, "fights/1/audit": {}}
    bodies["dry-run"] = {"path": "disputes", "body": {"fight": 1, "text": "Why?"}}
    queries = {"prepared/p1/odds": "?runs=3", "fights/1/replay": "?lang=de", "export": "?gzip=true"}
    routes = [route for resource in resources() for route in resource.routes if route.apart]
    routes = [route for route in routes if not route.apart.writes]
    asked = [(route.method, filled(route.path)) for route in routes] + [
        ("POST", "forecast?runs"),
        ("GET", "fights/9/odds"),
    ]

    def timeless(data):
        return re.sub(rb'"at":[0-9]+', b"", data) if data.startswith(b'{"size"') else data

    def replies():
        for reader in (moderator, own, other, own.with_token(None)):
            for method, path in asked:
                body = bodies.get(path, {}) if method == "POST" else None
                reply = reader.send(
                    method, path + queries.get(path, ""), body, headers={"Reckon-Language": "fr"}, buffered=True
                )
                yield (
                    path,
                    reply.status_code,
                    reply.content_type,
                    reply.headers.get("Content-Disposition"),
                    timeless(reply.data),
                )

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


def answered_by_workers(site, ask):
    before = site.runtime.pool.answered
    return ask(), site.runtime.pool.answered - before


def imported(caller, sheet=SHEET, query="", **headers):
    form = {"file": (BytesIO(sheet), "party.csv")}
    return caller.send("POST", f"characters/import{query}", data=form, headers=headers)


def test_a_worker_imports_a_sheet_once_and_the_server_hears_of_it(moderator, monkeypatch):
    site, told, once = moderator.site, [], {"Idempotency-Key": "sheet"}
    monkeypatch.setattr(site.runtime.streams, "tell", told.append)
    with monkeypatch.context() as patch:
        patch.setattr(site.runtime.pool, "size", 0)
        expected = [imported(moderator, SHEET, "?dry_run=true").json, imported(moderator, b"Name\n?,,\0").json]
    assert [imported(moderator, SHEET, "?dry_run=true").json, imported(moderator, b"Name\n?,,\0").json] == expected
    assert told == []

    first, answers = answered_by_workers(site, lambda: imported(moderator, **once))
    assert (first.status_code, first.json["added"], answers) == (201, ["c5"], 1)
    assert imported(moderator, **once).json == first.json
    assert imported(moderator, SHEET + b"\n", **once).json["error"]["code"] == "key_reused"
    assert moderator.get("")["receipt"] == first.json["receipt"]
    assert "A spy" in moderator.get("characters/c5/notes")["moderator"]["text"]
    assert told == [moderator.id]
    assert (
        site.runtime.metrics.registry.get_sample_value("reckon_commands_total", {"command": "import_characters"}) == 1
    )


def test_equal_writes_with_no_key_are_each_done(shared):
    moderator = shared.campaign()
    assert [imported(moderator).json["added"] for _ in range(2)] == [["c1"], ["c2"]]


def test_a_worker_moves_a_campaign_in_whole_or_not_at_all(shared, tmp_path):
    with Site(tmp_path, secret="another server's") as old:
        export = fought(old).download("export")
    host, once = shared.caller(HOST_TOKEN), {"Idempotency-Key": "move"}
    campaigns = len(host.items("host/campaigns"))
    assert host.send("POST", "host/continuations", export.replace(b"Dawn", b"Dusk")).status_code == 422
    first, answers = answered_by_workers(shared, lambda: host.post("host/continuations", export, headers=once))
    assert (host.post("host/continuations", export, headers=once), answers) == (first, 1)
    assert len(host.items("host/campaigns")) == campaigns + 1
    with allowance(100):
        campaign = shared.service.campaigns.get(first["id"])
    with allowance(0):  # Its projections have come with it.
        assert shared.runtime.projections.history(campaign, Viewer(campaign.state), "c1", limit=1)


def test_only_a_dispute_with_a_long_audit_goes_to_a_worker_and_gets_the_same_verdict(shared, monkeypatch):
    moderator, body, once = fought(shared), {"fight": 1, "text": "Why?"}, {"Idempotency-Key": "why"}
    assert answered_by_workers(shared, lambda: moderator.post("disputes", body))[1] == 0
    monkeypatch.setattr(apart, "LONG", 0)
    opened, by_workers = answered_by_workers(shared, lambda: moderator.post("disputes", body, headers=once))
    assert (opened["number"], by_workers) == (2, 1)
    assert moderator.post("disputes", body, headers=once) == opened
    here, there = moderator.items("disputes")
    assert here["verdict"] == there["verdict"]
    assert there["verdict"]["rules"] == "proved"
    for field, value in (("fight", 2), ("fight", True), ("fight", [1]), ("event", 1), ("text", None)):
        assert list(moderator.refuses("disputes", {**body, field: value}, 422)["fields"]) == [field]


def test_a_worker_makes_the_search_index_and_the_server_then_uses_it(shared, monkeypatch):
    monkeypatch.setattr(apart, "LONG", 500)
    moderator = fought(shared)
    moderator.post("rolls", {"dice": "600d6"})
    moderator.post("rolls", {"dice": "d6", "reason": "Needle"})
    for word, expected in (("dawn", 1), ("needle", 0)):
        found, by_workers = answered_by_workers(shared, lambda: moderator.items("story", q=word))  # noqa: B023
        assert (found[-1]["quote"].strip(".").lower(), by_workers) == (word, expected)


def test_a_write_whose_worker_dies_is_to_be_repeated_with_its_key(moderator, monkeypatch):
    ask, once = WorkerProcess.ask, {"Idempotency-Key": "lost"}

    def lose_the_reply(worker, asked):
        ask(worker, asked)
        raise EOFError

    with monkeypatch.context() as patch:
        patch.setattr(WorkerProcess, "ask", lose_the_reply)
        assert imported(moderator, **once).json["error"]["code"] == "unavailable"
    assert imported(moderator, **once).json["added"] == ["c5"]
    assert len(moderator.items("characters")) == 5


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

        def get(query, reader=moderator, method="GET"):
            connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
            headers = {"Authorization": f"Bearer {reader.token}", "Connection": "close"}
            connection.request(method, f"{reader.base}/{query}", headers=headers)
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


def test_a_write_that_nobody_waits_for_is_dropped_only_before_it_begins(served, monkeypatch):
    monkeypatch.setattr(pool, "GRACE", 0)
    moderator, get, held = served
    workers = moderator.site.runtime.pool
    with closing(get("characters/import?a", method="POST")):
        wait_for(lambda: held.asked, "the worker")
    [begun] = workers._open.values()
    wait_for(lambda: not begun.waiters, "its caller to leave")
    with closing(get("characters/import?b", method="POST")):
        wait_for(lambda: workers.waiting == 2, "the second write")
    wait_for(lambda: workers.waiting == 1, "the second to be dropped")
    held.go_on.set()
    wait_for(lambda: not workers.waiting, "the first to end")
    assert (held.asked, held.killed.is_set(), workers.answered) == (["a"], False, 1)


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
