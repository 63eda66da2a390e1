"""The shortest way from a host's link to the first blow."""

import pytest
from playwright.sync_api import expect

from tests.pages.stage import button
from tests.support.http import HOST_TOKEN

# What `clicks_to_the_first_blow` counted on a server of release 1.0.0.
FIRST_RELEASE = {"Horde": 11, "d20": 8}
SHEETS = {"Horde": {"Speed": "6", "Attack": "7", "Defence": "5", "Full stamina": "16"}, "d20": {}}
BLOWS = {"Horde": ("Play round 1", "a zombie goes for Ana"), "d20": ("Fists", "Ana attacks")}
COUNTING = "addEventListener('pointerdown', () => { sessionStorage.clicks = Number(sessionStorage.clicks ?? 0) + 1 })"


def clicks_to_the_first_blow(page, link, rules):
    """With one character, and every default left as it is. A field costs a click unless it has the focus."""

    def enter(within, label, text):
        field = within.get_by_label(label, exact=True)
        if not field.evaluate("field => field === document.activeElement"):
            field.click()
        page.keyboard.type(text)

    page.add_init_script(COUNTING)
    page.goto(link)
    enter(page, "Campaign's name", "The Last Ferry")
    page.get_by_role("radio", name=rules).check()
    button(page, "Create the campaign").click()
    button(page, "Add a character").click()
    for label, text in {"Name": "Ana", **SHEETS[rules]}.items():
        enter(page.get_by_role("dialog"), label, text)
    move, told = BLOWS[rules]
    for name in ("Add", "Set up a fight", "Start the fight"):
        button(page, name).click()
    expect(page.locator(".prompt")).to_be_visible()
    button(page, move).click()
    expect(page.locator(".latest")).to_contain_text(told)
    return int(page.evaluate("sessionStorage.clicks"))


@pytest.mark.parametrize("rules", FIRST_RELEASE)
def test_a_first_fight_takes_no_more_clicks_than_in_the_first_release(stage, rules):
    clicks = clicks_to_the_first_blow(stage.browser(), f"{stage.url}/#host={HOST_TOKEN}", rules)
    assert 0 < clicks <= FIRST_RELEASE[rules]
