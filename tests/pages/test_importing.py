"""The import dialog, with pasted text and with a workbook of several worksheets."""

from pathlib import Path

from playwright.sync_api import expect

from tests.pages.stage import button

WORKBOOK = Path(__file__).parents[1] / "api" / "spreadsheets" / "saved" / "party.ods"


def test_a_worksheet_is_chosen_and_pasted_posts_displace_the_file(stage):
    moderator = stage.site.campaign("d20")
    page = stage.visit(moderator)
    stage.allowed.append("422")
    button(page, "Import a spreadsheet").click()
    preview, worksheet = page.locator(".preview"), page.get_by_label("Worksheet")
    expect(worksheet).to_be_hidden()
    page.locator("input[type=file]").set_input_files(WORKBOOK)
    expect(preview).to_contain_text("“Party”, “Faults”")
    worksheet.fill("party")
    expect(preview).to_contain_text("3 characters found")
    expect(preview).to_contain_text("Left out row 8: it is a total.")
    page.get_by_label("Or paste the sheets").fill("Nom, âge: Mira, 31\nVie: 80\n\nNom: Théo\nVie: 60/70")
    expect(preview).to_contain_text("2 characters found")
    expect(worksheet).to_be_hidden()
    page.locator("dialog[open] button[type=submit]").click()
    expect(page.get_by_role("link", name="Théo").first).to_be_visible()
    assert [(one["name"], one["life"]) for one in moderator.items("characters")] == [("Mira", 80), ("Théo", 60)]
