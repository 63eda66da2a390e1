"""The moderator is told before a character's bite checks become public."""

from playwright.sync_api import expect

from tests.pages.stage import button


def test_the_form_for_reinforcements_warns_of_a_pepper_that_is_out(stage):
    moderator = stage.horde(8, version=1, settings={"secret_bites": True, "bite_die": 2})
    for who in ("c1", "c4"):
        moderator.post("fights/1/withdraw", {"who": who, "reason": "Runs."})
    moderator.post("characters/c4/reveal")
    page = stage.visit(moderator)
    button(page, "Reinforce").click()
    dialog = page.get_by_role("dialog")
    for name in ("Ana", "Dia"):
        dialog.get_by_label(name, exact=True).check()
    expect(dialog.locator(".warnings .warn")).to_contain_text(["The secrets of Dia were revealed"])
    expect(dialog.locator(".warnings .warn")).to_have_count(1)
