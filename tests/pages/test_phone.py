"""What a phone shows without scrolling, in the language with the longest words."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, submit, tab

ROWS = "new Set([...document.querySelectorAll('.tabs a')].map((link) => link.getBoundingClientRect().bottom)).size"


def test_a_moderator_has_one_row_of_tabs_and_the_next_step_in_sight(stage):
    moderator = stage.site.campaign("d20")
    moderator.post("characters", {"name": "Ana"})
    moderator.post("prepared", {"name": "Boss", "npc": {}})
    page = stage.visit(moderator, viewport=PHONE, locale="de-DE")
    expect(page.locator(".tabs a")).to_have_text(["Tisch", "Vorbereitung", "Archiv", "Verwaltung"])
    assert page.evaluate(ROWS) == 1
    for name in ("Beweis", "Einstellungen"):
        tab(page, name)
        expect(page.locator("[aria-current=page]")).to_have_text(name)
        assert page.evaluate(ROWS) == 2

    tab(page, "Tisch")
    button(page, "Kampf aufstellen").click()
    expect(page.locator(".odds-figure")).to_be_visible()
    assert page.get_by_role("dialog").evaluate("dialog => dialog.scrollHeight > dialog.clientHeight")
    expect(button(page, "Kampf beginnen")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Ana").click()
    submit(page, "Beschluss", {"Grund": "Nichts."}, stays=True)
    expect(page.get_by_text("Du hast nichts geändert.")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 1280, "height": 740})
    expect(page.locator(".tabs a")).to_have_count(10)

    page.set_viewport_size(PHONE)
    page.goto(stage.url)
    expect(page.locator(".known")).to_be_in_viewport(ratio=1)
    expect(page.locator(".known")).to_contain_text("Spielleitung")
