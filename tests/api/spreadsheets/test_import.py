from pathlib import Path

import pytest

from tests.api.spreadsheets.files import preview, refusal, upload

EXAMPLES = Path(__file__).parents[3] / "examples"
HEAD = "Name,Speed,Attack,Defence,Stamina"
PARTY = f"{HEAD}\nAna,6,7,5,16\nBen,4,6,6,24\n"


def test_a_german_party_brings_its_wounds_and_its_infection(horde):
    response = upload(horde, (EXAMPLES / "horde-party-de.csv").read_bytes())
    ana, bjoern, *_ = sheets = response.get_json()["items"]
    assert (response.status_code, sheets) == (201, horde.items("characters"))
    assert (ana["stamina"], ana["max_stamina"], bjoern["name"], bjoern["rescue"]) == (12, 16, "Björn", "auto")
    assert [(one["name"], one["minutes_left"]) for one in horde.items("infections")] == [("Ana", 1_800)]
    assert horde.items("events")[-6]["data"]["command"] == "import_characters"


def test_a_french_party_brings_its_gear(d20):
    lea, hugo, *_ = upload(d20, (EXAMPLES / "d20-party-fr.csv").read_bytes()).get_json()["items"]
    assert lea["weapons"] == [{"name": "machete", "ammo": 0}, {"name": "pistol", "ammo": 6}]
    assert lea["items"] == {"bandage": 2, "smoke": 1}
    assert (hugo["life"], hugo["max_life"], hugo["unarmed"], hugo["reaction"]) == (64, 110, True, "counter")


def test_a_dry_run_shows_what_the_import_then_does_and_records_nothing(horde):
    size = horde.get()["size"]
    shown = preview(horde, PARTY)
    assert (horde.get()["size"], shown["dry_run"]) == (size, True)
    assert upload(horde, PARTY).get_json()["items"] == shown["items"]
    assert preview(horde, PARTY)["notes"][-2:] == ["There is more than one “Ana”.", "There is more than one “Ben”."]


def test_a_mistyped_dry_run_imports_nothing(horde):
    assert refusal(horde, PARTY, dryrun="true")["fields"] == {"dryrun": ["Unknown field."]}


def test_twice_is_once_and_a_stale_page_is_told(horde):
    key, size = {"Idempotency-Key": "party"}, horde.get()["size"]
    assert upload(horde, PARTY, headers=key).get_json() == upload(horde, PARTY, headers=key).get_json()
    assert refusal(horde, PARTY + "Cem,5,4,8,20", headers=key)["code"] == "key_reused"
    assert refusal(horde, PARTY, 409, expect=str(size))["code"] == "stale"
    assert len(horde.items("characters")) == 2


def test_only_a_moderator_imports_and_only_a_file(horde):
    refusal(horde.invite("Pia"), PARTY, 403)
    assert "multipart" in horde.refuses("characters/import", {"file": PARTY})["message"]


def test_every_faulty_cell_is_named_and_nobody_is_entered(horde):
    rows = (
        "Cem,fast,4,8,20\n\nDia,7,8.5,4,12\nEve,1,1,1,1.000\nFay,-1,1,1,9\n,1,1,1,9\nGus,1,1,1,20/16\nHal, Jr,1,1,1,9"
    )
    assert refusal(horde, PARTY + rows)["fields"] == {
        "row 4, column B (Speed)": ["“fast” is not a whole number."],
        "row 6, column C (Attack)": ["“8.5” is not a whole number."],
        "row 7, column E (Stamina)": ["“1.000” could be read in two ways. Write it with no point or comma."],
        "row 8, column B (Speed)": ["Must be from 0 to 1,000."],
        "row 9, column A (Name)": ["Is required."],
        "row 10, column E (Stamina)": ["Must not be above max_stamina, which is 16."],
        "row 11, column F": ["This row has more cells than the header. Is a separator outside quotes?"],
    }


def test_what_only_the_rules_refuse_is_placed_in_the_file_too(horde):
    assert "dead already" in refusal(horde, PARTY + "Cem,5,4,8,-20/20")["fields"]["row 4, column E (Stamina)"][0]


def test_a_sheet_with_one_character_a_column_names_the_real_cell(d20):
    assert list(refusal(d20, "Name,Ana,Ben\nCombat,12,x\nLife,9,9")["fields"]) == ["row 2, column C (Combat)"]


@pytest.mark.parametrize(
    ("content", "where", "cause"),
    [
        ("Name,Speed,Attack,Stamina\nAna,6,7,16", "row 1", "no column for defence"),
        (f"{HEAD},Angriff\nAna,6,7,5,16,9", "row 1, column F (Angriff)", "“Attack” is attack too"),
        (f"{HEAD},Rüstnug,Armur\nAna,6,7,5,16,1,1", "row 1, column G (Armur)", "Is this “Armour”"),
        (f"{HEAD},Infection (days)\nAna,6,7,5,16,2", "row 1, column F (Infection (days))", "Is this “Infection hours”"),
        (f"{HEAD},Gebissen\nAna,6,7,5,16,ja", "row 2, column F (Gebissen)", "hours left"),
        (f"{HEAD},NPC\nAna,6,7,5,16,maybe", "row 2, column F (NPC)", "neither yes nor no"),
        (f"{HEAD}\n#REF!,6,7,5,16", "row 2, column A (Name)", "formula's error"),
    ],
)
def test_what_could_be_misread_is_refused(horde, content, where, cause):
    assert cause in refusal(horde, content)["fields"][where][0]


def test_columns_and_rows_that_are_left_out_are_reported(horde):
    shown = preview(horde, f"{HEAD},Player,,Status\nAna,6,7,5,16,Pia,x,\nBen,4,6,6,24,Uwe,,tot\nTotal,10,13,11,40")
    assert (shown["ignored"], [sheet["name"] for sheet in shown["items"]]) == (["Player", "(G)"], ["Ana"])
    assert shown["columns"][4] == {"column": "E", "header": "Stamina", "field": "stamina"}
    assert shown["notes"][:2] == ["Left out row 3: “Ben” is “tot”.", "Left out row 4: it is a total."]


@pytest.mark.parametrize(
    ("header", "cells", "pool"),
    [
        ("Vie", "80", (80, 80)),
        ("Vie", "60 / 80", (60, 80)),
        ("Vie,Vie max", "60,80", (60, 80)),
        ("Leben,Leben (aktuell)", "80,60", (60, 80)),
        ("life,maxLife", ",80", (80, 80)),
        ("Current HP", "60", (60, 100)),
    ],
)
def test_a_pools_columns_give_its_value_and_its_maximum(d20, header, cells, pool):
    (sheet,) = preview(d20, f"Name,{header}\nAna,{cells}")["items"]
    assert (sheet["life"], sheet["max_life"]) == pool


def test_gear_is_known_by_name_label_or_translation(d20):
    d20.post("library/weapons", {"name": "ak_47", "label": "Kalaschnikow", "damage": "2d20", "ranged": True})
    rows = "Ana;Axt, Kalaschnikow (30 Schuss);;2 Verbände + bandage x3, smoke: 0\nBen;ak_47, knife;8;keine"
    ana, ben = preview(d20, f"Name;Waffen;Munition;Inventar\n{rows}")["items"]
    assert [(one["name"], one["ammo"]) for one in ana["weapons"] + ben["weapons"]] == [
        ("axe", 0),
        ("ak_47", 30),
        ("ak_47", 8),
        ("knife", 0),
    ]
    assert (ana["items"], ben["items"]) == ({"bandage": 5, "smoke": 0}, {})


@pytest.mark.parametrize("cells", ["laser;", "pistol x2;", "2 knives;", "pistol (-1);", "pistol, shotgun;6"])
def test_gear_that_is_unknown_or_unclear_is_refused(d20, cells):
    assert list(refusal(d20, f"Name;Weapons;Ammo\nAna;{cells}")["fields"]) in (
        ["row 2, column B (Weapons)"],
        ["row 2, column C (Ammo)"],
    )


@pytest.mark.parametrize("word", ["Résistance", "Endurance"])
def test_a_french_horde_sheet_may_call_stamina_by_either_word(horde, word):
    (sheet,) = preview(horde, f"Nom;Vitesse;Attaque;Défense;{word}\nZoé;4;6;6;20/24")["items"]
    assert (sheet["stamina"], sheet["max_stamina"]) == (20, 24)


def test_the_french_blank_sheets_use_the_words_of_the_stories(horde, d20):
    in_horde, in_d20 = (one.download("characters/template.csv", lang="fr").decode("utf-8") for one in (horde, d20))
    assert "Résistance" in in_horde and "Endurance" not in in_horde
    assert "Endurance" in in_d20 and "Résistance" not in in_d20


@pytest.mark.parametrize("wounds", ["3/24", "3 / 24", "3 of 24", "3 von 24", "3 sur 24"])
def test_wounds_are_read_as_people_write_them(d20, wounds):
    shown = preview(d20, f"Name;Leben\nBjörn;{wounds}")
    assert (shown["items"][0]["life"], shown["items"][0]["max_life"], shown["notes"]) == (3, 24, [])


def test_a_moderator_is_warned_when_a_wound_could_become_the_maximum(horde):
    header = "Name;Speed;Attack;Defence;Armour;Stamina\n"
    assert preview(horde, header + "Ana;6;7;5;2;9")["notes"] == [
        "“Stamina” is taken as the maximum too. For someone who is hurt, write “12 of 16”."
    ]
    assert preview(horde, header + "Ana;6;7;5;2;9/16\nBen;4;6;6;0;24")["notes"] == []


def test_a_moderator_is_told_what_to_mend_in_their_own_language(d20):
    assert refusal(d20, "Name;Leben\nBjörn;viel", lang="de")["fields"] == {
        "Zeile 2, Spalte B (Leben)": ["„viel“ ist keine ganze Zahl."]
    }
    assert refusal(d20, " ", lang="fr")["fields"] == {"file": ["Le fichier est vide."]}
    crowd = "Name\n" + "\n".join(f"Nr {n}" for n in range(1001))
    assert refusal(d20, crowd, 413, lang="de")["message"].startswith("Höchstens 1.000 Charaktere")
    assert preview(d20, "Name;Leben\nBjörn;3/24\nBjörn;5/5\nSumme;8", lang="de")["notes"] == [
        "Zeile 4 wird ausgelassen: Das ist eine Summe.",
        "„Björn“ gibt es mehr als einmal.",
    ]


def test_a_name_is_seen_twice_however_its_accent_was_typed(d20):
    d20.post("characters", {"name": "Zoe\u0301"})
    assert preview(d20, "Name;Life\nZoé;5/5")["notes"] == ["There is more than one “Zoé”."]
