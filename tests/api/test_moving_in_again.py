"""A campaign that is purged and moves in again has the same id. No process may take it for the one that it knew."""

from api import hosting
from tests.api.test_moving import campaign, continued, moved
from tests.support.http import Site
from tests.support.party import PARTY


def test_a_server_that_did_not_hear_of_the_purge_knows_only_the_second_arrival(tmp_path, database_url):
    with (
        Site(tmp_path / "old", secret="another server's") as old,
        Site(tmp_path / "new", database_url=database_url) as site,
        Site(tmp_path / "new", database_url=database_url) as other,
    ):
        first = moved(leaving := campaign(old), site).through(other)
        first.post("characters", {**PARTY[0], "name": "First"})
        assert first.get("characters/c5")["name"] == "First"
        hosting.set_offline(site.runtime, first.id, True)
        hosting.purge(site.runtime, first.id)
        second = continued(site, leaving.download("export"))
        receipt = second.post("characters", {**PARTY[0], "name": "Second"})["receipt"]

        assert first.send("POST", "rolls", {"dice": "d6"}).status_code == 401
        assert second.through(other).get()["receipt"] == receipt
        assert second.through(other).get("characters/c5")["name"] == "Second"
        assert other.service.campaigns.get(second.id) is other.service.campaigns.get(second.id)
