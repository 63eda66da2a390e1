"""Sheets, rulings on them, and H17."""

import pytest

from tests.rules.horde.table import ANA, BEN, Table, malformed, not_now, only, someone


def values(table, who, *names):
    return tuple(table.sheet(who)[name] for name in names)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"speed": -1}, "speed"),
        ({"attack": 1_001}, "attack"),
        ({"defence": "5"}, "defence"),
        ({"max_stamina": 0}, "max_stamina"),
        ({"stamina": 17}, "stamina"),
        ({"stamina": -16}, "stamina"),
        ({"max_defence": 4}, "defence"),
        ({"armour": 2, "max_armour": 1}, "armour"),
        ({"armour_breaks": 1}, "armour_breaks"),
        ({"rescue": "always"}, "rescue"),
        ({"defense": 5}, "defense"),
    ],
)
def test_a_sheet_that_makes_no_sense_names_its_field(fields, field):
    with malformed(field):
        Table({**ANA, **fields})


@pytest.mark.parametrize(
    "setting", [{"die": 1}, {"die": 101}, {"bite_die": -1}, {"infection_base_hours": 0}, {"defence_recovery": "never"}]
)
def test_a_setting_out_of_range_names_its_field(setting):
    with malformed(f"settings.{next(iter(setting))}"):
        Table(**setting)


def test_a_fight_keeps_the_settings_that_it_began_with():
    table = Table(someone()).meet_one_chance()
    table.give("configure", settings={"die": 20})
    assert only("defence_rolled", table.advance(1)).sides == 10


@pytest.mark.parametrize(("recovery", "after_the_fight"), [("after_fight", 1), ("after_rest", 0)])
def test_defence_comes_back_by_itself_but_armour_needs_a_repair(recovery, after_the_fight):
    table = Table(someone(defence=1, armour=2, armour_breaks=True), defence_recovery=recovery).meet_one_chance(7)
    for _ in range(3):
        table.advance(1)
    with not_now():
        table.give("repair", character="c1")
    table.give("end", reason="Night falls.")
    assert values(table, "c1", "defence", "armour") == (after_the_fight, 0)
    table.give("rest")
    assert values(table, "c1", "defence", "armour") == (1, 0)
    assert only("armour_repaired", table.give("repair", character="c1", points=1)).after == 1
    assert only("armour_repaired", table.give("repair", character="c1")).after == 2
    with not_now():
        table.give("repair", character="c1")


@pytest.mark.parametrize(("full", "before", "after"), [(16, 2, 6), (17, 2, 7), (16, 15, 16), (16, -7, -3)])
def test_a_nights_rest_gives_back_a_quarter_rounded_up(full, before, after):
    table = Table(someone(max_stamina=full, stamina=before))
    healed = only("stamina_changed", table.give("rest"))
    assert (healed.before, healed.after, healed.cause, table.state.clock) == (before, after, "rest", 8 * 60)


def test_only_those_named_or_out_of_fights_rest():
    table = Table(*[someone(stamina=1)] * 3).meet(1, ["c1"])
    with not_now("characters"):
        table.give("rest", characters=["c1"])
    for characters in (["c2", "c2"], ["c9"], []):
        with malformed("characters"):
            table.give("rest", characters=characters)
    table.give("rest", characters=["c2"], hours=0)
    table.give("rest", hours=0)
    assert ([sheet["stamina"] for sheet in table.sheets()], table.state.clock) == ([1, 11, 6], 0)


def test_someone_who_turns_in_the_night_is_not_healed():
    table = Table(someone(stamina=1, infection_hours=8))
    assert only("character_died", table.give("rest", characters=["c1"])).clause == "H15"
    assert values(table, "c1", "status", "stamina") == ("dead", 1)


def test_a_running_campaign_brings_its_wear_along():
    table = Table({**ANA, "defence": 2, "max_defence": 5})
    table.give("rest")
    assert values(table, "c1", "defence") == (5,)


@pytest.mark.parametrize(
    ("ruled", "after"),
    [
        ({"defence": 7}, (7, 7)),
        ({"defence": 1}, (1, 1)),
        ({"max_defence": 6}, (3, 6)),
        ({"max_defence": 1}, (0, 1)),
        ({"defence": 4, "max_defence": 5}, (4, 5)),
    ],
)
def test_a_ruling_sets_the_stat_itself_unless_it_names_the_full_value(ruled, after):
    table = Table({**ANA, "defence": 2, "max_defence": 5})
    table.rule("c1", set=ruled)
    assert values(table, "c1", "defence", "max_defence") == after


def test_a_stat_raised_during_a_fight_outlasts_it():
    table = Table(ANA).meet(1)
    table.rule("c1", set={"defence": 9})
    table.advance()
    assert (table.shown()["status"], *values(table, "c1", "defence")) == ("won", 9)


def test_a_ruling_on_stamina_is_a_stamina_change_like_any_other():
    table = Table(BEN)
    change = only("stamina_changed", table.rule("c1", set={"max_stamina": 10}))
    assert (change.before, change.after, change.cause) == (24, 10, "ruling")
    with malformed("set.stamina"):
        table.rule("c1", set={"stamina": 11})
    assert only("character_died", table.rule("c1", set={"stamina": -10})).cause == "ruling"
