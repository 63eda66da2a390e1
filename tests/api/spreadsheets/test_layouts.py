"""A party as people really keep it is read right, or a note or a refusal says what was not."""

import pytest

from tests.api.spreadsheets.files import preview, refusal, workbook

HEAD = "Name,Speed,Attack,Defence,Stamina"
ANA, BEN = "Ana,6,7,5,16/16", "Ben,4,6,6,24"


def read(moderator, content, *fields, **form):
    shown = preview(moderator, content, **form)
    return [tuple(sheet[field] for field in ("name", *fields)) for sheet in shown["items"]], " ".join(shown["notes"])


@pytest.mark.parametrize(
    ("header", "gone", "able"),
    [
        ("Status", "Deceased", "Alive"),
        ("Zustand", "verstorben", "gesund"),
        ("État", "Décédée (jour 3)", "en vie"),
        ("Status", "Dead - day 3", "not bitten"),
        ("Condition", "†", "-"),
        ("Dead?", "TRUE", "FALSE"),
        ("Alive", "no", "yes"),
    ],
)
def test_the_dead_are_left_out_with_a_note(d20, header, gone, able):
    party, notes = read(d20, f"Name,HP,{header}\nTom,90,{gone}\nVic,70/70,{able}")
    assert party == [("Vic",)]
    assert notes.startswith("Left out row 2: “Tom” is") and "Vic" not in notes


def test_a_status_that_is_not_taken_over_is_noted(d20):
    rows = "Vic,70/70,Bitten,\nUna,70,mordue,5\nWim,70,Missing,"
    party, notes = read(d20, f"Name,HP,Status,Hours left\n{rows}", "bitten")
    assert party == [("Vic", False), ("Una", True), ("Wim", False)]
    assert "“Vic” is “Bitten”, but is entered unbitten" in notes and "“Wim” is “Missing”" in notes
    assert "Una" not in notes


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ((ANA, BEN, "Party total,10,13,11,40"), "row 4: it is a total"),
        (("Total stamina,,,,40", ANA, BEN), "row 2: it is a total"),
        (("Total,10,13,11,40", ANA, BEN), "row 2: it is a total"),
        ((ANA, BEN, "Summe (2 Spieler),10,13,11,40"), "row 4: it is a total"),
        ((ANA, BEN, "Moyenne du groupe,5,6.5,5.5,20"), "row 4: it is a total"),
        ((ANA, BEN, "Whole party,10,13,11,"), "row 4: it is a total"),
        ((ANA, "NPCs,,,,", BEN), "row 3: “NPCs” is a heading"),
        (("At the farm,,,,", ANA, "On the road,,,,", BEN), "row 4: “On the road” is a heading"),
        ((ANA, "Gruppe B", BEN), "row 3: “Gruppe B” is a heading"),
        ((ANA, BEN, "Morts:", "Cem,5,4,8,20"), "row 5: “Cem” is “Morts:”"),
    ],
)
def test_totals_and_headings_are_left_out_with_a_note(horde, rows, why):
    party, notes = read(horde, "\n".join((HEAD, *rows)))
    assert party == [("Ana",), ("Ben",)]
    assert f"Left out {why}." in notes


def test_those_under_a_heading_of_npcs_are_npcs(d20):
    party, _ = read(d20, "Name,HP,Combat\nAna,80,12\nNPCs,,\nBen,70,9\nPlayers,,\nCem,60,9", "npc")
    assert party == [("Ana", False), ("Ben", True), ("Cem", False)]


def test_a_character_who_only_resembles_a_total_or_a_heading_is_kept(d20):
    party, notes = read(d20, "Name,HP,Combat\nAverage Joe,50,5\nDia,,\nSum Yung,40,6\nTank,90,11")
    assert party == [("Average Joe",), ("Dia",), ("Sum Yung",), ("Tank",)]
    assert "“Dia” has only a name" in notes and "“Tank” has the sum" in notes


@pytest.mark.parametrize("blank", [",,,,,FALSE", ",,,,0,FALSCH", ",-,,#N/A,,FAUX", ",,,,,☐"])
def test_a_row_that_nobody_filled_in_is_skipped(horde, blank):
    assert read(horde, f"{HEAD},NPC\n{blank}\n{ANA},FALSE\n{blank}\n{blank}") == ([("Ana",)], "")


@pytest.mark.parametrize(
    "content",
    [
        "Name,Current HP\nAna,40/110",
        "Name,Cur HP,Max HP\nAna,40,110",
        "Name,CURHP,MAXHP\nAna,40,110",
        "Name,HP,Max\nAna,40,110",
        "Name,HP (current/max)\nAna,40 / 110 HP",
        "Name,HP,Max HP\nAna,40/110,110 points",
        "Name,HP,\n,Current,Max\nAna,40,110",
        ";Leben;;Werte\nName;max.;akt.;Kampf\nAna;110 Punkte;40 LP;12",
        ",Current,,Max,\nName,HP,Endurance,HP,Endurance\nAna,40,5,110,9",
        "Name,Lebensenergie\nAna,40 von 110",
    ],
)
def test_wounds_are_read_under_any_usual_header(d20, content):
    assert read(d20, content, "life", "max_life") == ([("Ana", 40, 110)], "")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        *(
            (f"{date},", "write “12 of 16”")
            for date in ("16-Dec", "Dec-16", "16. Dez", "16-déc", "12/16/2031", "16.12.")
        ),
        ("80%,", "is a percentage"),
        ("8 hours,", "not a whole number"),
        ("40/110,100", "Another column gives max_life as 110"),
    ],
)
def test_a_pool_that_could_be_misread_is_refused_with_the_cause(d20, cells, cause):
    assert cause in refusal(d20, f"Name,HP,Max HP\nAna,{cells}")["message"]


def test_a_date_that_shows_as_its_number_is_noted(d20):
    assert "“46372” in row 2 may be a date" in read(d20, "Name,HP\nAna,46372")[1]


@pytest.mark.parametrize("more", ["HP: 5\n" * 20_000, "x" * 500_000], ids=["lines", "characters"])
def test_a_post_past_a_limit_is_refused(d20, more):
    assert refusal(d20, f"Name: Ana\nHP: 5\n{more}", 413)["code"] == "too_large"


@pytest.mark.parametrize("word", ["HP", "Lebensenergie", "Points de vie", "Max HP"])
def test_a_word_for_health_stands_for_stamina(horde, word):
    assert read(horde, f"Name,Speed,Attack,Defence,{word}\nAna,6,7,5,16", "max_stamina")[0] == [("Ana", 16)]


def test_health_beside_stamina_is_left_out(horde):
    shown = preview(horde, f"{HEAD},Health\n{BEN},good")
    assert (shown["items"][0]["stamina"], shown["ignored"]) == (24, ["Health"])


MIRA, THEO = [["Vie", 80], ["Escalade", 8]], [["Escalade", 9], ["PV", 70]]
KEPT = {
    "forum": "Nom, âge: Mira, 31\nVie: 80\nEscalade: 8\n\nNom, âge: Théo, 40\nVie: 70\nEscalade: 9",
    "no gap, other words": "Nom : Mira\r\nVie\xa0: 80\r\nEscalade : 8\r\nName: Théo\r\nKlettern: 9\r\nHP: 70",
    "BBCode": "[quote][b]Nom:[/b] Mira\n[list][*]Vie: [color=red]80[/color]\n[*]Escalade: 8[/list][/quote]\n"
    "[b]Nom[/b]: Théo\nVie = 70\nEscalade - 9",
    "Markdown": "**Name:** Mira\n- HP: 80\n- Climbing 8\n---\n**Name:** Théo\n* HP: 70\n* Climbing: 9",
    "a line each": "Name: Mira, HP: 80, Climbing: 8\nName: Théo | Age: 40 | HP: 70 | Climbing: 9",
    "name not first": "Vie: 80\nNom: Mira\nEscalade: 8\n\nEscalade: 9\nNom: Théo\nVie: 70",
    "headlines": "# Mira\nAge: 31\nVie: 80\nSkills\nEscalade: 8\n\n[b]Théo[/b]\nVie: 70\nEscalade: 9",
    "prose": "Hi all, here it is.\nNom: Mira\nHistoire: Née à Lyon, vie dure.\nElle court.\n"
    "Note: mauvaise en escalade: 3 chutes\nVie: 80\nEscalade: 8\n"
    "Nom: Théo\nVie:\n70\nEscalade: 9",
    "saved as CSV": '"Nom: Mira";;\nVie: 80;;\nEscalade: 8;;\nNom: Théo;;\nVie: 70;;\nEscalade: 9;;',
    "labels with colons": "Nom:;Mira;Théo\nVie:;80;70\nEscalade:;8;9",
    "two columns": "Nom\tMira\nVie\t80\nEscalade\t8\n\nNom\tThéo\nEscalade\t9\nVie\t70",
    "empty corner": ",Mira,Théo\nVie,80,70\nEscalade,8,9",
    "empty corner, a row each": "La ferme\n,Vie,Escalade\nMira,80,8\nThéo,70,9",
    "named corner": "Stat,Mira,Théo\nVie,80,70\nEscalade,8,9",
    "Markdown table": "| Nom | Vie | Escalade |\n|---|---|---|\n| Mira | 80 | 8 |\n| Théo | 70 | 9 |",
    "lines in a workbook": workbook(
        [[line] for line in ("Nom: Mira", "Vie: 80", "Escalade: 8", "Nom: Théo", "Vie: 70", "Escalade: 9")]
    ),
    "a tab each": workbook([["Nom", "Mira"], *MIRA], [["Nom", "Théo"], *THEO], [["Nom"], ["Vie", 100]]),
    "a tab each, as a row": workbook(
        [["Nom", "Vie", "Escalade"], ["Mira", 80, 8]], [[None, "Escalade", "Vie"], ["Théo", 9, 70]]
    ),
    "a tab each, as a form": workbook(
        [["Nom", "Mira", None, "Vie", 80], ["Escalade", 8]], [["Nom:", "Théo"], [*THEO[0], None, *THEO[1]]]
    ),
    "a tab each, named": workbook(
        MIRA,
        THEO,
        edit=lambda book: [setattr(tab, "title", name) for tab, name in zip(book, ("Mira", "Théo"), strict=True)],
    ),
}


@pytest.mark.parametrize("name", KEPT)
def test_every_usual_way_to_keep_sheets_gives_the_same_party(d20, name):
    assert read(d20, KEPT[name], "life", "max_life", "climbing")[0] == [("Mira", 80, 80, 8), ("Théo", 70, 70, 9)]


def test_a_post_brings_its_lists_and_reports_what_is_left_out(d20):
    post = "Nom, âge: Mira, 31\nVie: 60/80\nElle court.\nArme: hache\nArme: couteau\nObjets:\n- 2 bandages\n- fumigène"
    shown = preview(d20, post)
    (mira,) = shown["items"]
    assert ([one["name"] for one in mira["weapons"]], mira["items"]) == (["axe", "knife"], {"bandage": 2, "smoke": 1})
    assert (shown["ignored"], shown["notes"]) == (["âge"], ["Left out row 3: it has no label."])


def test_a_german_post_of_the_horde_game_is_read(horde):
    post = "Name, Alter: Jörg, 40\nGeschwindigkeit: 6\nAngriff/Verteidigung: 7/5\nLebensenergie: 12 von 16"
    assert read(horde, post, "attack", "defence", "stamina", "max_stamina") == ([("Jörg", 7, 5, 12, 16)], "")


def test_a_fault_is_placed_in_its_post_or_its_worksheet(d20):
    assert list(refusal(d20, "Nom: Mira\nVie: 80\n\nNom: Théo\nVie: bonne")["fields"]) == ["row 5 (Vie)"]
    assert list(refusal(d20, "Nom: Mira\nVie: 80\n\nNmo: Théo\nVie: 70")["fields"]) == ["row 5 (Nom)"]
    tabs = workbook([["Nom", "Mira"], *MIRA], [["Nom", "Théo"], ["Vie", "bonne"]])
    assert list(refusal(d20, tabs)["fields"]) == ["worksheet “Blatt 2” (Vie)"]


def test_a_table_with_labels_in_its_notes_stays_a_table(d20):
    assert read(d20, "Name,Notes\nAna,HP: 5\nBen,Combat: 3")[0] == [("Ana",), ("Ben",)]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Michał Wąs", "Windows-1250"),
        ("Jiří Dvořák", "Windows-1250"),
        ("Ivana Šarčević", "Windows-1250"),
        ("Иван Петров", "Windows-1251"),
        ("Ayşe Yıldız", "Windows-1254"),
        ("João Søren", "Windows-1252"),
    ],
)
def test_a_name_from_elsewhere_is_read_and_the_guess_is_told(d20, name, encoding):
    party, notes = read(d20, f"Name;Life\n{name};8/8".encode(encoding))
    assert party == [(name,)] and f"read as {encoding}" in notes


def test_only_a_doubtful_encoding_gets_a_warning(d20):
    assert "If “Kovaè” is misspelt" in read(d20, "Name;Life\nKovač;8/8".encode("cp1250"))[1]
    assert read(d20, "Name;Life\nInès Weiß;8/8".encode("cp1252")) == ([("Inès Weiß",)], "")
