"""A moderator reads what an upgrade brings and costs, makes it, and has the new rules at once."""

from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws, submit, tab


def test_an_upgrade_waits_for_the_fight_and_then_lets_the_date_be_removed(stage):
    moderator = stage.horde(8, version=1, date="2031-10-31T18:00")
    page = stage.visit(moderator, viewport=PHONE)
    tab(page, "Settings")
    expect(page.locator(".upgrade")).to_contain_text("You can upgrade when no fight is open.")
    moderator.post("fights/1/end", {"reason": "Dawn."})
    expect(page.locator(".upgrade")).not_to_contain_text("no fight is open")
    button(page, "See what is new").click()
    for said in ("new secret dice", "cannot be undone", "none of them can be rewound", "newer verifier"):
        expect(page.get_by_role("dialog")).to_contain_text(said)
    assert flaws(page) == []
    submit(page, None)
    expect(page.locator(".upgrade")).to_have_count(0)
    page.get_by_label("The date in the game now").fill("")
    button(page, "Save").click()
    expect(page.locator(".notice", has_text="Saved.")).to_be_visible()
    assert (moderator.get()["version"], moderator.get()["date"]) == (moderator.get()["latest_version"], None)


def test_orders_are_saved_at_once_while_a_real_die_is_awaited(stage):
    moderator = stage.horde(18, dice="table")
    assert moderator.post("fights/1/advance")["waiting"]["for"] == "faces"
    page = stage.visit(moderator)
    page.get_by_role("link", name="Ana").first.click()
    page.get_by_role("combobox", name="When an ally needs rescuing").select_option(label="Never ask me")
    button(page, "Save the orders").click()
    expect(page.locator(".notice")).to_have_text("Saved.")
    assert moderator.get("characters/c1")["rescue"] == "never"
