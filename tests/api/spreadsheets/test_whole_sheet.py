"""From version 2 on, an import takes every column, and a second one updates by name."""

import io
import unicodedata
from pathlib import Path

import pytest

from tests.api.spreadsheets.files import preview, refusal, upload, workbook
from tracker.audit import audit
from tracker.keys import check_ed25519

GERMAN = (Path(__file__).parents[3] / "examples" / "d20-party-de.csv").read_bytes()
TEXT = GERMAN.decode("cp1252")
HORDE = TEXT.replace("Leben;Ausdauer;Kampf;Klettern", "Durchhaltevermögen;Geschwindigkeit;Angriff;Verteidigung")
SHEETS = {"d20": GERMAN, "horde": HORDE}


@pytest.fixture
def d20(site):
    return site.campaign("d20", version="latest")


@pytest.fixture(params=SHEETS)
def moved_in(site, request):
    moderator = site.campaign(request.param, version="latest")
    imported(moderator, SHEETS[request.param])
    return moderator


def imported(moderator, content, status=201, **form):
    response = upload(moderator, content, **form)
    assert response.status_code == status, response.text
    return response.get_json()


def own(moderator, who):
    names = {one["id"]: one["name"] for one in moderator.get().get("fields", ())}
    return {names[key]: value for key, value in moderator.get(f"characters/{who}").get("fields", {}).items()}


def flags(moderator):
    return {
        one["name"]: [flag["kind"] for flag in one["flags"]] for one in moderator.items("characters") if one["flags"]
    }


def notes_on(moderator, who):
    return {audience: note["text"] for audience, note in moderator.get(f"characters/{who}/notes").items()}


def verdict_of(moderator):
    return audit(io.BytesIO(moderator.download("export")), check_signature=check_ed25519)


def test_a_german_sheet_of_15_columns_is_taken_whole(d20):
    size, shown = d20.get()["size"], preview(d20, GERMAN)
    assert (d20.get()["size"], shown["ignored"], shown["groups"]) == (size, [], ["Bunker", "Späher"])
    assert [(one["name"], one["kind"], one["maximum"]) for one in shown["fields"]] == [
        ("Erfahrung", "number", None),
        ("Schleichen", "number", None),
        ("Glück", "counter", 5),
        ("Fertigkeiten", "text", None),
    ]
    assert [(one["name"], one["characters"], "token" in one) for one in shown["players"]] == [
        ("Martin", ["c1", "c3"], False),
        ("Sabine", ["c2"], False),
    ]
    assert "Brecheisen" in shown["gear"] and "bandage" not in shown["gear"]
    done = imported(d20, GERMAN)
    joerg, zoe, cem, oma = sheets = d20.items("characters")
    assert sheets == done["items"] == shown["items"]
    assert (joerg["life"], joerg["max_life"], oma["npc"], oma["items"]) == (80, 100, True, {})
    assert joerg["weapons"] == [{"name": "pistol", "ammo": 6}, {"name": "knife", "ammo": 0}]
    assert joerg["items"] == {"bandage": 2, "Seil (10 m)": 1, "Dosenravioli": 3}
    assert (cem["weapons"], cem["items"]) == ([], {"Brecheisen": 1, "medkit": 1, "1,5 l Wasser": 1})
    assert own(d20, "c2")["Fertigkeiten"] == {"text": "Spuren lesen\nKochen"}
    assert own(d20, "c3")["Glück"] == {"number": 2, "maximum": 6}
    assert [one["group"] for one in done["rows"]] == ["Bunker", "Bunker", "Späher", "Späher"]
    assert zoe["items"] == {"Taschenlampe": 1, "Batterien": 4}
    assert d20.with_token(done["players"][1]["token"]).get()["you"]["characters"] == ["c2"]
    assert b"verraten" not in d20.download("export")
    assert notes_on(d20, "c3") == {"player": "", "moderator": "Notizen: Wird in Woche 3 die Gruppe verraten"}
    assert verdict_of(d20).ok
    assert (flags(d20), done["logged"]["data"].get("discretion")) == ({}, None)


def test_in_horde_weapons_and_ammunition_are_carried(site):
    moderator = site.campaign("horde", version="latest")
    joerg = imported(moderator, HORDE.replace("Pistole, Messer", "Pistole (9 mm), Gewehr (5)"))["items"][0]
    assert joerg["items"] == {
        **{"Pistole (9 mm)": 1, "Gewehr (5)": 1, "Munition": 6},
        **{"Verbände": 2, "Seil (10 m)": 1, "Dosenravioli": 3},
    }


@pytest.mark.parametrize("header", ["Notes", "SL-Notizen", "Spielernotiz", "GM", "Geheimnis", "E-Mail", "Remarques"])
def test_what_looks_private_is_logged_only_if_asked_for(d20, header):
    text = f"Name,Life,Job,{header}\nAna,50,Nurse,is a traitor"
    assert imported(d20, text, leave_out="C")["ignored"] == ["Job"]
    assert notes_on(d20, "c1")["moderator"] == f"{header}: is a traitor"
    assert b"traitor" not in d20.download("export")
    imported(d20, text, publish="D")
    assert own(d20, "c1") == {"Job": {"text": "Nurse"}, header: {"text": "is a traitor"}}


def test_a_note_only_grows_and_one_that_is_too_long_stops_it_all(d20):
    text = "Name,Life,Notes\nAna,50,limps"
    imported(d20, text, leave_out="C")
    d20.post("characters/c1/notes", {"note": "moderator", "text": "Mine."})
    assert not preview(d20, text)["changes_nothing"]
    assert notes_on(d20, "c1")["moderator"] == "Mine."
    assert [imported(d20, text, 200)["changes_nothing"] for _ in range(2)] == [False, True]
    assert "The note on “Ben”" in refusal(d20, f"{text} badly\nBen,50,{'x' * 10_000}")["message"]
    assert notes_on(d20, "c1")["moderator"] == "Mine.\nNotes: limps"


def test_too_many_values_are_refused(d20):
    lines = [f"Name,Life,{','.join(f'Skill {n}' for n in range(100))}", *(f"N{n},9{',1' * 100}" for n in range(101))]
    refusal(d20, "\n".join(lines), 413)


def test_a_hidden_column_is_not_made_public(d20):
    def hide(book):
        book.worksheets[0].column_dimensions["C"].hidden = True

    assert preview(d20, workbook([["Name", "Life", "Loyalty"], ["Ana", 50, 2]], edit=hide))["fields"] == []


def test_the_same_file_again_logs_nothing(moved_in):
    size = moved_in.get()["size"]
    for content in (SHEETS[moved_in.get()["rules"]], moved_in.download("characters.csv")):
        again = imported(moved_in, content, 200)
        assert (again["changes_nothing"], again["updated"], moved_in.get()["size"]) == (True, [], size)


def test_a_second_import_is_a_ruling_on_those_who_differ(moved_in):
    pool = moved_in.get("characters/c1")["pool"]["name"]
    zoe = unicodedata.normalize("NFD", "ZOÉ")
    done = imported(moved_in, f"Name;{pool};Erfahrung\nJÖRG WEISS;80 von 100;120\n{zoe};40 von 90;\nCem;;150")
    assert done["updated"] == [
        {"character": "c2", "changes": [{"what": pool, "own": False, "before": 90, "after": 40}]},
        {"character": "c3", "changes": [{"what": "Erfahrung", "own": True, "before": 140, "after": 150}]},
    ]
    assert (done["added"], done["logged"]["data"]["discretion"]) == ([], "ruling")
    assert flags(moved_in) == {"Zoé": ["ruling"], "Cem": ["ruling"]}
    assert "ruling" in [entry["what"] for entry in moved_in.items("characters/c2/history")]
    assert verdict_of(moved_in).ok


def test_a_second_import_replaces_an_inventory_but_only_adds_from_other_columns(moved_in):
    imported(moved_in, "Name;Inventar;Ausrüstung\nZoé;;Öllampe, 2 BATTERIEN\nCem;Schlüssel (2)")
    zoe, cem = moved_in.items("characters")[1:3]
    assert {"Taschenlampe": 1, "Batterien": 2, "Öllampe": 1}.items() <= zoe["items"].items()
    assert cem["items"] == {"Schlüssel": 2}
    assert verdict_of(moved_in).ok


def test_a_newcomer_beside_an_update_has_no_flag_and_a_new_group_or_player_has(d20):
    imported(d20, GERMAN)
    imported(d20, "Name;Spieler;Gruppe;Erfahrung;Infektion\nZoé;;Späher\nCem;sabine\nZoe;Kim;Bunker;5;20")
    assert flags(d20) == {"Zoé": ["ruling"], "Cem": ["seat_changed"]}
    assert d20.get("characters/c5")["bitten"]


def test_an_ambiguous_name_is_an_error_unless_an_id_settles_it(d20):
    for name in ("Dan", "dan", "Daniel"):
        d20.post("characters", {"name": name})
    assert "Several characters are called “DAN”" in refusal(d20, "Name,Combat\nDAN,5")["message"]
    assert "is in row 2 too" in refusal(d20, "Name,Combat\nDaniel,5\ndaniel,6")["message"]
    imported(d20, "id,Name,Combat\nc2,Dan,5")
    assert [one["combat"] for one in d20.items("characters")] == [12, 5, 12]


@pytest.mark.parametrize(
    ("row", "place"), [("Cem;;viel;", "column C (Erfahrung)"), ("Cem;;;7", "column D (Glück)"), ("Zoé;1;;", "column A")]
)
def test_one_faulty_cell_or_a_fighter_stops_it_all(d20, row, place):
    imported(d20, GERMAN)
    d20.post("fights", {"party": ["c2"], "enemies": [{"kind": "shambler"}], "first": "party"})
    (where,) = refusal(d20, f"Name;Kampf;Erfahrung;Glück;Neu\nEva;9;1;1;x\n{row}")["fields"]
    assert where.startswith(f"row 3, {place}")


def test_a_new_character_needs_every_column_and_the_dead_stay_dead(site):
    moderator = site.campaign("horde", version="latest")
    imported(moderator, HORDE)
    assert "There is no column for speed" in refusal(moderator, "Name;Erfahrung\nCem;1\nEva;2")["message"]
    moderator.post("rulings", {"character": "c3", "fate": "dead", "reason": "Eaten."})
    assert "Left out row 6: “Cem” is dead or retired in this campaign." in imported(moderator, HORDE, 200)["notes"]


def test_a_secret_bite_is_neither_published_nor_cured(d20):
    imported(d20, GERMAN)
    d20.post("rulings/secret", {"character": "c1", "infection_hours": 30, "reason": "Hush."})
    for content in (d20.download("characters.csv"), d20.download("characters.csv", public="true")):
        imported(d20, content, 200)
    assert "is secret" in imported(d20, "Name;Infektion\nJörg Weiß;12", 200)["notes"][0]


def test_a_repeated_request_gets_the_same_reply_with_the_same_links(d20):
    first, second = (imported(d20, GERMAN, headers={"Idempotency-Key": "once"}) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("separator", ["comma", "semicolon"])
def test_sheets_survive_the_round_trip(site, moved_in, separator):
    odd = {"Name": "007", "Notes": "-", "=Life": "=1+1", "Spieler": "12", "text: x": 'a;"b"\nc', "Combatt": "#N/A"}
    for name, text in odd.items():
        field = moved_in.post("fields", {"name": name, "kind": "text"})["id"]
        moved_in.post("characters/c1/fields", {"values": {field: {"text": text}}})
    moved_in.post("fields", {"name": "Unused", "kind": "number"})
    items = {"Seil, lang": 2, "2 Euro": 1, "Akku (2)": 3, "Œuf": 1}
    moved_in.post("rulings", {"character": "c2", "set": {"items": items}, "infection_hours": 9, "reason": "Found."})
    saved, new = (
        moved_in.download("characters.csv", separator=separator),
        site.campaign(moved_in.get()["rules"], version=2),
    )
    assert imported(new, saved)["ignored"] == []
    assert new.download("characters.csv", separator=separator) == saved
    assert (new.get()["fields"], new.get("characters/c2")["items"]) == (moved_in.get()["fields"], items)
    assert own(new, "c1") == own(moved_in, "c1")
    imported(moved_in, saved, 200)


def test_version_1_imports_as_before_and_says_what_an_upgrade_brings(site):
    moderator = site.campaign("horde")
    for _ in range(2):
        done = imported(moderator, HORDE)
    assert len(done["ignored"]) == 10 and "With version 2" in done["upgrade"]
    assert (len(moderator.items("characters")), len(moderator.items("members"))) == (8, 1)


def test_an_update_whose_bite_and_hours_disagree_is_refused(d20):
    imported(d20, "Name,Life,Infection hours\nAna,50,20\nBen,50,")
    for row in ("Ana,no,20", "Ana,no,10", "Ben,yes,"):
        assert list(refusal(d20, f"Name,Bitten,Infection hours\n{row}")["fields"]) == ["row 2, column B (Bitten)"]
    imported(d20, "Name,Bitten,Infection hours\nAna,yes,\nBen,no,0", 200)
    assert imported(d20, "Name,Bitten,Infection hours\nAna,no,\nBen,yes,5")["notes"] == []  # Ana is no heading.
    assert [one["deadline"] for one in d20.items("characters")] == [None, 300]


def test_either_row_of_a_header_in_two_rows_names_a_field_or_makes_it_private(d20):
    imported(d20, "Name,Life,,XP,Skills,Story\n,Current,Max,,Sneak,Secret\nAna,40,50,7,3,is a traitor")
    assert own(d20, "c1") == {"XP": {"number": 7}, "Sneak": {"number": 3}}
    assert b"traitor" not in d20.download("export")
