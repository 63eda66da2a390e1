"""Endings, names and marks say what really happened, and where a rule really comes from."""

import pytest

from tests.projections.telling.test_teller import ana_is_bitten, told
from tests.rules.d20.table import Table, armed, foe
from tests.support.game import Game

WHY = {"reason": "So it goes."}


def marks(game):
    return {step.kind: step.mark for step in told(game)}


def words(game, **file):
    return "\n".join(f"{step.text} {step.sum or ''}" for step in told(game, **file))


def test_someone_left_behind_is_not_told_as_having_got_away():
    game = Table().start([{}, {"life": 0}])
    game.do("flee", "c1", 1)
    assert "Survivor 1 has got away. Survivor 2 is left behind." in words(game)
    assert "The party has got away" not in words(game)


def test_an_enemy_who_fled_is_not_told_as_fallen():
    game = Table().start({})
    game.give("enemy_ruling", enemy="e1", drive_off=True, **WHY)
    assert "No enemy is left in the fight. The party has won." in words(game)


def test_only_enemies_who_share_a_name_are_numbered():
    game = Table().start({}, foe(), foe("brute", label="Boss"), foe())
    game.attack("c1", "e2", "fists", 20)
    assert "attacks Boss with" in words(game)
    assert "appears: Shambler 3." in words(game)


@pytest.mark.parametrize("fight", [None, 1])
def test_own_gear_is_told_by_its_label_and_never_by_its_key(fight):
    game = Table()
    game.give("define_weapon", name="zz_gun", label="9 mm", damage="1d4", ranged=True)
    game.give("define_item", name="zz_egg", label="Œuf dur", life=5)
    game.give("define_item", name="name", label="Name tag", life=1)
    game.give("define_weapon", name="zz_pan", label="Poêle", damage="1d4")
    sheet = armed("zz_gun", ammo=1, life=50, items={"zz_egg": 2, "name": 1})
    game.start([sheet, sheet], foe(**armed("zz_pan")))
    game.attack("c1", "e1", "zz_gun", 20)
    game.do("use", "c2", item="zz_egg")
    game.give("ruling", character="c1", set={"items": {"zz_egg": 5}}, **WHY)
    story = words(game, fight=fight)
    assert "zz" not in story
    assert all(part in story for part in ("9 mm 1 → 0", "Œuf dur 2 → 1", "Poêle", "Name tag 1", "(Œuf dur 5)"))


def test_a_real_die_that_picks_someone_says_which_face_means_whom():
    game = Table().start([{"life": 0}, {}, {}], foe(count=2), first="enemies")
    game.give("advance")
    assert game.shown()["waiting"]["candidates"] == ["c2", "c3"]
    assert "(target). 1 = Survivor 2, 2 = Survivor 3." in words(game)
    assert [one.target for one in game.give("faces", faces=[2]) if one.kind == "attack_declared"] == ["c3"]
    assert game.shown()["waiting"]["candidates"] == []


def test_a_parting_attack_lists_only_those_who_can_strike():
    game = Table().start({}, foe(distance=2), foe(count=2))
    game.give("flee", who="c1", faces=[12])
    assert game.shown()["waiting"]["candidates"] == ["e2", "e3"]


def test_the_rescue_roll_is_a_house_rule_and_the_defence_roll_is_not():
    found = marks(ana_is_bitten())
    assert (found["rescue_attempted"], found["defence_rolled"], found["chance_opened"]) == ("house", "text", "text")


def test_a_rolled_attacker_and_rounding_without_players_are_house_rules():
    game = Game(dice="table")
    for attack, defence in ((5, 1), (4, 1), (1, 2)):
        game.add("Someone", speed=3, attack=attack, defence=defence, max_stamina=30, npc=True)
    game.give("start_fight", party=["c1", "c2"], opponents=["c3"])
    game.give("advance")
    assert game.shown()["waiting"]["candidates"] == ["c1", "c2"]
    game.give("faces", faces=[1])
    assert (marks(game)["margin_counted"], marks(game)["chance_opened"]) == ("house", "house")


def test_d20_numbers_that_the_chapter_does_not_give_are_house_rules():
    party = [armed("hammer"), armed("axe"), {"life": 50, "items": {"bandage": 1}}, {}, {}, {}]
    game = Table().start(party, foe("brute"), climb=True)
    game.attack("c1", "e1", "hammer", 2, 1)
    game.attack("c2", "e1", "axe", 2, 1, aim="legs")
    game.do("use", "c3", item="bandage")
    game.do("improvise", "c4", 3, text="Shouts.", test=10)
    found = marks(game)
    house = ("stunned", "crippled", "attack_declared", "life_changed", "improvisation_tested")
    assert {found[kind] for kind in house} == {"house"}
    assert (found["item_used"], found["improvised"]) == ("text", "text")


@pytest.mark.parametrize(("climb", "mark"), [(False, "text"), (True, "house")])
def test_the_chapter_gives_the_cost_of_a_flight_but_not_of_a_climb(climb, mark):
    game = Table().start({}, climb=climb)
    game.do("flee", "c1", 1)
    assert marks(game)["endurance_changed"] == mark
