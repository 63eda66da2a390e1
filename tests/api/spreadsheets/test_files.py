"""A file as people really save it gives the same sheets as a clean one."""

import datetime
import random
import struct
import unicodedata

import pytest

from tests.api.spreadsheets.files import preview, refusal, rewritten, upload, workbook

ROWS = [
    ["Name", "Geschwindigkeit", "Angriff", "Verteidigung", "Durchhaltevermögen", "Rüstung"],
    ["Jörg Weiß", 6, 7, 5, 16, 2],
    ["Zoé", 4, 6, 6, 24, 0],
]
WANTED = [("Jörg Weiß", 6, 7, 5, 16, 16, 2), ("Zoé", 4, 6, 6, 24, 24, 0)]


def text(rows=ROWS, separator=";", end="\r\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def headed(header):
    return text([header.split(";"), *ROWS[1:]])


def hide_first(book):
    book.worksheets[0].sheet_state, book.active = "hidden", 1


HEAD, JOERG, ZOE = text().splitlines(keepends=True)
SAVED = {
    **{name: text().encode(name) for name in ("utf-8-sig", "cp1252", "mac_roman", "cp850", "utf-16", "utf-16-be")},
    **{f"separator {one!r}": text(separator=one) for one in (",", "\t", "|", ", ", " ; ")},
    **{f"line end {one!r}": text(end=one) for one in ("\n", "\r", ";;\n", "\n\n", "\n;;;;;\n")},
    "two encodings": (HEAD + JOERG).encode("cp1252") + ZOE.encode(),
    "decomposed": unicodedata.normalize("NFD", text()),
    "sep line": "sep=;\n" + text(),
    "title": "Runde 3, Köln, Herbst, 2031, a, b, c, d\nName;Die Gruppe\n\n" + text(),
    "indented": text([["", *row] for row in ROWS]),
    "quoted": text([[f'"{cell}"' for cell in row] for row in ROWS]),
    "space after quote": HEAD + JOERG + ZOE.replace("Zoé", '"Zoé" '),
    "decimals": HEAD + "Jörg Weiß;6,0;7.00;+5;1,6E+01;２\n" + ZOE,
    "short row": HEAD + JOERG + "Zoé;4;6;6;24",
    "dash": HEAD + JOERG + "Zoé;4;6;6;24;-\x1a",
    "header again": HEAD + JOERG + HEAD + ZOE,
    "units": HEAD + ";Punkte;-;-;-;-\n" + JOERG + ZOE,
    "total and footer": text() + "Summe;10;13;11;40;2\n\nStand: 31.10.\n",
    "fenced": f"```csv\n{text()}```\n",
    "turned": text(zip(*ROWS, strict=True)),
    "columns reversed": text([row[::-1] for row in ROWS]),
    "shouted": headed("NAME ; GESCHWINDIGKEIT;ANGRIFFSKRAFT:;Verteidigung (1-10);DURCHHALTEVERMOEGEN;Ruestung"),
    "english": headed("Character;Speed;Attack;Defense;Max. Stamina;Armor"),
    "fields": headed("name;speed;attack;defence;max_stamina;armour"),
    "french": headed("Nom;Vitesse;Attaque;Défense;Endurance;Armure"),
    "xlsx": workbook(ROWS),
    "xlsx as text": workbook([[str(cell) for cell in row] for row in ROWS]),
    "xlsx float": workbook([ROWS[0], [*ROWS[1][:4], 15.999999999999998, 2.0], ROWS[2]]),
    "xlsx cover sheet": workbook([["Name", "E-Mail"], ["Pia", "none"]], [["Gruppe"], [], *ROWS]),
    "xlsx hidden sheet": workbook(ROWS[:2], ROWS, edit=hide_first),
    "xlsx wrong size": rewritten(workbook(ROWS), b'ref="A1:F3"', b'ref="A1:A1"'),
    "xlsx formula": rewritten(workbook(ROWS), b"<v>16</v>", b"<f>8*2</f><v>16</v>"),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_ordinary_way_to_save_a_party_gives_the_same_sheets(horde, name):
    fields = ("name", "speed", "attack", "defence", "stamina", "max_stamina", "armour")
    assert [tuple(sheet[field] for field in fields) for sheet in preview(horde, SAVED[name])["items"]] == WANTED


@pytest.mark.parametrize("name", ["D’Arcy", "Œdipe", "Ève", "Ana „Doc“ Ruiz", "Søren", "Ana – die Ältere", "Miloš"])
def test_windows_1252_is_not_taken_for_an_older_encoding(d20, name):
    assert preview(d20, f"Nom;Vie\n{name};80".encode("cp1252"))["items"][0]["name"] == name


def test_a_value_merged_over_two_rows_holds_for_both(horde):
    merged = workbook(ROWS, edit=lambda book: book.active.merge_cells("F2:F3"))
    assert [sheet["armour"] for sheet in preview(horde, merged)["items"]] == [2, 2]


def test_a_workbook_with_two_parties_asks_which(horde):
    both = workbook(ROWS, ROWS[:2])
    assert "“Blatt 1”, “Blatt 2”" in refusal(horde, both)["fields"]["worksheet"][0]
    assert len(preview(horde, both, worksheet="blatt 2")["items"]) == 1
    assert "worksheet" in refusal(horde, both, worksheet="Blatt 3")["fields"]


@pytest.mark.parametrize(
    ("value", "cause"), [("=1+1", "no saved result"), (datetime.date(2031, 12, 16), "“2031-12-16” is not")]
)
def test_an_uncomputed_formula_or_a_date_is_not_taken_for_an_empty_cell(horde, value, cause):
    error = refusal(horde, workbook([ROWS[0], [*ROWS[1][:5], value]]))
    assert cause in error["fields"]["row 2, column F (Rüstung)"][0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (HEAD, "no character"),
        (JOERG + ZOE, "no header row"),
        (HEAD + JOERG.replace("\r", ';"Notiz\r') + ZOE, "row 2 on, a quotation mark"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "neither a CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "damaged"),
        (workbook(ROWS)[:-200], "damaged"),
        (rewritten(workbook(ROWS), b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "aaaa">]><worksheet'), "damaged"),
    ],
    ids=lambda value: value if len(value) < 20 and isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(horde, content, cause):
    assert cause in refusal(horde, content)["fields"]["file"][0]


def bomb():
    return rewritten(workbook(ROWS), b"<sheetData>", b"<sheetData>" + b" " * 20_000_000)


@pytest.mark.parametrize(
    "make",
    [
        bomb,
        lambda: rewritten(workbook(ROWS), b'<row r="3"', b'<row r="999999999"'),
        lambda: rewritten(workbook(ROWS), b"</sheetData>", b"<row>" + b"<c/>" * 600_000 + b"</row></sheetData>"),
        lambda: HEAD + ZOE * 1_001,
        lambda: HEAD + "1;" * 200_000,
        lambda: b"x" * 6_000_000,
    ],
    ids=["zip bomb", "far row", "tags", "characters", "cells", "bytes"],
)
def test_a_file_past_a_limit_is_refused(horde, make):
    assert refusal(horde, make(), 413)["code"] == "too_large"


def test_a_bomb_that_lies_about_its_size_is_refused_too(horde):
    data = bytearray(bomb())
    struct.pack_into("<I", data, data.rindex(b"xl/worksheets/sheet1.xml") - 22, 1_000)
    assert "damaged" in refusal(horde, bytes(data))["message"]


@pytest.mark.parametrize("name", ["cp1252", "utf-16", "quoted", "turned", "xlsx"])
def test_no_damage_to_a_file_is_the_servers_fault(horde, name):
    chance, clean = random.Random(name), SAVED[name]
    for _ in range(40):
        data = bytearray(clean.encode() if isinstance(clean, str) else clean)
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.choice(b'\0\n";/=-9e\xff\xd8')
        assert upload(horde, bytes(data), dry_run="1").status_code in (200, 422)
