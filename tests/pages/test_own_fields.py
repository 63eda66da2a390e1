"""A whole sheet is imported, its fields are filled in, and a player submits a character."""

from pathlib import Path

from playwright.sync_api import expect

from tests.pages.devices import Device
from tests.pages.stage import PHONE, button

GERMAN = Path(__file__).parents[2] / "examples" / "d20-party-de.csv"


def send(page):
    page.locator("dialog[open] button[type=submit]").click()


def test_a_whole_sheet_is_shown_imported_and_updated(stage):
    moderator = stage.site.campaign("d20", version="latest")
    page = stage.visit(moderator)
    button(page, "Import a spreadsheet").click()
    page.locator("input[type=file]").set_input_files(GERMAN)
    preview = page.locator(".preview")
    for words in ("Glück (Counter up to 5)", "New groups: Bunker", "each with a link: Martin", "Brecheisen"):
        expect(preview).to_contain_text(words)
    expect(page.get_by_label("Notizen")).not_to_be_checked()
    page.get_by_label("Erfahrung").uncheck()
    expect(preview).to_contain_text("Columns that are left out: Erfahrung")
    page.set_viewport_size({"width": 1200, "height": 1500})
    send(page)
    expect(page.get_by_label("Sabine")).to_contain_text("#token=")
    assert [one["name"] for one in moderator.get()["fields"]] == ["Schleichen", "Glück", "Fertigkeiten"]
    assert "verraten" in moderator.get("characters/c3/notes")["moderator"]["text"]
    assert b"verraten" not in moderator.download("export")
    button(page.locator("dialog[open]"), "Close").click()

    button(page, "Import a spreadsheet").click()
    page.get_by_label("Or paste the sheets").fill("Name;Kampf;Glück\ncem;15;1 von 6")
    expect(preview.get_by_role("row", name="Cem Combat 13 15")).to_be_visible()
    send(page)
    expect(page.get_by_text("1 character updated.")).to_be_visible()
    assert moderator.get("characters/c3")["combat"] == 15


def test_a_player_submits_a_character_and_changes_what_they_may(stage):
    moderator = stage.site.campaign("d20", version="latest")
    moderator.post("fields", {"name": "Stealth", "kind": "number"})
    moderator.post("fields", {"name": "Looks", "kind": "text", "player_may": True})
    device = Device(stage, moderator.invite("Pia"), viewport=PHONE)
    desk, phone = stage.visit(moderator), device.page
    desk.evaluate("location.hash = '#settings'")
    button(desk, "Add a field to the sheets").click()
    dialog = desk.locator("dialog[open]")
    dialog.get_by_label("Name", exact=True).fill("Luck")
    dialog.get_by_label("Number with a maximum").check()
    dialog.get_by_label("Maximum", exact=True).fill("5")
    dialog.get_by_label("Players may change it").check()
    send(desk)
    expect(desk.locator(".own-fields")).to_contain_text("Counter up to 5")
    desk.evaluate("location.hash = '#table'")

    device.show(moderator.get()["size"])
    button(phone, "Submit a character").click()
    for label, value in {"Name": "Cleo", "Stealth": "12", "Luck (0–5)": "4", "Looks": "Tall."}.items():
        phone.get_by_label(label, exact=True).fill(value)
    send(phone)
    expect(desk.locator(".submissions")).to_contain_text("Tall.")
    button(desk, "Accept").click()

    button(phone, "Fill in").click()
    expect(phone.get_by_label("Stealth")).to_have_count(0)
    phone.get_by_label("Luck (0–5)").fill("0")
    phone.get_by_role("textbox", name="Looks").fill("")
    send(phone)
    expect(phone.locator("dialog[open]")).to_have_count(0)
    assert moderator.get("characters/c1")["fields"] == {"f1": {"number": 12}, "f3": {"number": 0}}
    device.write("submissions", {"character": {"name": "Dan", "items": {"Öl": 1}, "weapons": [{"name": "axe"}]}})
    assert device.disturbances() == []
