"""The manual's third game gets routes, audit and replay from one line in the registry."""

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.api.spreadsheets.files import preview
from tests.support import barricade
from tests.support.http import Site


@pytest.fixture
def site(tmp_path, monkeypatch):
    barricade.register(monkeypatch, tmp_path)
    barricade.register_siege(monkeypatch, tmp_path)
    with Site(tmp_path / "data") as site:
        yield site


def barred(site, **campaign):
    moderator = site.campaign("barricade", **campaign)
    for name in ("Ana", "Ben"):
        moderator.post("characters", {"name": name, "nerve": 4})
    moderator.post("fights", {"party": ["c1", "c2"], "nights": 3})
    return moderator


def test_it_is_played_with_real_dice_bitten_and_rewound(site):
    moderator = barred(site, dice="table")
    assert moderator.refuses("characters", {"name": "Cem", "nerve": 6}, 422)["fields"].keys() == {"nerve"}
    asked = moderator.post("fights/1/advance", {"faces": [2]})
    assert (asked["waiting"]["sides"], asked["waiting"]["who"]) == (6, ["c2"])
    moderator.post("fights/1/faces", {"faces": [5]})
    assert moderator.get("characters/c2")["nerve"] == 3
    assert [timer["minutes_left"] for timer in moderator.items("infections")] == [12 * 60]
    moderator.post("fights/1/rewind", {"to": asked["size"], "reason": "It was a 4."})
    assert moderator.items("infections") == []
    assert moderator.get("fights/1/audit")["checks"]["rules"] == "proved"


def test_its_proof_verifies_and_is_told_offline(site, tmp_path):
    moderator, proof = barred(site), tmp_path / "proof.jsonl"
    for _ in range(3):
        fight = moderator.post("fights/1/advance")
    assert fight["status"] == "won"
    proof.write_bytes(moderator.download("fights/1/proof"))
    verified = CliRunner().invoke(reckon, ["verify", str(proof), "--json", "--receipt", fight["receipt"]])
    assert (verified.exit_code, verified.output.count('"proved"')) == (0, 4)
    told = CliRunner().invoke(reckon, ["replay", str(proof)])
    assert (told.exit_code, told.output.count("B1")) == (0, 3)


def test_it_is_documented_and_forecast(site):
    paths = site.caller().get("openapi.json")["paths"]
    forms = paths["/api/v1/campaigns/{campaign}/fights"]["post"]["requestBody"]["content"]["application/json"]
    assert "barricade" in [form["title"] for form in forms["schema"]["anyOf"]]
    odds = barred(site).post("forecast", {"party": ["c1"], "nights": 30, "runs": 50})
    assert odds["won"] + odds["lost"] == 50


def test_a_game_with_no_groups_of_enemies_has_no_size_to_search_for(site):
    assert "barricade" in barred(site).refuses("forecast/size", {"party": ["c1"], "nights": 3}, 404)["message"]


@pytest.mark.parametrize("game", ["barricade", "siege"])
@pytest.mark.parametrize("path", ["characters.csv", "characters/template.csv"])
def test_its_sheets_and_its_blank_sheet_can_be_imported(site, game, path):
    moderator = site.campaign(game)
    kit = {"kit": ["rope, long", "=axe"]} if game == "siege" else {}
    moderator.post("characters", {"name": "Ana", "nerve": 5, **kit})
    (read,) = preview(moderator, moderator.download(path))["items"]
    assert (read["name"], read["nerve"]) == ("Ana", 5)
    assert "template" in path or read.get("kit") == kit.get("kit")


def test_a_list_is_read_from_a_cell_with_commas(site):
    (read,) = preview(site.campaign("siege"), b"Name;Nerve;Kit\nAna;3;rope, axe")["items"]
    assert read["kit"] == ["rope", "axe"]
