import csv
import io
import json

import pytest

from api.spreadsheets.cells import plain
from tests.api.spreadsheets.files import preview, upload
from tests.support.d20_player import D20Player
from tests.support.horde_player import HordePlayer

NAMES = [
    "=1+1",
    "+49",
    "-Ana-",
    "@everyone",
    "'=1+1",
    "'t Hooft",
    '="007"',
    'Ana "Doc", Jr; Köln',
    "Total",
    "Name",
    "🧟",
]


def rows(caller, path, separator="comma"):
    text = caller.download(path, separator=separator).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=",;"[separator == "semicolon"]))


@pytest.mark.parametrize("separator", ["comma", "semicolon"])
@pytest.mark.parametrize(("rules", "player"), [("horde", HordePlayer), ("d20", D20Player)])
def test_exported_sheets_import_again_as_they_were(site, rules, player, separator):
    old, new, chance = site.campaign(rules), site.campaign(rules), player(1)
    for name in NAMES:
        old.post("characters", {**chance.sheet(), "name": name})
    wound = {"stamina": -1, "max_defence": 9, "defence": 2} if rules == "horde" else {"life": 0, "items": {"food": 0}}
    old.post("rulings", {"character": "c1", "set": wound, "infection_hours": 30, "reason": "The first night."})
    shown = preview(new, old.download("characters.csv", separator=separator))
    assert (shown["items"], shown["ignored"]) == (old.items("characters"), ["id"])


def test_the_dead_are_listed_but_not_imported_again(d20):
    d20.post("characters", {"name": "Ana", "infection_hours": 1})
    d20.post("characters", {"name": "Ben", "infection_hours": 3})
    d20.post("clock/advance", {"minutes": 90})
    assert [(row["status"], row["infection_hours"]) for row in rows(d20, "characters.csv")] == [
        ("dead", ""),
        ("able", "2"),
    ]
    assert [sheet["name"] for sheet in preview(d20, d20.download("characters.csv"))["items"]] == ["Ben"]


def test_users_text_stays_text_and_a_negative_number_a_number(horde):
    horde.post("characters", {"name": "=1+1", "speed": 1, "attack": 1, "defence": 1, "max_stamina": 9})
    horde.post("rulings", {"character": "c1", "set": {"stamina": -2}, "reason": "\t@SUM(A1)\nline"})
    assert [(row["name"], row["stamina"]) for row in rows(horde, "characters.csv")] == [("'=1+1", "-2")]
    events = rows(horde, "events.csv")
    assert [row["reason"] for row in events if row["reason"]] == ["'\t@SUM(A1)\nline"]
    assert not [cell for row in events for cell in row.values() if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_the_events_of_a_campaign_and_of_a_fight_are_all_there(d20):
    d20.post("characters", {"name": "Ana"})
    d20.post("fights", {"party": ["c1"], "enemies": [{"kind": "runner", "count": 1_000, "distance": 1}]})
    d20.post("fights/1/advance")
    for path in ("events", "fights/1/events"):
        listed = [(int(row["n"]), row["kind"], json.loads(row["data"])) for row in rows(d20, f"{path}.csv")]
        assert listed == [(event["n"], event["kind"], event["data"]) for event in d20.items(path)]
    assert d20.send("GET", "fights/2/events.csv").status_code == 404


def test_a_secret_infection_is_in_no_strangers_file(d20):
    d20.post("characters", {"name": "Ana"})
    d20.post("rulings/secret", {"character": "c1", "infection_hours": 77, "reason": "Scratched."})
    for reader, knows in (
        (d20, True),
        (d20.invite("Pia", "c1"), True),
        (d20.invite("Uwe"), False),
        (d20.with_token(None), False),
    ):
        (sheet,) = rows(reader, "characters.csv")
        assert (sheet["bitten"], sheet["infection_hours"]) == (("yes", "77") if knows else ("no", ""))
        assert (b"Scratched" in reader.download("events.csv")) == knows
        assert ("withheld" in [row["kind"] for row in rows(reader, "events.csv")]) != knows


@pytest.mark.parametrize("lang", ["en", "de", "fr"])
@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_a_blank_sheet_imports_with_every_column_understood(site, rules, lang):
    campaign = site.campaign(rules)
    shown = preview(campaign, campaign.download("characters/template.csv", lang=lang))
    assert ([sheet["name"] for sheet in shown["items"]], shown["ignored"]) == (["Ana"], [])


def test_an_event_that_is_too_long_for_a_cell_goes_on_in_further_rows(d20):
    names = [f"{'🧟' * 30} {n}" for n in range(200)]
    assert upload(d20, "\n".join(["Name", *names])).status_code == 201
    events = rows(d20, "events.csv")
    assert max(len(cell.encode("utf-16-le")) for event in events for cell in event.values()) <= 2 * 32_767
    (n,) = {event["n"] for event in events if event["kind"] == "continued"}
    whole = json.loads("".join(plain(event["data"]) for event in events if event["n"] == n))
    assert [one["name"] for one in whole["args"]["characters"]] == names
