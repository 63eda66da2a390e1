import re

from click.testing import CliRunner

from api.cli import reckon
from tests.support.http import SECRET, Site


def restore(site, *args):
    command = ["restore-access", *args, "--data", str(site.config.data)]
    return CliRunner().invoke(reckon, command, env={"RECKON_SECRET": SECRET})


def test_the_owner_restores_a_moderators_access_and_the_log_shows_it(tmp_path):
    with Site(tmp_path) as site:
        lost = site.campaign()
        found = lost.with_token(re.search(r"rk_\S+", restore(site, lost.id, "--reason", "A lost laptop.").output)[0])
        assert found.get()["you"]["id"] == "m1"
        lost.refuses("rolls", {"dice": "d6"}, 401)
        given = found.items("events")[-2]["data"]
        assert (given["by"], given["discretion"], given["args"]["reason"]) == (
            "host",
            "access_restored",
            "A lost laptop.",
        )


def test_an_unknown_campaign_is_a_plain_error(tmp_path):
    with Site(tmp_path) as site:
        result = restore(site, "0" * 32, "--reason", "Lost.")
    assert (result.exit_code, result.output) == (1, "Error: There is no such campaign.\n")
