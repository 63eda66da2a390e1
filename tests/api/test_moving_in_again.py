"""A campaign that is purged and moves in again has the same id. No process may take it for the one that it knew."""

from api import hosting
from tests.api.test_moving import campaign, continued, moved
from tests.api.test_quotas import roll_until_refused
from tests.support.http import Site
from tests.support.party import PARTY


def purge(site, caller):
    hosting.set_offline(site.runtime, caller.id, True)
    hosting.purge(site.runtime, caller.id)


def test_a_server_that_did_not_hear_of_the_purge_knows_only_the_second_arrival(tmp_path, database_url):
    with (
        Site(tmp_path / "old", secret="another server's") as old,
        Site(tmp_path / "new", database_url=database_url) as site,
        Site(tmp_path / "new", database_url=database_url) as other,
    ):
        first = moved(leaving := campaign(old), site).through(other)
        first.post("characters", {**PARTY[0], "name": "First"})
        assert first.get("characters/c5")["name"] == "First"
        purge(site, first)
        second = continued(site, leaving.download("export"))
        receipt = second.post("characters", {**PARTY[0], "name": "Second"})["receipt"]

        assert first.send("POST", "rolls", {"dice": "d6"}).status_code == 401
        assert second.through(other).get()["receipt"] == receipt
        assert second.through(other).get("characters/c5")["name"] == "Second"
        assert other.service.campaigns.get(second.id) is other.service.campaigns.get(second.id)


def test_projections_that_the_purge_did_not_reach_are_made_again(tmp_path, redis_url):
    with (
        Site(tmp_path / "old", secret="another server's") as old,
        Site(tmp_path / "new", redis_url=redis_url) as site,
        Site(tmp_path / "new") as without_redis,
    ):
        first = moved(leaving := campaign(old), site)
        first.post("characters", {**PARTY[0], "name": "First"})
        assert first.items("characters")[-1]["name"] == "First"
        purge(without_redis, first)
        second = continued(without_redis, leaving.download("export")).through(site)
        second.post("characters", {**PARTY[0], "name": "Second"})
        second.post("rolls", {"dice": "d6"})
        assert second.items("characters")[-1]["name"] == "Second"


def test_what_the_first_stay_stored_does_not_count_against_the_second(tmp_path):
    with Site(tmp_path / "old", secret="another server's") as old, Site(tmp_path / "new", campaign_megabytes=1) as site:
        first = moved(leaving := campaign(old), site)
        assert roll_until_refused(first)[1]["code"] == "over_quota"
        purge(site, first)
        assert continued(site, leaving.download("export")).send("POST", "rolls", {"dice": "d6"}).status_code == 201
