"""One workbook, as LibreOffice saved it in each format.

`Party` has a merged title, a header in two rows, formulas, a merged value, a heading, a hidden row and column, a total
and unticked boxes. `Faults` has a percentage, a date and an error. `Secret` is hidden.
"""

import io
import random
import re
import zipfile
from pathlib import Path

import pytest

from tests.api.spreadsheets.files import preview, refusal, upload


def saved(kind):
    return (Path(__file__).parent / "saved" / f"party.{kind}").read_bytes()


def edited(data, edit):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(result := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(name, edit(source.read(name)))
    return result.getvalue()


def strict(xml):
    """LibreOffice cannot save Strict Open XML, so its file is given that form's namespaces."""
    usual = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument|drawingml)/2006/"
    return re.sub(usual, rb"purl.oclc.org/ooxml/\1/", xml).replace(b"<workbook ", b'<workbook conformance="strict" ')


FILES = {kind: saved(kind) for kind in ("xlsx", "xls", "ods")} | {"strict": edited(saved("xlsx"), strict)}


@pytest.mark.parametrize("kind", FILES)
def test_each_format_gives_the_same_party_and_notes(d20, kind):
    shown = preview(d20, FILES[kind], worksheet="Party")
    fields = ("life", "max_life", "combat", "climbing", "npc")
    assert [(*sheet["name"].split(), *(sheet[field] for field in fields)) for sheet in shown["items"]] == [
        ("Michał", "Wąs", 40, 110, 12, 12, False),
        ("Zoé", 90, 90, 9, 12, True),
        ("Ben", 70, 70, 8, 8, False),
    ]
    assert shown["items"][0]["weapons"] == [{"name": "axe", "ammo": 0}, {"name": "pistol", "ammo": 6}]
    assert shown["notes"] == [
        "Left out row 6: “Others” is a heading.",
        "Left out row 8: it is a total.",
        "Hidden in the file, but read all the same: row 7, “Combat”.",
    ]


@pytest.mark.parametrize("kind", FILES)
def test_a_percentage_a_date_and_an_error_are_not_taken_for_numbers(d20, kind):
    percentage, date, error = refusal(d20, FILES[kind], worksheet="Faults")["fields"].values()
    assert percentage[0].startswith("“100%” is a percentage")
    assert date[0].startswith("“2031-12-16” is not a number but a date")
    assert error[0].startswith("“#")


@pytest.mark.parametrize("kind", FILES)
def test_a_hidden_worksheet_is_not_offered(d20, kind):
    assert "“Party”, “Faults”. " in refusal(d20, FILES[kind])["fields"]["worksheet"][0]


def test_worksheets_that_are_not_read_are_noted(d20):
    hidden = edited(saved("xlsx"), lambda xml: re.sub(rb'(name="Faults"[^>]*)"visible"', rb'\1"hidden"', xml))
    assert preview(d20, hidden)["notes"][0] == "Worksheets that are left out: “Faults”, “Secret”."


@pytest.mark.parametrize("repeated", [b"table:table-row", b"table:table-cell"])
def test_a_small_file_that_claims_a_huge_range_is_refused(d20, repeated):
    what = b"rows" if repeated.endswith(b"row") else b"columns"
    claim = b'<%s table:number-%s-repeated="999999999" ' % (repeated, what)
    huge = edited(saved("ods"), lambda xml: xml.replace(b"<%s " % repeated, claim, 1))
    assert refusal(d20, huge, 413)["code"] == "too_large"


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_no_damage_to_a_workbook_is_the_servers_fault(d20, kind):
    chance = random.Random(kind)

    def damaged(clean):
        data = bytearray(clean)
        for _ in range(3 if data else 0):
            data[chance.randrange(len(data))] = chance.choice(b"\0\x0119e\xff")
        return bytes(data)

    for _ in range(25):
        data = damaged(FILES[kind]) if kind == "xls" else edited(FILES[kind], damaged)
        assert upload(d20, data, dry_run="1", worksheet="Party").status_code in (200, 413, 422)
