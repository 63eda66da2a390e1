import json

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.rules.horde.table import ANA, BEN, CEM, DIA
from tests.support.http import Site

PARTY = {"party": ["c1", "c2", "c3", "c4"]}
FIFTEEN = {**PARTY, "zombies": [{"count": 15}]}


@pytest.fixture
def table(tmp_path):
    with Site(tmp_path) as site:
        table = site.campaign(settings={"secret_bites": True, "bite_die": 2})
        for sheet in (ANA, BEN, CEM, DIA):
            table.post("characters", {**sheet, "rescue": "never"})
        yield table


def run(*words, file):
    return CliRunner().invoke(reckon, [*words, "-"], input=file)


def test_anyone_may_ask_for_a_forecast_and_nothing_is_recorded(table):
    size = table.get()["size"]
    found = table.with_token(None).post("forecast", {**FIFTEEN, "runs": 50})
    assert (found["runs"], found["won"], table.get()["size"]) == (50, 50, size)
    assert [one["name"] for one in found["characters"]] == ["Ana", "Ben", "Cem", "Dia"]


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("forecast", {**FIFTEEN, "runs": 0}, "runs"),
        ("forecast", {**FIFTEEN, "runs": 10**9}, "runs"),
        ("forecast", {**FIFTEEN, "faces": [1]}, "faces"),
        ("forecast", PARTY, "zombies"),
        ("forecast/size", {**PARTY, "chance": 0.8}, "chance"),
        ("forecast/size", {**PARTY, "zombies": "many"}, "zombies"),
        ("forecast/size", {**PARTY, "zombies": [7]}, "zombies.0"),
        ("forecast/size", {"party": ["c9"]}, "party"),
        ("forecast/size", {"party": ["c1"], "opponents": ["c2"]}, "opponents"),
    ],
)
def test_a_bad_question_names_its_field(table, path, body, field):
    assert field in table.refuses(path, body, 422)["fields"]


def test_how_many_enemies_for_four_wins_in_five(table):
    assert table.post("forecast/size", {**PARTY, "runs": 50})["count"] == 21
    d20 = table.site.campaign("d20")
    d20.post("characters", {"name": "Mei", "max_life": 100, "max_endurance": 10, "combat": 17, "climbing": 10})
    found = d20.post("forecast/size", {"party": ["c1"], "enemies": [{"kind": "crawler"}], "runs": 50})
    assert found["count"] >= 1
    assert found["forecast"]["won"] >= 40


def test_the_proof_alone_gives_the_odds_that_the_server_shows(table):
    table.post("fights", FIFTEEN)
    size = table.post("fights/1/advance")["size"]
    for _ in range(3):
        table.post("fights/1/reinforce", {"zombies": [{"count": 1}], "reason": "The noise draws more."})
    table.post("fights/1/rewind", {"to": size, "reason": "Too many."})
    stranger = table.with_token(None)
    items = table.items("fights/1/odds")
    assert [(one["moment"], one["undone"]) for one in items] == [("set_up", False), *[("reinforce", True)] * 3]
    assert json.loads(run("odds", "--json", file=stranger.download("fights/1/proof")).stdout)["items"] == items
    told = run("odds", "--fight", "1", "--runs", "20", file=stranger.download("export"))
    assert "The party wins 100.0% (83.9 to 100.0): won 20" in told.stdout
    assert table.send("GET", "fights/2/odds").status_code == 404


def test_the_luck_report_follows_play_and_is_the_same_from_a_file(table):
    stranger = table.with_token(None)
    assert table.get("luck")["characters"] == []
    table.post("fights", {**PARTY, "zombies": [{"count": 22}]})
    table.post("fights/1/advance")
    found = table.get("luck")
    assert sum(one["rolls"]["count"] for one in found["characters"]) == (88 - 23) // 4
    assert found == stranger.get("luck") == stranger.get("fights/1/luck")
    for path in ("export", "fights/1/proof"):
        assert json.loads(run("luck", "--json", file=stranger.download(path)).stdout) == found
    assert found["summary"] in run("luck", file=table.download("export")).stdout
    assert table.send("GET", "fights/2/luck").status_code == 404


@pytest.mark.parametrize("command", ["odds", "luck"])
def test_a_file_that_cannot_be_used_gets_a_plain_message(table, command, tmp_path):
    table.post("fights", FIFTEEN)
    table.post("fights/1/advance")
    proof = table.download("fights/1/proof")
    for result, code, said in (
        (run(command, file=b"A letter."), 2, "Error"),
        (run(command, file=proof[: len(proof) // 2]), 2, "Error"),
        (run(command, "--fight", "2", file=proof), 2, "does not hold fight 2"),
        (run(command, file=proof.replace(b'"killed":7', b'"killed":1')), 1, "the rules give 7"),
        (CliRunner().invoke(reckon, [command, str(tmp_path / "missing")]), 2, "Cannot read"),
    ):
        assert (result.exit_code, said in result.stderr) == (code, True), result.output
