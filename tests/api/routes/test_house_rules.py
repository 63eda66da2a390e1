"""House rules in words, and in a file that another campaign loads."""

import json

import pytest

from tests.support.http import Site
from tests.support.skirmish import audited

OWN = {
    "horde": {
        "settings": {"settings": {"bite_die": 10, "stamina_counts": True, "wait_seconds": 86_400}},
        "library/items": {"name": "Kettensäge <b>", "attack": 30, "ammunition": "Öl"},
    },
    "d20": {
        "settings": {"settings": {"bite_below": 100, "wait_seconds": 86_400}},
        "library/weapons": {"name": "rake", "label": "Râteau", "damage": "1d6+90"},
        "library/items": {"name": "bandage", "life": 77},
        "library/enemies": {"name": "farmer", "max_life": 30, "weapons": [{"name": "rake"}]},
    },
}
SHEETS = {
    "horde": {"speed": 5, "attack": 1, "defence": 2, "max_stamina": 20, "items": {"Kettensäge <b>": 1, "Öl": 3}},
    "d20": {"weapons": [{"name": "rake"}]},
}
FOES = {"horde": {"zombies": [{"count": 6}]}, "d20": {"enemies": [{"kind": "farmer"}]}}


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as site:
        site.usual = {"version": "latest"}
        yield site


def with_house_rules(site, rules):
    moderator = site.campaign(rules)
    for path, body in OWN[rules].items():
        moderator.post(path, body)
    return moderator


@pytest.mark.parametrize("rules", OWN)
def test_a_loaded_file_gives_the_same_rules_to_the_forecast_and_the_audit(site, rules):
    first, second = with_house_rules(site, rules), site.campaign(rules, settings={"infection_base_hours": 99})
    file = first.with_token(None).download("house-rules.json")
    second.post("house-rules", file)

    assert second.download("house-rules.json") == file
    assert (second.get()["settings"], second.get("library")) == (first.get()["settings"], first.get("library"))
    set_up, forecasts = {"party": ["c1"], **FOES[rules]}, []
    for moderator in (first, second):
        moderator.post("characters", {"name": "Ana", **SHEETS[rules]})
        forecasts.append(moderator.post("forecast", {**set_up, "runs": 20})["win"])
    assert forecasts[0] == forecasts[1]
    second.post("fights", set_up)
    second.post("fights/1/end", {"reason": "Enough."})
    assert audited(second).checks["rules"] == "proved"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_as_an_editor_saves_it_loads_the_same(site, encoding):
    file = with_house_rules(site, "horde").download("house-rules.json")
    moderator = site.campaign()
    moderator.post("house-rules", file.decode().replace("\n", "\r\n").encode(encoding))
    assert moderator.download("house-rules.json") == file


def test_a_file_with_one_fault_changes_nothing_and_names_it(site):
    file = json.loads(with_house_rules(site, "d20").download("house-rules.json"))
    moderator = site.campaign("d20")
    assert "enemies.0.weapons.0.name" in moderator.refuses("house-rules", {**file, "weapons": []})["fields"]
    other_game = site.campaign().refuses("house-rules", {"format": file["format"], "rules": "d20"})
    assert "for d20, and this campaign plays horde" in other_game["message"]
    assert "format" in moderator.refuses("house-rules", {**file, "format": "reckon-house-rules/2"})["fields"]


def test_a_version_1_campaign_can_save_its_rules_and_is_told_to_upgrade_to_load_any(site):
    old = site.campaign("d20", version=1, settings={"reach": 3})
    old.post("library/weapons", OWN["d20"]["library/weapons"])
    file, new = old.download("house-rules.json"), site.campaign("d20")
    assert old.refuses("house-rules", file, 409)["code"] == "needs_upgrade"
    new.post("house-rules", file)
    assert new.get("house-rules")["library"][0]["entries"][0]["name"] == "Râteau"
    assert new.get()["settings"]["reach"] == 3


def test_the_words_give_what_differs_from_the_game(site):
    told = with_house_rules(site, "d20").with_token(None).get("house-rules")
    changed = {one["name"]: (one["value"], one["usual"]) for one in told["settings"] if one["usual"]}
    assert changed == {"bite_below": ("100", "50"), "wait_seconds": ("24 hours", "no limit")}
    entries = {one["name"]: one["text"] for shelf in told["library"] for one in shelf["entries"]}
    assert list(entries) == ["Râteau", "bandage", "farmer"]
    assert entries["bandage"].startswith("life: 77, in place of ")
    assert "Râteau" in entries["farmer"]


@pytest.mark.parametrize("rules", OWN)
def test_every_setting_has_a_word_in_each_language(site, rules):
    moderator = with_house_rules(site, rules)
    english, german = (moderator.get("house-rules", lang=lang) for lang in ("en", "de"))
    for part in ("settings", "library"):
        pairs = zip(english[part], german[part], strict=True)
        assert [one["label"] for one, other in pairs if one["label"] == other["label"]] == []


def test_loading_is_flagged_like_a_change_of_the_library(site):
    file, moderator = with_house_rules(site, "horde").download("house-rules.json"), site.campaign()
    moderator.post("characters", {"name": "Ana", **SHEETS["horde"]})
    moderator.post("house-rules", file)
    moderator.post("fights", {"party": ["c1"], **FOES["horde"]})
    assert "steered" in {flag["kind"] for flag in moderator.get("fights/1/audit")["flags"]}
