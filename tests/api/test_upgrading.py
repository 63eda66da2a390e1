"""Creating a campaign under a version of the rules, and moving it to the latest."""

import json

import pytest

from tests.support.http import HOST_TOKEN
from tests.support.skirmish import GAMES, SET_UPS, SeededSite, audited, logged, push_on, skirmish
from tracker.rules.registry import versions

LATEST = versions("horde")[-1]
WHY = {"reason": "As agreed."}


@pytest.fixture
def site(tmp_path):
    with SeededSite(tmp_path) as site:
        yield site


def upgraded(site, rules="horde", **campaign):
    """The moderator and Ana's player, after a fight under version 1."""
    moderator, player = skirmish(site, rules, version=1, **campaign)
    push_on(moderator)
    moderator.post("fights/1/end", WHY)
    moderator.post("upgrade")
    return moderator, player


def format_of(caller, path, **query):
    return json.loads(caller.download(path, **query).splitlines()[0])["format"]


@pytest.mark.parametrize(("asked", "version"), [({}, 1), ({"version": 2}, 2), ({"version": "latest"}, LATEST)])
def test_a_campaign_gets_the_version_that_is_asked_for(site, asked, version):
    made = site.caller(HOST_TOKEN).post("campaigns", {"name": "Test", "rules": "d20", **asked})
    assert (made["version"], made["latest_version"]) == (version, LATEST)


@pytest.mark.parametrize("version", [0, -1, 99, 10**30, True, 2.0, "2", "Latest", None, [2], {}])
def test_any_other_version_is_refused(site, version):
    response = site.caller(HOST_TOKEN).send("POST", "campaigns", {"name": "Test", "rules": "d20", "version": version})
    assert (response.status_code, list(response.get_json()["error"]["fields"])) == (422, ["version"])


@pytest.mark.parametrize("version", [1, "latest"])
def test_an_open_fight_stands_in_the_way(site, version):
    moderator, _ = skirmish(site, version=version)
    assert "Fight 1 is still open" in moderator.refuses("upgrade", status=409)["message"]


def test_an_upgrade_is_recorded_once(site):
    moderator, key = site.campaign(version=1), {"headers": {"Idempotency-Key": "up"}}
    moderator.refuses("upgrade", {"version": 2}, status=422)
    foreseen = moderator.post("dry-run", {"path": "upgrade"})
    assert [one["kind"] for one in foreseen["events"]] == ["command_given", "campaign_upgraded"]
    first = moderator.post("upgrade", **key)
    assert (first["version"], first["logged"]["data"]["command"]) == (LATEST, "upgrade")
    assert moderator.post("upgrade", **key) == first
    assert moderator.post("upgrade") == moderator.get() == {name: first[name] for name in first.keys() - {"logged"}}
    assert logged(moderator, "campaign_upgraded") == [{"version": LATEST}]
    assert f"Version {LATEST} der Regeln" in str(moderator.get("story", lang="de"))


@pytest.mark.parametrize("rules", GAMES)
def test_each_fight_keeps_its_version_and_all_of_it_verifies(site, rules):
    moderator, _ = upgraded(site, rules)
    start = moderator.post("fights", SET_UPS[rules])["size"]
    push_on(moderator, 2)
    moderator.post("fights/2/rewind", {"to": start, **WHY})
    site.restart()
    assert [moderator.get(f"fights/{number}")["version"] for number in (1, 2)] == [1, LATEST]
    files = ("fights/1/proof", "fights/2/proof", "export")
    assert [format_of(moderator, path) for path in files] == ["reckon-log/1", "reckon-log/2", "reckon-log/2"]
    assert [audited(moderator, path).checks["rules"] for path in files] == ["proved"] * 3


def test_an_upgrade_closes_rewinds(site):
    moderator, _ = skirmish(site, version=1)
    start = moderator.get("fights/1")["size"]
    moderator.post("fights/1/end", WHY)
    before = moderator.get("fights/1/reach")
    moderator.post("upgrade")
    assert "upgraded" in moderator.refuses("fights/1/rewind", {"to": start, **WHY}, status=409)["message"]
    assert "upgraded" not in str(before) and "upgraded" in str(moderator.get("fights/1/reach"))


def test_an_earlier_fight_can_still_be_narrated_and_disputed(site):
    moderator, player = upgraded(site)
    moderator.post("fights", SET_UPS["horde"])
    told = player.post("fights/1/narrate", {"who": "c1", "text": "So it went."})
    player.post("disputes", {"fight": 1, "text": "Why?"})
    push_on(moderator, 2)
    late = f"fights/1/proof?through={moderator.get()['size']}"
    assert told["version"] == 1 and b"So it went." in moderator.download(late)
    assert format_of(moderator, late) == "reckon-log/2"
    for path in (late, "fights/2/proof", "export"):
        assert audited(moderator, path).checks["rules"] == "proved"
    assert "So it went." in str(moderator.get("fights/1/story"))


def test_flags_outlast_an_upgrade_which_is_a_flag_for_everyone(site):
    moderator, _ = upgraded(site)
    moderator.post("fights", SET_UPS["horde"])
    expected = {(kind, who) for kind in ("abandoned", "steered") for who in SET_UPS["horde"]["party"]}
    assert {(one["kind"], one["character"]) for one in moderator.get("fights/2/audit")["flags"]} == expected
    verdict = audited(moderator)
    assert {(one.kind, one.character) for one in verdict.fights[1].flags} == expected
    assert "upgrade" in [one.kind for one in verdict.discretion]
