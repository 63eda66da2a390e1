"""A player sees the flags on their own character, and clears them with one tap."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws
from tests.support.party import seated


def test_a_player_acknowledges_a_ruling_but_not_a_change_of_link(stage):
    moderator = seated(stage.site.campaign(version="latest"))
    page = stage.visit(moderator.invite("Paula", "c1"), viewport=PHONE)
    moderator.post("rulings", {"character": "c1", "set": {"speed": 1}, "reason": "A sprain."})
    expect(page.locator(".note.warn")).to_contain_text("1 change by hand")
    assert flaws(page) == []
    button(page, "I have seen these").click()
    expect(page.locator(".note.warn")).to_have_count(0)
    assert moderator.get("characters/c1")["flags"] == []

    for characters in ([], ["c1"]):
        moderator.post("members/m2", {"characters": characters})
    expect(page.locator(".note.warn")).to_contain_text("1 change by hand")
    expect(page.locator(".note.warn")).to_contain_text("until you have played this character")
    expect(button(page, "I have seen these")).to_have_count(0)
