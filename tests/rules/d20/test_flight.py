"""D12 to D16."""

import pytest

from tests.rules.d20.table import MISS, Table, armed, foe

CRAWLER = foe("crawler")


def test_a_sealed_place_refuses_even_a_free_flight_until_a_door_is_broken_open():
    table = Table().start({}, CRAWLER, sealed=True, description="A cellar")
    assert table.move("flee", "c1")["refused"] == table.refusal("flee", who="c1").message
    assert table.move("flee", "c1")["cause"] == "sealed"
    table.do("place", place={"sealed": False}, reason="The door gives.")
    assert (table.discretion, table.shown()["place"]["description"]) == ("place", "A cellar")
    table.do("flee", "c1")


@pytest.mark.parametrize(
    ("weapon", "ammo", "refused"), [("pistol", 1, True), ("pistol", 0, False), ("crossbow", 1, False)]
)
def test_no_cover_refuses_only_before_a_loaded_firearm(weapon, ammo, refused):
    table = Table().start({}, foe("raider", **armed(weapon, ammo=ammo)), no_cover=True)
    assert table.move("flee", "c1").get("cause") == ("no_cover" if refused else None)


def test_walking_away_from_the_crippled_is_free_even_for_the_exhausted():
    table = Table().start({"life": 1, "endurance": 0}, CRAWLER, foe(), climb=True)
    table.rule("e2", life=0)
    assert table.do("flee", "c1")["flight_declared"].clause == "D13"
    assert table.status == "escaped"


def test_a_crippled_enemy_with_a_crossbow_is_not_walked_away_from():
    assert Table().start({}, foe("crawler", **armed("crossbow", ammo=1))).move("flee", "c1")["way"] == "test"


@pytest.mark.parametrize(
    ("difficulty", "party", "cause"),
    [
        ("normal", [{"life": 49}], "low"),
        ("normal", [{"life": 50, "endurance": 5}], None),
        ("normal", [{"life": 49}, {"endurance": 4}, {"life": 0}], "low"),
        ("normal", [{"life": 49}, {}], None),
        ("easy", [{"life": 25, "endurance": 3}], None),
        ("easy", [{"life": 24}, {"endurance": 2}], "low"),
        ("normal", [{"endurance": 0}, {}], "exhausted"),
    ],
)
def test_a_side_that_is_low_all_over_cannot_run(difficulty, party, cause):
    assert Table(difficulty=difficulty).start(party).move("flee", "c1").get("cause") == cause


def test_being_low_is_judged_as_the_turn_begins():
    table = Table().start([{}, {"life": 10}])
    table.do("flee", "c1", 1)
    table.do("flee", "c2", 1)
    table = Table().start([{"life": 40, "items": {"medkit": 1}}, {"life": 40}])
    table.do("use", "c1", item="medkit", target="c2")
    assert table.refusal("flee", who="c2").cause == "low"


@pytest.mark.parametrize(("face", "status"), [(7, "fled"), (8, "able")])
def test_a_climb_costs_2_either_way_and_has_no_parting_attack(face, status):
    table = Table().start({"climbing": 7}, foe("brute"), climb=True, flee_modifier=5)
    table.do("flee", "c1", face)
    assert (table["c1"]["status"], table["c1"]["endurance"]) == (status, 8)


def test_an_escape_cites_the_line_that_decided_it():
    assert Table().start({}, CRAWLER).do("flee", "c1")["escaped"].clause == "D13"
    assert Table().start({}, climb=True).do("flee", "c1", 1)["escaped"].clause == "D14"
    lured = Table().start([armed("pistol", ammo=1), {}])
    lured.attack("c1", "e1", "pistol", MISS, lure=True)
    assert lured.do("flee", "c2")["escaped"].clause == "D15"
    assert Table().start({}).do("flee", "c1", 1)["escaped"].clause == "D16"


def test_running_from_the_stunned_takes_no_test_but_the_usual_cost():
    table = Table().start([armed("hammer"), {}], foe("brute"))
    table.attack("c1", "e1", "hammer", 1, 1)
    table.do("flee", "c2")
    assert (table["c2"]["status"], table["c2"]["endurance"]) == ("fled", 7)


@pytest.mark.parametrize(("kind", "way"), [("shambler", "lured"), ("raider", "test")])
def test_anothers_lure_opens_the_way_unless_an_opponent_is_intelligent(kind, way):
    table = Table().start([armed("pistol", ammo=1), {}], foe(), foe(kind))
    table.attack("c1", "e1", "pistol", MISS, lure=True)
    assert table.move("flee", "c2")["way"] == way


@pytest.mark.parametrize(
    ("faces", "status"), [((5,), "fled"), ((6, MISS), "fled"), ((10, MISS), "fled"), ((11,), "able")]
)
def test_fleeing_shamblers_at_endurance_5(faces, status):
    table = Table().start({"endurance": 5})
    table.do("flee", "c1", *faces)
    assert (table["c1"]["status"], table["c1"]["endurance"]) == (status, 3)


def test_wounds_smoke_and_the_place_add_to_the_number_and_wounds_lower_the_cost():
    smoker = {"items": {"smoke": 1}}
    table = Table().start([smoker, smoker, {"endurance": 5}], foe("brute", life=40), flee_modifier=-1)
    table.do("use", "c1", item="smoke")
    table.do("use", "c2", item="smoke")
    assert table.do("flee", "c3", 11)["flight_rolled"].number == 11
    assert table["c3"]["endurance"] == 3


def test_the_cost_is_the_highest_among_the_able_and_is_paid_down_to_0():
    table = Table().start([{}, {"endurance": 1}], foe(), foe("soldier"), first="party")
    table.do("flee", "c1", 20)
    table.do("flee", "c2", 1)
    assert (table["c1"]["endurance"], table["c2"]["endurance"]) == (6, 0)


@pytest.mark.parametrize(("modifier", "face", "result"), [(10, 20, "clean"), (-20, 1, "failed")])
def test_1_and_20_are_nothing_special_in_a_flight(modifier, face, result):
    assert Table().start({}, flee_modifier=modifier).do("flee", "c1", face)["flight_rolled"].result == result


def test_the_parting_attack_comes_from_those_who_can_reach_and_meets_a_tired_dodge():
    table = Table().start([{}, {}], foe(distance=1), foe(), foe("soldier", distance=4), first="party")
    events = table.do("flee", "c1", 11, 2, 5, 1)
    assert (events["attack_declared"].who, events["ammo_spent"].left, events["dodge_rolled"].number) == ("e3", 7, 6)
    table.advance()
    assert table.waits == ("action", ["e1", "e2", "e3"])


def test_there_is_no_parting_attack_without_a_candidate():
    table = Table().start({}, foe(distance=1))
    assert not table.move("flee", "c1")["parting_attack"]
    assert table.do("flee", "c1", 15)["escaped"].cause == "unpursued"


def test_a_runner_brought_down_by_the_parting_attack_stays():
    table = Table(bite_die=0).start([{"life": 5, "reaction": "take"}, {}])
    assert "flight_cut_short" in table.do("flee", "c1", 11, 5, 5)
    assert table["c1"]["status"] == "down"


def test_a_runner_whose_counter_kills_the_last_enemy_has_won():
    table = Table().start({"unarmed": True, "reaction": "ask"}, foe(life=11, max_life=11))
    table.rule("e1", life=6)
    table.do("flee", "c1", 11, 5)
    table.do("react", "c1", 5, 6, reaction="counter")
    assert (table.status, table["c1"]["status"]) == ("won", "able")


def test_each_sides_reaction_counts_anew_after_a_parting_attack():
    table = Table().start({})
    table.do("protect", "c1")
    table.advance(3, 1)
    assert "dodge_rolled" in table.do("flee", "c1", 11, 3, 1)


def test_a_raider_runs_past_whoever_can_reach_its_own_distance():
    table = Table().start([armed("axe"), armed("crossbow", ammo=1)], foe("raider", distance=1), first="enemies")
    assert table.refusal("flee", who="e1", then="hide").field == "then"
    assert table.do("flee", "e1", 9, MISS)["attack_declared"].who == "c2"
    assert (table.status, table["e1"]["endurance"]) == ("won", 5)
