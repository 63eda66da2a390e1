"""P2 to P6 in the d20 rules, with typed dice."""

import pytest

from projections.telling.orders import read_back
from tests.rules.d20.table import MISS, Table, armed, foe
from tests.rules.pace.test_horde import flags
from tracker.rules.campaign.running import MAX_IN_A_ROW

HIT = 5
ATTACK = {"action": "attack"}
ORDERS = {**ATTACK, "weapon": "machete", "heal_under": 30, "heal_with": "bandage", "flee_under": 20}


def ordered(table, who="c1", **if_away):
    return table.give("give_orders", character=who, if_away=if_away)


def late(table, *faces):
    table.now += 60
    return table.do("timeout", None, *faces, by="timeout")


def strike(target=None, weapon="fists"):
    return {**ATTACK, "weapon": weapon, **({"target": target} if target else {})}


@pytest.mark.parametrize(
    ("life", "faces", "order", "event"),
    [
        (30, [MISS], "attack", "hit_rolled"),
        (29, [], "heal", "item_used"),
        (20, [], "heal", "item_used"),
        (19, [MISS], "flee", "flight_rolled"),
    ],
)
def test_the_manuals_example_at_a_passed_deadline(life, faces, order, event):
    mei = armed("knife", "machete", life=life, items={"bandage": 1, "medkit": 1})
    table = Table(wait_seconds=60).start([mei, {}])
    ordered(table, **ORDERS)
    assert read_back(table.book, table.state, "c1")["text"] == (
        "When I am hit, I dodge. If I miss my turn: I attack the nearest enemy with a machete. "
        "Under 30 life, I use a bandage instead. Under 20 life, I run if I can."
    )
    events = late(table, *faces)
    assert (events["order_followed"].order, events[event].who) == (order, "c1")
    assert (events["orders_called"].ids, events["turn_advanced"].skipped) == (("c1",), ("c2",))
    assert table.when == (1, "enemies")
    assert ("timed_out", "c1") in flags(table)


def test_an_order_that_is_not_allowed_gives_way_to_the_next():
    table = Table().start(armed("machete", life=10), sealed=True)
    ordered(table, **ORDERS)
    assert table.advance(MISS)["attack_declared"].weapon == "machete"
    table.advance(MISS)
    ordered(table, flee_under=20)
    assert table.advance()["order_followed"].order == "nothing"
    assert table.when == (2, "enemies")


def test_with_no_item_named_the_one_that_heals_least_is_used():
    table = Table().start({"life": 5, "items": {"medkit": 1, "bandage": 1, "food": 1, "adrenaline": 1}})
    ordered(table, heal_under=30)
    assert table.advance()["item_used"].item == "bandage"


@pytest.mark.parametrize(
    ("weapon", "target", "whom"),
    [("pistol", "nearest", "e2"), ("pistol", "weakest", "e1"), ("pistol", "strongest", "e4"), ("axe", "weakest", "e3")],
)
def test_the_target_is_picked_among_those_in_range(weapon, target, whom):
    enemies = foe(life=1, distance=1), foe(), foe(life=5), foe("brute", distance=2)
    table = Table().start(armed(weapon, ammo=1), *enemies)
    ordered(table, **ATTACK, target=target)
    assert table.advance(MISS)["attack_declared"].target == whom


def test_an_empty_gun_gives_way_to_the_usual_weapon_which_has_to_get_close():
    table = Table().start(armed("pistol", "bat"), foe(distance=3), foe(distance=2))
    ordered(table, **ATTACK, weapon="pistol")
    assert table.advance()["approached"].enemy == "e2"
    table.advance()
    assert table.advance(MISS)["attack_declared"].weapon == "bat"


def test_nobody_waits_for_orders_that_hold_at_once():
    table = Table().start([{}, {}])
    assert ordered(table, action="protect", at_once=True)[-1].kind == "protected"
    assert table.waits == ("action", ["c2"])
    table.do("protect", "c2")
    assert table.advance(1, MISS)["protected"].who == "c1"
    assert table.waits == ("action", ["c2"])


@pytest.mark.parametrize(
    ("fallback", "gone", "made", "target"),
    [(strike(), False, "move", "e2"), (strike(), True, "fallback", "e1"), (None, True, "neither", None)],
)
def test_a_move_ahead_is_made_or_else_its_fallback_or_else_the_player_is_waited_for(fallback, gone, made, target):
    table = Table(wait_seconds=60).start({}, foe(count=2))
    table.do("plan", "c1", move=strike("e2"), fallback=fallback)
    assert table.waits == ("action", ["c1"])
    table.do("protect", "c1")
    assert read_back(table.book, table.state, "c1")["ahead"]["text"] == (
        "Next turn: I attack Shambler 2 with bare fists. If that cannot be done: "
        + ("I attack the nearest enemy with bare fists." if fallback else "Wait for me.")
    )
    if gone:
        table.rule("e2", life=0)
    events = table.advance(*[MISS] * (2 - gone + bool(target)))
    assert events["plan_settled"].made == made
    assert events["attack_declared"].target == (target or "c1")
    assert table.when == (2, "enemies" if target else "party")
    assert "ahead" not in table.shown()
    flags(table)


def test_a_move_ahead_goes_before_orders_and_is_for_one_turn():
    table = Table().start({}, first="enemies")
    ordered(table, action="protect", at_once=True)
    table.do("plan", "c1", move=strike())
    assert "protected" not in table.advance(MISS, MISS)
    assert "protected" in table.advance(MISS)


def test_a_move_ahead_can_be_taken_back_and_is_rewound_with_the_fight():
    table = Table().start({}, first="enemies")
    start = table.shown()["size"]
    assert table.refusal("plan", who="c1").field == "move"
    table.do("plan", "c1", move={"action": "protect"})
    given = table.shown()["size"]
    table.do("plan", "c1")
    for size, stands in ((given, True), (start, False)):
        table.give("rewind", to=size, reason="Back.")
        assert ("ahead" in table.shown()) == stands


def test_a_move_ahead_lapses_for_someone_who_is_stunned():
    table = Table().start({"reaction": "take"}, foe("raider"), first="enemies")
    table.do("plan", "c1", move={"action": "protect"})
    assert "plan_settled" not in table.advance(1, 1)
    assert "ahead" not in table.shown()
    assert "plan_settled" not in table.advance(MISS)
    assert table.waits == ("action", ["c1"])


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        ({"move": ATTACK}, "move.weapon"),
        ({"move": strike(weapon="axe")}, "move.weapon"),
        ({"move": strike("c1")}, "move.target"),
        ({"move": strike("e9")}, "move.target"),
        ({"move": {**strike(), "lure": True}}, "move.lure"),
        ({"move": {"action": "protect", "target": "e1"}}, "move.target"),
        ({"move": strike(), "fallback": {"action": "use", "item": "medkit"}}, "fallback.item"),
        ({"fallback": strike()}, "move"),
        ({"who": "e1", "move": strike()}, "who"),
        ({"who": "c7", "move": strike()}, "who"),
    ],
)
def test_a_senseless_move_ahead_is_refused(plan, field):
    assert Table().start({}).refusal("plan", **{"who": "c1", **plan}).field == field


def test_orders_name_a_weapon_that_is_carried():
    table = Table().start({})
    assert table.refusal("give_orders", character="c1", if_away={"weapon": "axe"}).field == "if_away.weapon"


def test_the_enemies_act_by_themselves_once_everyone_has_but_not_before_anyone_could():
    table = Table(runs_by_itself=True).start([{}, {}], first="enemies")
    assert table.waits == ("action", ["e1"])
    table.advance(1, MISS)
    table.do("protect", "c1")
    assert table.do("protect", "c2", 2, MISS)["ran_on"].in_a_row == 1
    assert table.when == (2, "party")


@pytest.mark.parametrize(
    ("life", "bite_die", "faces", "cause"),
    [(40, 20, [HIT, 1, 1], "bite"), (1, 0, [HIT, 1], "fall"), (40, 20, [HIT, 1, 2], None)],
)
def test_a_bite_or_a_fall_stops_the_enemies_until_the_moderator_goes_on(life, bite_die, faces, cause):
    table = Table(runs_by_itself=True, bite_die=bite_die).start([{"life": life, "reaction": "take"}, {}], foe(count=2))
    table.do("protect", "c1")
    events = table.do("protect", "c2", 1, *faces, *([] if cause else [2, MISS]))
    if cause:
        assert (events["run_stopped"].cause, table.waits) == (cause, ("action", ["e2"]))
        table.advance(*[2] * (cause == "bite"), MISS)
    assert table.when == (2, "party")
    assert table.shown()["run"]["stop"] is None


def test_a_bite_by_the_last_enemy_stops_their_next_turn():
    table = Table(runs_by_itself=True).start({"life": 40, "reaction": "take"})
    assert "bitten" in table.do("protect", "c1", HIT, 1, 1)
    assert table.do("protect", "c1")["run_stopped"].cause == "bite"


def test_the_moderator_can_hold_the_enemies_to_choose_their_moves():
    table = Table(runs_by_itself=True).start({})
    table.do("hold")
    assert table.do("protect", "c1")["run_stopped"].cause == "moderator"
    table.attack("e1", "c1", "teeth", MISS)


def test_a_fight_that_nobody_can_win_stops_at_the_limit():
    table = Table(runs_by_itself=True).start({}, foe("crawler", distance=1))
    assert ordered(table, action="protect", at_once=True)[-1].cause == "limit"
    assert table.when == (MAX_IN_A_ROW + 1, "enemies")


def test_enemies_who_are_stunned_for_ever_do_not_keep_a_command_going(monkeypatch):
    monkeypatch.setattr("tracker.rules.campaign.fight_play.MAX_EVENTS_A_COMMAND", 40)
    table = Table("sealed")
    table.give("define_weapon", name="prod", damage="1d2", stuns=20, to_hit=20)
    table.start(armed("prod"), foe(max_life=100_000))
    assert 39 <= len(ordered(table, **ATTACK, at_once=True)) < 60


def test_a_move_ahead_by_the_moderator_is_flagged_and_the_players_own_is_not():
    table = Table().start([{}, {}])
    for who in ("c1", "c2"):
        table.give("add_member", name=who, characters=[who])
    table.do("plan", "c1", by="m2", move={"action": "flee"})
    table.do("plan", "c2", move={"action": "protect"})
    assert flags(table, None) == {("played_by_another", "c2")}
