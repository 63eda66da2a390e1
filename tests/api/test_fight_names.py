"""Fights' names, and the memorial that cites them."""

import json

import pytest

from tests.support.http import Site

SHEET = {"speed": 1, "attack": 1, "defence": 1, "max_stamina": 1}
SET_UP = {"party": ["c1"], "zombies": [{"count": 40}]}


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        yield site


def table(site, version):
    moderator = site.campaign(version=version)
    for name in ("Ana", "Ben", "Cem"):
        moderator.post("characters", {"name": name, **SHEET})
    return moderator


def test_a_name_is_given_at_the_start_or_later_and_outlives_a_rewind(site):
    moderator = table(site, "latest")
    start = moderator.post("fights", {**SET_UP, "name": "Die Brücke"})
    assert start["name"] == "Die Brücke"
    moderator.post("fights/1/end", {"reason": "Dawn."})
    assert moderator.post("fights/1/name_fight", {"name": "The mill"})["name"] == "The mill"
    assert moderator.post("fights/1/rewind", {"to": start["size"], "reason": "Again."})["name"] == "The mill"
    assert "Fight 1: The mill" in json.dumps(moderator.get("fights/1/post"))
    assert [(one["fight"], one["undone"]) for one in moderator.items("story", q="mill")] == [(1, False)]
    assert len(moderator.items("story", q="brucke")) == 1
    assert "name" not in moderator.post("fights/1/name_fight")
    assert moderator.get("fights/1/audit")["checks"]["rules"] == "proved"


def test_version_1_has_no_names(site):
    moderator = table(site, 1)
    assert moderator.refuses("fights", {**SET_UP, "name": "The mill"})["code"] == "needs_upgrade"
    moderator.post("fights", SET_UP)
    moderator.post("fights/1/end", {"reason": "Dawn."})
    assert moderator.refuses("fights/1/name_fight", {"name": "The mill"})["code"] == "needs_upgrade"
    moderator.post("upgrade")
    moderator.refuses("fights/1/name_fight", {"name": "The mill"}, status=409)


def test_the_memorial_says_how_each_died_the_latest_first(site):
    moderator = table(site, "latest")
    assert moderator.items("memorial") == []
    fight = moderator.post("fights", {**SET_UP, "name": "The mill"})
    while fight["status"] == "open":
        fight = moderator.post("fights/1/advance")
    moderator.post("clock/advance", {"hours": 1_000})
    moderator.post("rulings", {"character": "c2", "fate": "dead", "reason": "The roof fell."})
    ben, ana = moderator.with_token(None).items("memorial", limit=1)
    assert (ben["name"], ben["summary"]) == ("Ben", "Ben died by the moderator's ruling, not by the dice.")
    assert ana["name"] == "Ana" and "of fight 1, “The mill”" in ana["summary"]
    assert [one["n"] for one in moderator.get("story", kind="character_died")["items"]] == [ben["n"], ana["n"]]
