"""Drafting, sealing and starting an ambush, and writing notes, by clicks alone."""

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, Stage, button, flaws, submit, tab
from tests.support.camp import NUMBERS, Camp


@pytest.fixture(scope="module")
def stage(browser, tmp_path_factory):
    with Stage(browser, tmp_path_factory.mktemp("data")) as stage:
        yield stage


@pytest.mark.parametrize("game", NUMBERS)
def test_a_sealed_ambush(stage, game):
    camp = Camp(stage.site, game)
    page = stage.visit(camp.moderator)
    expect(page.locator(".card.clock")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("Prepar")
    tab(page, "Settings")
    page.get_by_role("link", name="Prepare in private").click()
    if game == "horde":
        submit(page, "Draft an NPC", {"Name": "Boss <b>", "Speed": 5, "Attack": 6, "Defence": 4, "Full stamina": 20})
    else:
        submit(page, "Draft a kind of enemy", {"Name": "Boss <b>", "Life": 33})
    expect(page.locator(".tile[data-key=p1]")).to_be_visible()
    button(page, "Draft an encounter").click()
    dialog = page.locator("dialog")
    dialog.get_by_label("Name of the draft").fill("The bridge")
    dialog.get_by_label("Choose the party when it starts").uncheck()
    if game == "horde":
        dialog.get_by_label("Against").select_option("opponents")
        dialog.locator("[name=opponents][value=p1]").check()
    else:
        dialog.locator("[name='enemies.0.kind']").select_option("boss_b")
        dialog.locator("[name='enemies.0.count']").fill("1")  # The odds against five take seconds each time.
    expect(dialog).to_contain_text("to win")
    button(dialog, "Save").click()
    bridge = page.locator(".tile[data-key=p2]")
    expect(bridge).to_contain_text("to win")

    before = camp.moderator.items("prepared")
    for draft in ("p1", "p2"):
        button(page.locator(f".tile[data-key={draft}]"), "Edit").click()
        button(dialog, "Save").click()
        expect(dialog).to_have_count(0)
    assert camp.moderator.items("prepared") == [{**one, "revision": 2} for one in before]

    button(bridge, "Seal").click()
    expect(bridge).to_contain_text("Sealed at event")
    assert not flaws(page)
    button(bridge, "Start the fight").click()
    expect(page.locator(".card.fight")).to_contain_text("Boss <b>")
    assert camp.ana.get("fights/1/audit")["prepared"][0]["others"] == 0


def test_an_edit_keeps_what_the_form_does_not_ask(stage):
    camp = Camp(stage.site, "d20")
    chief = {"kind": "raider", "label": "Chief", "max_life": 5, "bites": False, "weapons": [{"name": "knife"}]}
    fight = {"party": ["c1"], "enemies": [{"kind": "crawler", "life": 1, "combat": 1}, chief]}
    camp.moderator.post("prepared", {"name": "The gate", "fight": fight})
    camp.fight("c1")
    stage.allowed.append("409")  # It has no odds while Ana is in another fight.
    page = stage.visit(camp.moderator)
    tab(page, "Preparation")
    button(page.locator(".tile[data-key=p1]"), "Edit").click()
    button(page.locator("dialog"), "Remove").click()
    submit(page, None, {"Distance": 2})
    saved = camp.moderator.get("prepared/p1")["fight"]
    assert (saved["party"], saved["enemies"]) == (["c1"], [{**chief, "count": 1, "distance": 2}])


def test_an_edit_keeps_the_gear_of_an_npc(stage):
    camp = Camp(stage.site, "horde")
    npc = camp.moderator.post("prepared", {"name": "Boss", "npc": {**NUMBERS["horde"], "items": {"Rope": 2}}})["npc"]
    page = stage.visit(camp.moderator)
    tab(page, "Preparation")
    submit(page, "Edit", {"Speed": 9})
    assert camp.moderator.get("prepared/p1")["npc"].items() >= {**npc, "speed": 9}.items()


def test_a_note_that_two_edit_loses_nothing_unseen(stage):
    camp = Camp(stage.site, "horde")
    camp.moderator.post("characters/c1/notes", {"note": "moderator", "text": "A traitor."})
    stage.allowed.append("409")
    page = stage.visit(camp.ana, viewport=PHONE)
    page.goto(f"{stage.url}/c/{camp.ana.id}#c1")
    button(page, "Notes").click()
    dialog = page.locator("dialog")
    dialog.locator("textarea").fill("Mine <b>")
    camp.moderator.post("characters/c1/notes", {"text": "Theirs."})
    button(dialog, "Save").click()
    expect(dialog).to_contain_text("Theirs.")
    button(dialog, "Save").click()
    expect(page.locator(".card.sheet")).to_contain_text("Mine <b>")
    expect(page.locator("main")).not_to_contain_text("traitor")
