"""Forms keep what others did meanwhile, warn of what the rules would do, and take an emptied field at its word."""

import re

import pytest
from playwright.sync_api import expect

from tests.pages.stage import button, flaws, play, submit, tab

REASON = {"Reason": "So it is."}
SHAMBLER = {"enemies": [{"kind": "shambler"}], "first": "party"}


def d20(stage, *sheets, **campaign):
    moderator = stage.site.campaign("d20", **campaign)
    for name, sheet in zip(("Ana", "Ben", "Cem"), sheets, strict=False):
        moderator.post("characters", {"name": name, **sheet})
    return moderator


def sheet_page(stage, moderator, name="Ana", **options):
    page = stage.visit(moderator, **options)
    page.get_by_role("link", name=name).first.click()
    return page


def rule(moderator, who, **ruling):
    moderator.post("rulings", {"character": who, **ruling, "reason": "Meanwhile."})


def refused_by_the_browser(page, label):
    return page.get_by_label(label, exact=True).evaluate("(control) => control.validity.valueMissing")


def test_a_ruling_on_the_dead_brings_them_back_only_if_it_says_so(stage):
    moderator = stage.horde(version=1)
    page = sheet_page(stage, moderator)
    rule(moderator, "c1", fate="dead")
    expect(page.locator(".sheet")).to_contain_text("Dead")
    stage.allowed.append("409")
    button(page, "Ruling").click()
    page.get_by_label("Name", exact=True).fill("Anna")
    expect(page.locator(".warnings")).to_contain_text("only be changed by a ruling that brings them back")
    expect(submit(page, None, REASON, stays=True).locator(".refusal")).to_contain_text("Ana is dead.")
    assert moderator.get("characters/c1")["status"] == "dead"


def test_a_change_to_a_list_is_made_to_the_list_as_it_has_become(stage):
    moderator = d20(stage, {"life": 50, "items": {"medkit": 1}, "weapons": [{"name": "pistol", "ammo": 6}]})
    page = sheet_page(stage, moderator)
    button(page, "Ruling").click()
    button(page, "Add an item").click()
    page.get_by_role("combobox", name="Item").last.select_option(label="Food")
    page.get_by_label("Ammunition").fill("10")
    moderator.post("characters/c1/use", {"item": "medkit"})
    rule(moderator, "c1", set={"weapons": [{"name": "pistol", "ammo": 4}, {"name": "axe"}]})
    stage.allowed.append("409")
    dialog = submit(page, None, REASON, stays=True)
    expect(dialog.locator(".moved li")).to_have_text(
        ["Life now 50 → 90", "Weapons Pistol 6 → Pistol 4, Axe 0", "Items Medkit 1 → Medkit 0"]
    )
    assert flaws(page) == []
    submit(page, None)
    sheet = moderator.get("characters/c1")
    assert (sheet["life"], sheet["items"]) == (90, {"medkit": 0, "food": 1})
    assert sheet["weapons"] == [{"name": "pistol", "ammo": 8}, {"name": "axe", "ammo": 0}]


def test_the_warning_about_time_follows_the_clock_and_an_empty_rest_is_no_night(stage):
    moderator = stage.horde()
    rule(moderator, "c1", infection_hours=6)
    page = stage.visit(moderator)
    submit(page, "Rest", {"Hours": ""}, stays=True)
    assert refused_by_the_browser(page, "Hours")
    button(page, "Cancel").click()
    with page.expect_response("**/dry-run"):
        button(page, "Let time pass").click()
    expect(page.locator("dialog .warnings")).to_be_empty()
    moderator.post("clock/advance", {"hours": 3})
    expect(page.locator("dialog .warnings")).to_have_text("That reaches the deadline of Ana.")
    stage.allowed.append("409")
    expect(submit(page, None, stays=True).locator(".moved")).to_contain_text("Clock Day 1, 00:00 → Day 1, 03:00")
    assert moderator.get()["clock"] == 180


def test_a_stale_rewind_shows_what_else_it_would_take_back(stage):
    moderator = d20(stage, {}, {}, dice="table")
    start = moderator.post("fights", {"party": ["c1", "c2"], **SHAMBLER})["size"]
    attack = {"target": "e1", "weapon": "fists"}
    moderator.post("fights/1/attack", {"who": "c1", **attack, "faces": [19]})
    page = stage.visit(moderator)
    button(page, "Rewind").click()
    moments = page.get_by_role("combobox", name="Back to just before")
    expect(moments.locator("option")).to_have_count(1)
    moderator.post("fights/1/attack", {"who": "c2", **attack, "faces": [18]})
    stage.allowed.append("409")
    moved = submit(page, None, REASON, stays=True).locator(".moved li")
    expect(moved).to_have_text([re.compile("Also taken back.*Ben attacks Shambler.*d20 = 18")])
    expect(moments.locator("option")).to_have_count(2)
    submit(page, None)
    assert [span["after"] for span in moderator.get("fights/1")["undone"]] == [start]


@pytest.mark.whole_odds
def test_the_odds_of_a_set_up_follow_the_sheets(stage):
    moderator = d20(stage, {"max_life": 1, "combat": 0})
    page = stage.visit(moderator)
    button(page, "Set up a fight").click()
    figure = page.locator(".answer:not(.pending) .odds-figure b")
    expect(figure).to_have_text("0%")
    rule(moderator, "c1", set={"max_life": 9_000, "life": 9_000, "combat": 19, "weapons": [{"name": "axe"}]})
    expect(figure).to_have_text("100%")


def test_a_click_that_outruns_a_warning_only_shows_it(stage):
    moderator = stage.horde()
    rule(moderator, "c1", infection_hours=6)
    page = stage.visit(moderator)
    button(page, "Let time pass").click()
    page.locator("dialog form").evaluate("(form) => { form.elements.hours.value = 7; form.requestSubmit() }")
    expect(page.locator("dialog .warnings")).to_have_text("That reaches the deadline of Ana.")
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    assert moderator.get()["clock"] == 0
    submit(page, None)
    assert moderator.get("characters/c1")["status"] == "dead"


def test_an_hour_of_rest_is_no_night_and_a_newcomer_brings_no_enemies(stage):
    moderator = d20(stage, {"life": 50, "endurance": 1}, {}, version=1)
    page = stage.visit(moderator)
    submit(page, "Rest", {"Hours": 1})
    assert [moderator.get("characters/c1")[pool] for pool in ("life", "endurance")] == [50, 3]
    button(page, "Rest").click()
    page.get_by_label("Hours", exact=True).fill("2")
    page.get_by_label("A night's sleep").check()
    expect(page.locator("dialog .warnings")).to_have_text("That heals as much as a whole night, in only 2 h.")
    button(page, "Cancel").click()
    moderator.post("fights", {"party": ["c1"], **SHAMBLER})
    submit(page, "Reinforce", {"Ben": True, **REASON})
    assert {one["id"] for one in moderator.get("fights/1")["combatants"]} == {"c1", "c2", "e1"}


def test_a_short_rest_that_heals_like_a_night_is_warned_of_in_the_horde_game_too(stage):
    moderator = stage.horde(version=1)
    rule(moderator, "c1", set={"stamina": 5})
    page = stage.visit(moderator)
    button(page, "Rest").click()
    page.get_by_label("Hours", exact=True).fill("1")
    expect(page.locator("dialog .warnings")).to_have_text("That heals as much as a whole night, in only 1 h.")


def test_an_emptied_field_clears_its_value_or_is_refused(stage):
    moderator = d20(stage, {}, version=1)
    moderator.post("settings", {"date": "2031-10-31T18:00"})
    moderator.post("library/weapons", {"name": "spear", "label": "Spear", "damage": "1d20", "to_hit": 2, "stuns": 3})
    moderator.post("fights", {"party": ["c1"], "place": {"flee_modifier": 3, "description": "Fog"}, **SHAMBLER})
    page = stage.visit(moderator)
    submit(page, "Change the place", {"Modifier to flight": "", "Description": "", **REASON})
    place = moderator.get("fights/1")["place"]
    assert (place["flee_modifier"], place["description"]) == (0, "")
    tab(page, "Library")
    submit(page, "Spear", {"To hit": "", "Stuns on 1 to": ""})
    spear = moderator.get("library")["weapons"][-1]
    assert (spear["to_hit"], spear["stuns"], spear["damage"]) == (0, 0, "1d20")
    button(page, "Add an enemy").click()
    expect(page.get_by_label("Life", exact=True)).to_have_value("100")
    button(page, "Cancel").click()
    tab(page, "Settings")
    page.get_by_label("The date in the game now").fill("")
    assert refused_by_the_browser(page, "The date in the game now")


def test_an_emptied_guard_is_no_guard(stage):
    moderator = stage.horde()
    moderator.post("characters/c1/orders", {"rescue_min_guard": 4})
    page = sheet_page(stage, moderator)
    page.get_by_text("Conditions").click()
    page.get_by_label("Lowest guard for stepping in at once").fill("")
    button(page, "Save the orders").click()
    expect(page.locator(".notice")).to_have_text("Saved.")
    assert moderator.get("characters/c1")["rescue_min_guard"] == 0


def test_an_item_goes_to_whom_the_list_shows_and_the_choice_ends_with_the_fight(stage):
    moderator = d20(stage, {"life": 50, "items": {"bandage": 3}}, {"life": 50}, {"life": 50})
    fight = {"party": ["c1", "c2", "c3"], **SHAMBLER}
    moderator.post("fights", fight)
    page = stage.visit(moderator)
    target = page.get_by_role("combobox", name="Items on")
    for who in ("c2", "c1", "c3"):
        target.select_option(who)
    rule(moderator, "c3", set={"life": 0})
    expect(target.locator("option")).to_have_count(2)
    expect(target).to_have_value("c1")
    target.select_option("c2")
    play(page, button(page, "Bandage"))
    assert [sheet["life"] for sheet in moderator.items("characters")] == [50, 65, 0]
    moderator.post("fights/1/end", {"reason": "Enough."})
    moderator.post("fights", fight)
    expect(page.locator(".fight h2")).to_contain_text("Fight 2")
    expect(target).to_have_value("c1")


def test_a_wasted_item_and_an_effort_beyond_someones_strength_are_warned_of(stage):
    moderator = d20(stage, {"items": {"bandage": 1}}, version=1)
    wasted = "That would use up the item, and change nothing for Ana."
    page = sheet_page(stage, moderator)
    warnings = page.locator("dialog .warnings")
    button(page, "Use an item").click()
    expect(warnings).to_have_text(wasted)
    button(page, "Cancel").click()
    moderator.post("fights", {"party": ["c1"], **SHAMBLER})
    tab(page, "Table")
    button(page, "Bandage").click()
    expect(warnings).to_have_text(wasted)
    button(page, "Cancel").click()
    button(page, "Improvise").click()
    page.get_by_label("Cost in endurance").fill("50")
    expect(warnings).to_have_text("That costs 50 endurance, and Ana has only 10.")
    assert moderator.get("characters/c1")["items"] == {"bandage": 1}


@pytest.mark.parametrize(
    ("worn", "typed", "wanted"),
    [
        (5, {"Defence": 7, "Armour": 2}, (7, 7, 2, 2)),
        (5, {"Defence": 3}, (3, 3, 0, 0)),
        (5, {"Defence": 3, "Unworn defence": 5}, (3, 5, 0, 0)),
        (3, {"Defence": 4}, (4, 5, 0, 0)),
        (3, {"Unworn defence": 4}, (2, 4, 0, 0)),
    ],
)
def test_a_ruling_on_defence_or_armour_changes_the_stat(stage, worn, typed, wanted):
    moderator = stage.horde()
    rule(moderator, "c1", set={"defence": worn, "max_defence": 5})
    submit(sheet_page(stage, moderator), "Ruling", {**typed, **REASON})
    sheet = moderator.get("characters/c1")
    assert tuple(sheet[name] for name in ("defence", "max_defence", "armour", "max_armour")) == wanted
