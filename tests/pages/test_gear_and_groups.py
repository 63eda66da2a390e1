"""Scavenging, a split and a meeting, by clicks alone."""

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, Stage, button, flaws, submit, tab
from tests.support.camp import NUMBERS, Camp, verifies


@pytest.fixture(scope="module")
def stage(browser, tmp_path_factory):
    with Stage(browser, tmp_path_factory.mktemp("data")) as stage:
        yield stage


@pytest.mark.parametrize("game", NUMBERS)
def test_loot_a_gift_a_split_and_a_meeting(stage, game):
    camp = Camp(stage.site, game)
    camp.moderator.post("rulings", {"character": "c4", "infection_hours": 10, "reason": "A scratch."})
    page = stage.visit(camp.moderator)
    expect(page.locator(".card.clock")).to_be_visible()
    for word in ("Stash", "Gear", "group"):
        expect(page.locator("main")).not_to_contain_text(word)

    tab(page, "Settings")
    submit(page, "Hand out loot", {"Item": "Œuf <b>dur", "How many": 6})
    player = stage.visit(camp.ana, viewport=PHONE)
    submit(player, "Gear", {"What happens": "Take from the stash", "Item": "œuf <b>DUR", "How many": 2})
    submit(player, "Gear", {"What happens": "Give to Ben", "Item": "Œuf <b>dur"})
    expect(player.locator(".card.sheet")).to_contain_text("1 × Œuf <b>dur")
    button(player, "Gear").click()
    assert not flaws(player)

    submit(page, "Form a group", {"Name": "Scouts", "Cem": True, "Dia": True})
    tab(page, "Table")
    main = page.locator(".card.clock [data-key=g1]")
    button(main, "Rest").click()
    submit(page, None, {"Hours": 12, "Each eats one": "Œuf <b>dur"})
    expect(page.locator(".card.stash [data-key=g1]")).to_contain_text("4 × Œuf <b>dur")
    assert not flaws(page)
    button(main, "Meet").click()
    expect(page.locator("dialog")).to_contain_text("That reaches the deadline of Dia.")
    submit(page, None)
    expect(page.locator("main")).not_to_contain_text("Scouts")
    assert (camp.everything(), camp.flags().keys()) == ({"Œuf <b>dur": 4}, {("c4", "ruling")})
    assert verifies(camp.ana)
