"""A fight is named, found in the log, and cited in the memorial."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button


def test_a_named_fight_and_a_death_are_found_again(stage):
    moderator = stage.horde(zombies=4, version="latest")
    moderator.post("fights/1/end", {"reason": "Dawn."})
    moderator.post("rulings", {"character": "c2", "fate": "dead", "reason": "The roof fell."})
    page = stage.visit(moderator, "/fights/1", viewport=PHONE)
    button(page, "Fight 1").click()
    page.get_by_label("Name", exact=True).fill("Die <b>Brücke</b>")
    button(page, "Save").click()
    expect(page.locator("h1")).to_contain_text("Fight 1: Die <b>Brücke</b>")

    page.goto(stage.link(moderator))
    page.get_by_text("Dead and retired (1)").click()
    expect(page.locator(".epitaph")).to_contain_text("died by the moderator's ruling")

    page.evaluate("location.hash = '#log'")
    box = page.get_by_label("Search the log")
    expect(box).to_be_visible()
    expect(page.locator(".log select")).to_have_count(0)
    box.fill("BRUCKE")
    box.press("Enter")
    expect(page.locator(".log .step-text")).to_have_text(["Fight 1 is called “Die <b>Brücke</b>”."])
    page.locator(".log [name=kind]").select_option(label="Rulings")
    expect(page.locator(".log")).to_contain_text("Nothing found")
    box.fill("")
    expect(page.locator(".log .step")).to_have_count(1)
    expect(page.locator(".log .step")).to_contain_text("The roof fell.")
