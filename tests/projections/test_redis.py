"""Whatever happens to Redis, commands go on, reads stay right, and it is filled again with nobody's help."""

from contextlib import contextmanager

import pytest

from projections.engine import background, redis_link
from tests.projections.documents import reached, shelves_of
from tests.projections.stored import Stored
from tests.projections.test_catch_up import purge
from tests.support.http import Site
from tests.support.party import seated
from tests.support.servers import Redis, wait_for
from tracker.config import ConfigError
from tracker.store import Unavailable


@pytest.fixture(autouse=True)
def _short_rests(monkeypatch):
    monkeypatch.setattr(redis_link, "REST", 0.5)
    monkeypatch.setattr(background, "RETRY", 0.1)


@pytest.fixture
def site(tmp_path, redis_url):
    with Site(tmp_path, redis_url=redis_url) as site:
        yield site


@contextmanager
def killed(server):
    server.kill()
    yield
    server.start()


@contextmanager
def flushed(server):
    server.flush()
    server.client().script_flush()
    yield


@contextmanager
def back_at_an_old_dump(server):
    server.restart()
    yield


@contextmanager
def full(server):
    server.client().config_set("maxmemory", 1)
    yield
    server.client().config_set("maxmemory", 0)


@contextmanager
def frozen(server):
    with server.frozen():
        yield


@pytest.mark.parametrize("fault", [killed, flushed, back_at_an_old_dump, full, frozen])
def test_reads_stay_right_and_redis_heals(redis_server, tmp_path, fault):
    with Site(tmp_path / "with", redis_url=redis_server.url) as site, Site(tmp_path / "without") as without:
        stored, twin = Stored(site), Stored(without)
        stored.play(40).insist_on_right_reads()
        redis_server.save()
        stored.play(40).insist_on_right_reads()
        with fault(redis_server):
            stored.play(40).insist_on_right_reads()
            assert stored.histories("m2") == twin.play(120).histories("m2")
        site.runtime.projections.background.start()
        wait_for(lambda: site.runtime.projections.redis.up, "Redis to be tried again")
        wait_for(lambda: reached(site, stored.id) == stored.game.state.size, "Redis to be filled again")
        assert shelves_of(stored) == shelves_of(twin)


def test_no_command_calls_redis(site, redis_server):
    client = redis_server.client()
    before = client.info("stats")["total_connections_received"]
    seated(site.campaign())
    assert client.info("stats")["total_connections_received"] == before


def test_after_a_failure_redis_is_left_alone_for_a_while(redis_server, monkeypatch):
    monkeypatch.setattr(redis_link, "REST", 3600)
    link = redis_link.RedisLink(redis_server.url, "one")
    with redis_server.frozen(), pytest.raises(Unavailable, match="Timeout"), link.calling() as client:
        client.ping()
    with pytest.raises(Unavailable, match="a moment ago"), link.calling():
        pytest.fail("It was called.")


def test_two_installations_share_a_redis_even_with_the_same_campaign(site, tmp_path, redis_server):
    with Site(tmp_path / "other", redis_url=redis_server.patient_url) as other:
        ours, theirs = Stored(site).play(30), Stored(other)
        theirs.give("ruling", character="c1", name="Elsewhere", reason="Another history.")
        ours.insist_on_right_reads(), theirs.insist_on_right_reads()
        assert ours.id == theirs.id
        assert [reached(one.site, one.id) for one in (ours, theirs)] == [one.game.state.size for one in (ours, theirs)]
    client = redis_server.client()
    assert [client.ttl(key) > 0 for key in client.scan_iter()] == [True, True]


def test_a_purge_reaches_redis_once_it_is_back(site, redis_server):
    stored = Stored(site)
    stored.histories()
    redis_server.save()
    with killed(redis_server):
        purge(site, stored.id)
    assert redis_server.client().keys()
    site.runtime.projections.background.start()
    wait_for(lambda: not redis_server.client().keys(), "the purge")


@pytest.mark.parametrize("url", ["redis://:hunter2@127.0.0.1:port/0", "redis://:hunter2@127.0.0.1/0?colour=red"])
def test_a_malformed_url_is_named_without_its_password(url):
    with pytest.raises(ConfigError, match="RECKON_REDIS_URL") as refusal:
        redis_link.RedisLink(url, "one")
    assert "hunter2" not in str(refusal.value)


class RedisOnASocket(Redis):
    def command(self):
        return [*super().command(), "--unixsocket", "redis.sock"]


def test_a_unix_socket_and_a_url_that_asks_for_text_serve_like_any_other(tmp_path):
    with RedisOnASocket() as server:
        for url in (
            f"unix://{server.directory / 'redis.sock'}?socket_timeout=60",
            f"{server.patient_url}&decode_responses=true",
        ):
            with Site(tmp_path, redis_url=url) as site:
                moderator = seated(site.campaign())
                assert len(moderator.items("characters")) == 4
                assert reached(site, moderator.id) == moderator.get()["size"]
