"""A forecast plays as its `tactics` sentence says."""

import pytest

from tests.rules.d20.table import Table, armed, foe


def tactic(table):
    action = table.book.rules.tactic(table.fight().board)
    return action.command, *(getattr(action, name, None) for name in ("weapon", "item", "target"))


def test_an_ally_who_is_down_comes_first():
    table = Table().start([{"life": 1, "items": {"adrenaline": 1, "medkit": 1}}, {}, {"life": 0}])
    assert tactic(table) == ("use", None, "adrenaline", "c3")


@pytest.mark.parametrize(("life", "item"), [(29, "medkit"), (30, None)])
def test_below_a_third_of_their_life_they_take_the_best_cure(life, item):
    table = Table().start({"max_life": 90, "life": life, "items": {"bandage": 1, "medkit": 1, "adrenaline": 1}})
    assert tactic(table)[2] == item


@pytest.mark.parametrize(
    ("weapons", "best", "target"),
    [
        ((), "fists", "e2"),
        (("knife", "hammer"), "hammer", "e2"),  # 14 × 10.5 against 12 × 12.5
        (("machete", "axe"), "axe", "e2"),
        (("axe", "pistol"), "pistol", "e3"),
    ],
)
def test_the_best_weapon_goes_for_the_weakest_in_its_range(weapons, best, target):
    sheet = {"weapons": [{"name": name, "ammo": int(name == "pistol")} for name in weapons]}
    table = Table().start(sheet, foe(), foe(life=9), foe(life=1, distance=1))
    assert tactic(table) == ("attack", best, None, target)


def test_with_nobody_in_range_they_close_in_only_on_those_who_will_not_come():
    assert tactic(Table().start(armed("axe"), foe(distance=1)))[0] == "protect"
    table = Table().start(armed("axe"), foe(distance=1), foe("crawler", distance=3), foe("crawler", distance=2))
    assert tactic(table) == ("approach", None, None, "e3")


def test_enemies_act_by_themselves_and_whoever_is_asked_dodges():
    table = Table().start({"reaction": "ask"}, first="enemies")
    assert tactic(table)[0] == "advance"
    table.advance(7)
    assert table.book.rules.tactic(table.fight().board).reaction == "dodge"
