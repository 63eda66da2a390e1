"""The moderator asks for a roll and rolls in secret, and a player answers with one button."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button


def skill_roll(page, way):
    button(page, "Skill roll").click()
    dialog = page.locator("dialog[open]")
    dialog.get_by_text("Ana").click()
    dialog.get_by_label("What for").fill("The fence")
    dialog.locator("[name=against]").select_option("climbing")
    dialog.locator("[name=way]").select_option(way)
    dialog.locator("button[type=submit]").click()
    expect(dialog).to_have_count(0)


def test_a_roll_is_asked_for_and_a_secret_one_is_revealed(stage):
    moderator = stage.site.campaign("d20", version="latest")
    moderator.post("characters", {"name": "Ana", "climbing": 20})
    player = moderator.invite("Pia", "c1")
    page = stage.visit(moderator)
    expect(button(page, "Roll")).to_be_visible()
    expect(button(page, "Skill roll")).to_have_count(0)
    page.evaluate("location.hash = 'settings'")
    skill_roll(page, "ask")
    page.evaluate("location.hash = 'table'")
    expect(button(page, "Call it off")).to_be_visible()

    phone = stage.visit(player)
    phone.set_viewport_size(PHONE)
    expect(button(phone, "Roll 1d20")).to_be_visible()
    button(phone, "Roll 1d20").click()
    expect(phone.locator(".rolled")).to_contain_text("Success needs Climbing 20 or less")
    dialog = phone.locator("dialog[open]")
    button(phone, "Skill roll").click()
    dialog.locator("[name=way]").select_option("secret")
    dialog.locator("button[type=submit]").click()
    phone.get_by_text("Secret rolls").click()
    button(phone.locator(".rolls"), "Reveal").click()
    expect(button(phone, "Copy this roll")).to_be_visible()
    expect(phone.get_by_role("alert").filter(has_text="log")).to_have_count(0)
    assert "secret_rolls" not in moderator.get()
