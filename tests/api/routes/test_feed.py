import json
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest

from api.http import streams
from api.http.waiting import WAITER, ThreadWaiter
from api.routes import feed
from tests.support.http import HOST_TOKEN, SECRET, Site
from tests.support.party import seated
from tests.support.servers import Reckon, wait_for
from tracker.store import Unavailable

ROLL = {"dice": "1d6", "reason": "Luck."}


@pytest.fixture
def moderator(tmp_path):
    with Site(tmp_path, threads=4) as site:
        yield seated(site.campaign())


class Stream:
    def __init__(self, reader, query="", **headers):
        self.response = reader.send("GET", f"feed{query}", headers=headers)
        assert (self.response.status_code, self.response.mimetype) == (200, "text/event-stream")
        self.blocks = (block for chunk in self.response.response for block in chunk.decode().split("\n\n") if block)

    def through(self, size):
        events = []
        for block in self.blocks:
            if not block.startswith(":"):
                name, data = block.split("\n")
                events.append(json.loads(data.removeprefix("data: ")))
                assert name == f"id: {events[-1]['n']}"
                if events[-1]["n"] == size:
                    return events
        pytest.fail("The stream ended.")

    def rest(self):
        return [block for block in self.blocks if not block.startswith(":")]


def test_the_feed_starts_now_or_where_its_reader_left_off(moderator, monkeypatch):
    monkeypatch.setattr(feed, "BURST", 3)
    before = moderator.get()["size"]
    for query, headers, after in (("", {}, before), ("?after=0", {}, 0), ("?after=0", {"Last-Event-ID": "5"}, 5)):
        stream = Stream(moderator, query, **headers)
        size = moderator.post("rolls", {**ROLL, "reason": "One\nmore\u2028line."})["n"]
        assert stream.through(size) == moderator.items("events", after=after)
        stream.response.close()


@pytest.mark.parametrize(("query", "last"), [("?after=999", ""), ("?after=-1", ""), ("", "999"), ("", "²"), ("", "x")])
def test_a_cursor_that_is_no_event_is_refused_and_takes_no_place(moderator, query, last):
    refusal = moderator.send("GET", f"feed{query}", headers={"Last-Event-ID": last})
    assert (refusal.status_code, *refusal.json["error"]["fields"]) == (422, "Last-Event-ID" if last else "after")
    assert moderator.site.runtime.streams.listening == 0


def test_a_secret_is_withheld_from_whoever_does_not_play_the_character_at_that_moment(moderator):
    player = moderator.invite("Own", "c1")
    own, public = Stream(player), Stream(player.with_token(None))
    for known in (True, False):
        moderator.post("rulings/secret", {"character": "c1", "infection_hours": 3, "reason": "Hush."})
        size = moderator.get()["size"]
        assert ("data" in own.through(size)[-1], "data" in public.through(size)[-1]) == (known, False)
        moderator.post("members/m2", {"characters": ["c2"]})


@pytest.mark.parametrize("how", ["revoked", "members only", "offline"])
def test_a_stream_is_closed_as_its_reader_loses_access(moderator, how):
    player = moderator.invite("Own", "c1")
    stream = Stream(player.with_token(None) if how == "members only" else player)
    if how == "offline":
        moderator.site.service.store.set_offline(moderator.id, True)
    else:
        moderator.post(*(("members/m2/revoke",) if how == "revoked" else ("settings", {"members_only": True})))
    (last,) = stream.rest()
    name, data = last.split("\n")
    assert name == "event: closed"
    assert json.loads(data.removeprefix("data: "))["error"]["code"] == ("offline" if how == "offline" else "no_token")


def test_under_another_server_streams_take_half_of_the_threads_at_most(moderator):
    moderator.send("HEAD", "feed").close()
    first, _ = Stream(moderator), Stream(moderator)
    refusal = moderator.send("GET", "feed")
    assert (refusal.status_code, refusal.json["error"]["code"]) == (503, "too_many_streams")
    assert int(refusal.headers["Retry-After"]) > 0
    first.response.close()
    Stream(moderator)


def test_a_quiet_stream_beats_and_at_its_end_says_where_to_resume(moderator, monkeypatch):
    monkeypatch.setattr(feed, "BEAT", 0.01)
    stream = Stream(moderator)
    assert [next(stream.blocks) for _ in range(2)] == [": open", ": beat"]
    monkeypatch.setattr(feed, "LIFETIME", 0.1)
    assert Stream(moderator).rest() == [f"id: {moderator.get()['size']}"]


def test_only_a_reader_who_asks_gets_a_beat_soon_after_an_event(moderator):
    class Noting:
        def __init__(self):
            self.waits = []

        def wait(self, seconds, sending=b""):
            self.waits.append(seconds)
            yield sending

        def wake(self):
            pass

    for query, seconds in (("", feed.QUIET_BEAT), ("&beat=true", feed.BEAT)):
        waiter, path = Noting(), f"/api/v1/campaigns/{moderator.id}/feed?after=0{query}"
        with moderator.site.app.test_client().get(path, environ_overrides={WAITER: waiter}) as stream:
            while not waiter.waits:
                next(stream.response)
        assert waiter.waits == [pytest.approx(seconds)]


def test_without_redis_a_stream_finds_another_servers_events_by_itself(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as one, Site(tmp_path, database_url=database_url) as other:
        moderator = one.campaign()
        stream = Stream(moderator.through(other))
        assert stream.through(moderator.post("rolls", ROLL)["n"])[-1]["kind"] == "roll_made"


def test_redis_carries_news_between_servers_and_again_after_it_was_killed(tmp_path, redis_server, monkeypatch):
    def unavailable(*_):
        raise Unavailable("Away.")

    heads = streams.heads_of
    monkeypatch.setattr(streams, "heads_of", unavailable)  # So that only Redis can bring the news.
    url = redis_server.patient_url
    with Site(tmp_path, redis_url=url) as one, Site(tmp_path, redis_url=url) as other:
        one.runtime.start(), other.runtime.start()
        moderator = one.campaign()
        stream, listener, woken = Stream(moderator.through(other)), ThreadWaiter(), threading.Event()
        listener.wake = woken.set
        other.runtime.streams.join(moderator.id, listener)
        for _ in range(2):
            wait_for(lambda: one.runtime.streams.relayed and other.runtime.streams.relayed, "the subscriptions")
            woken.clear()
            moderator.post("rolls", ROLL)
            assert woken.wait(30)
            redis_server.kill()
            wait_for(
                lambda: not (one.runtime.streams.relayed or other.runtime.streams.relayed), "the loss to be noticed"
            )
            with monkeypatch.context() as polling:
                polling.setattr(streams, "heads_of", heads)
                assert stream.through(moderator.post("rolls", ROLL)["n"])
            redis_server.start()


def test_a_real_server_has_more_streams_than_threads_frees_their_places_and_ends_them_as_it_stops(moderator, tmp_path):
    def get(path):
        connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
        connection.request("GET", path, headers={"Connection": "close"})
        return connection.getresponse()

    with Reckon(tmp_path, secret=SECRET, host_token=HOST_TOKEN, threads="2") as server:
        last, *others = (get(f"{moderator.base}/feed") for _ in range(50))
        size = moderator.post("rolls", ROLL)["n"]
        for stream in others:
            with closing(stream):
                assert b"id: %d\n" % size in iter(stream.readline, b"")
        wait_for(lambda: b"reckon_feed_streams 1.0" in get("/metrics").read(), "the places to be free")
        late = get(f"{moderator.base}/feed")
        server.stop()
        assert b"id: %d\n" % size in last.read()
        assert late.read().endswith(b"id: %d\n\n" % size)
