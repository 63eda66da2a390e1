"""A game that has only its rules is played on pages made from its schemas."""

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, Stage, button, flaws, play, submit, tab
from tests.support import barricade
from tests.support.http import HOST_TOKEN
from tests.support.skirmish import logged


@pytest.fixture
def stage(browser, tmp_path, tmp_path_factory, monkeypatch):
    modules = tmp_path_factory.mktemp("games")
    barricade.register(monkeypatch, modules)
    barricade.register_siege(monkeypatch, modules)
    with Stage(browser, tmp_path) as stage:
        yield stage


@pytest.mark.whole_odds
def test_barricade_is_played_from_the_front_page_to_its_replay(stage):
    page = stage.browser(viewport=PHONE)
    page.goto(stage.url)
    page.get_by_label("Campaign's name").fill("The farm")
    page.get_by_role("radio", name="Barricade").check()
    page.get_by_label("Bite die").fill("0")
    page.get_by_label("Host's token").fill(HOST_TOKEN)
    button(page, "Create the campaign").click()
    submit(page, "Add a character", {"Name": "Ana", "Nerve": 5})
    button(page, "Import a spreadsheet").click()
    party = {"name": "party.csv", "mimeType": "text/csv", "buffer": b"Name;Nerve\nBen;4\n"}
    page.locator("[type=file]").set_input_files(party)
    expect(page.get_by_role("dialog")).to_contain_text("Ben")
    submit(page, None)

    button(page, "Set up a fight").click()
    page.get_by_label("Nights").fill("3")
    expect(page.locator(".odds-figure")).to_contain_text("100%")
    expect(page.locator(".forecast")).to_contain_text("between 99% and 100%")
    submit(page, None)
    for _ in range(3):
        play(page, button(page, "Advance"))
    expect(page.locator(".card.fight h2")).to_contain_text("Won")
    assert flaws(page) == []

    page.get_by_role("link", name="Replay").click()
    expect(page.locator("main")).to_contain_text("nerve tested")
    expect(page.get_by_role("list", name="Nerve")).to_contain_text("Ben")
    assert flaws(page) == []


def test_settings_orders_rulings_and_a_games_own_commands_have_forms(stage):
    moderator = stage.site.campaign("siege")
    moderator.post("characters", {"name": "Ana", "nerve": 2})
    page = stage.visit(moderator)
    submit(page, "Add a character", {"Name": "Ben", "Nerve": 3, "Kit": '["rope"]'})
    submit(page, "Toll")
    tab(page, "Settings")
    page.get_by_label("Planks").fill("7")
    button(page, "Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert moderator.get()["settings"]["planks"] == 7

    page.evaluate("location.hash = 'c2'")
    submit(page, "Calm down")
    assert moderator.get("characters/c2")["nerve"] == 5
    submit(page, "Ruling", {"Reason": "A find.", "Nerve": 4, "Kit": '["rope", "axe"]'})
    page.get_by_role("combobox", name="Post").select_option(label="Back window")
    with page.expect_response("**/orders"):
        button(page, "Save the orders").click()
    assert {"nerve": 4, "kit": ["rope", "axe"], "post": "back_window"}.items() <= moderator.get("characters/c2").items()

    moderator.post("fights", {"party": ["c1"], "nights": 9})
    tab(page, "Table")
    expect(page.locator(".card.fight .facts")).to_have_text("Nights left9")
    submit(page, "Reinforce", {"Ben": True, "Reason": "Help comes."})
    player = stage.visit(moderator.invite("Pat", "c2"), viewport=PHONE)
    submit(player, "Shout", {"Who": "Ben", "Words": "Here!"})
    expect(button(player, "Advance")).to_have_count(0)
    assert [one["words"] for one in logged(moderator, "shouted")] == ["Dong.", "Here!"]
    assert flaws(player) == []
