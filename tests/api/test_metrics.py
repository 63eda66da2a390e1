import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

from api.http.server import HttpServer
from tests.support.http import HOST_TOKEN, Site
from tests.support.party import seated
from tests.support.servers import wait_for
from tracker.rules.campaign.clock import AdvanceClock


def scraped(site):
    families = text_string_to_metric_families(site.app.test_client().get("/metrics").text)
    return {" ".join((one.name, *one.labels.values())): one.value for family in families for one in family.samples}


def test_commands_and_lost_races_are_counted_and_nobody_is_named(tmp_path):
    with Site(tmp_path) as site, Site(tmp_path) as other:
        moderator = seated(site.campaign())
        stale = site.service.campaigns.get(moderator.id)
        moderator.through(other).post("clock/advance", {"hours": 1})
        size = site.service.give(stale, AdvanceClock(hours=1), "m1").campaign.size
        figures = scraped(site)
        assert (figures["reckon_commands_total add_character"], figures["reckon_conflicts_total"]) == (4, 1)
        assert figures["reckon_events_total"] + scraped(other)["reckon_events_total"] == size
        assert not any(moderator.id in name or moderator.token in name for name in figures)


def test_the_lag_is_what_has_not_been_projected_until_a_read_or_the_follower_clears_it(tmp_path, redis_url):
    with Site(tmp_path, redis_url=redis_url) as site:
        moderator = seated(site.campaign())
        assert scraped(site)["reckon_projection_lag_events"] == moderator.get()["size"]
        for read in ("characters", "characters/c1/history"):
            moderator.get(read)
            assert scraped(site)["reckon_projection_lag_events"] == 0
            moderator.post("clock/advance", {"hours": 1})
            assert scraped(site)["reckon_projection_lag_events"] == 2
        site.runtime.start()
        wait_for(lambda: scraped(site)["reckon_projection_lag_events"] == 0, "the follower")
        assert (scraped(site)["reckon_redis_up"], scraped(site)["reckon_projection_lag_seconds"]) == (1, 0)


def test_from_another_machine_only_the_host_may_read_them(tmp_path):
    with Site(tmp_path) as site:
        for token, status in (("", 401), (site.campaign().token, 401), (HOST_TOKEN, 200)):
            asked = {"headers": {"Authorization": f"Bearer {token}"}, "environ_base": {"REMOTE_ADDR": "192.0.2.1"}}
            assert site.app.test_client().get("/metrics", **asked).status_code == status


@pytest.mark.parametrize("trusted", [None, "127.0.0.1"])
def test_a_tunnels_visitor_is_not_taken_for_this_machine(tmp_path, trusted):
    def status(headers):
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
            connection.request("GET", "/metrics", headers=headers)
            with connection.getresponse() as reply:
                return reply.status

    with Site(tmp_path) as site:
        server = HttpServer(site.app, "127.0.0.1", 0, threads=2, max_body=1000, trusted_proxy=trusted)
        thread = threading.Thread(target=lambda: (server.run(), server.finish()))
        thread.start()
        try:
            visitor = {"X-Forwarded-For": "192.0.2.7"}
            host = {**visitor, "Authorization": f"Bearer {HOST_TOKEN}"}
            assert [status(headers) for headers in ({}, visitor, host)] == [200, 401, 200]
        finally:
            server.stop()
            thread.join()
