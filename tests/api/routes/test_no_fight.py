import pytest

from tests.support.http import Site


@pytest.mark.parametrize("number", [0, 1])
def test_every_read_of_a_fight_that_was_never_started_is_a_404(tmp_path, number):
    with Site(tmp_path) as site:
        moderator = site.campaign()
        for part in ("", "/events", "/events.csv", "/luck", "/reach", "/replay", "/story", "/proof"):
            reply = moderator.send("GET", f"fights/{number}{part}")
            assert (reply.status_code, reply.get_json()["error"]["message"]) == (404, f"There is no fight {number}.")
