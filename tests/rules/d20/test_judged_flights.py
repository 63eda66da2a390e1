"""D22 to D24: a flight that the moderator judges, leaving a fight, and a lure outside one."""

import io

import pytest

from tests.rules.d20.table import MISS, Table, armed, foe
from tracker.audit import audit
from tracker.keys import check_ed25519
from tracker.rules.refusal import NotYours

WHY = {"reason": "The window is open."}


def verdicts(table):
    """The export's and each fight's own, for a stranger."""
    files = (table.file(fight, member=None) for fight in (None, *range(1, table.state.fights_started + 1)))
    found = [audit(io.BytesIO(file), check_signature=check_ed25519) for file in files]
    assert [one.problems for one in found if not one.ok] == []
    return found


def flags(verdict):
    return {(flag.character, flag.kind) for flag in verdict.flags}


@pytest.mark.parametrize(
    ("sheet", "enemy", "place"),
    [({}, foe(), {"sealed": True}), ({}, foe("soldier"), {"no_cover": True}), ({"life": 10}, foe(), {})],
)
def test_an_allowed_flight_passes_over_d12_and_is_still_rolled(sheet, enemy, place):
    table = Table().start(sheet, enemy, first="party", **place)
    assert table.move("flee", "c1")["clause"] == "D12"
    table.do("judge_flight", "c1", flight="allowed", **WHY)
    assert table.move("flee", "c1")["odds"]["clean"]["faces"] == 10
    assert table.do("flee", "c1", 10)["flight_declared"].judged
    assert table.status == "escaped"


def test_a_forbidden_flight_is_refused_even_from_the_crippled_until_the_rules_decide_again():
    table = Table().start([{}, {}], foe("crawler"))
    table.do("judge_flight", "c1", flight="forbidden", **WHY)
    assert (table.move("flee", "c1")["clause"], table.move("flee", "c2")["way"]) == ("D22", "free")
    assert "D22" in table.refusal("flee", who="c1").message
    table.do("judge_flight", **WHY)
    assert "judged" not in table["c1"]
    assert table.do("flee", "c1")["escaped"].who == "c1"


@pytest.mark.parametrize(
    ("enemy", "place", "typed", "cost"),
    [(foe(), {}, (MISS,), 5), (foe(), {}, (1,), 0), (foe(), {"climb": True}, (1,), 7), (foe("crawler"), {}, (), 4)],
)
def test_a_set_cost_replaces_that_of_any_way_out(enemy, place, typed, cost):
    table = Table().start([{}, {}], enemy, **place)
    table.do("judge_flight", cost=cost, **WHY)
    assert table.move("flee", "c2")["cost"] == cost
    table.do("flee", "c1", *typed)
    assert table["c1"]["endurance"] == 10 - cost


def test_a_cost_alone_lifts_no_refusal_and_a_forbidden_flight_has_none():
    table = Table().start({}, sealed=True)
    table.do("judge_flight", cost=0, **WHY)
    assert table.move("flee", "c1")["cause"] == "sealed"
    assert table.refusal("judge_flight", flight="forbidden", cost=1, **WHY).field == "cost"
    assert table.refusal("judge_flight", who="c9", **WHY).field == "who"


@pytest.mark.parametrize(
    ("command", "args", "kind"),
    [("judge_flight", {"flight": "allowed"}, "flight_judged"), ("withdraw", {}, "withdraw")],
)
def test_each_decision_is_a_moderators_and_is_flagged_for_those_left_too(command, args, kind):
    table = Table().start([{}, {}])
    table.give("add_member", name="Pat", characters=["c1"])
    with pytest.raises(NotYours):
        table.give(command, by="m2", who="c1", **args, **WHY)
    table.do(command, "c1", **args, **WHY)
    proof = verdicts(table)[1]
    assert flags(proof) == {("c1", "steered"), ("c2", "steered")}
    assert [choice.kind for choice in proof.discretion] == ["set_up", kind]


def one_has_fled(version=None):
    table = Table(version=version).start([{"life": 60, "items": {"medkit": 1}}, {}])
    table.start_size = table.shown()["size"]
    table.do("flee", "c1", 1)
    return table


def test_whoever_has_left_can_heal_travel_and_fight_elsewhere_at_once():
    table = one_has_fled()
    assert (table.sheet("c1")["fight"], table.sheet("c1")["endurance"]) == (None, 8)
    table.give("use_item", character="c1", item="medkit")
    table.give("form_group", name="Runners", characters=["c1"])
    table.give("advance_clock", hours=5, group="g2")
    table.give("start_fight", party=["c1"], enemies=[foe()])
    assert table["c1"]["life"] == 100
    left = next(one for one in table.shown(1)["combatants"] if one["id"] == "c1")
    assert (left["status"], left["life"], table.state.clock_of("c2")) == ("fled", 60, 0)
    table.give("end", fight=1, **WHY)
    assert (table.sheet("c1")["fight"], table.sheet("c1")["life"]) == (2, 100)
    assert table.folded() == table.state
    verdicts(table)


def test_under_version_1_they_wait_for_the_end():
    assert "still open" in one_has_fled(1).refusal("use_item", character="c1", item="medkit").message


def test_whoever_hides_stays_in_the_fight():
    table = Table().start([{}, {}])
    table.do("flee", "c1", 1, then="hide")
    assert table.sheet("c1")["fight"] == 1


def test_the_party_has_still_escaped_if_the_last_one_falls():
    table = one_has_fled()
    table.rule("c2", life=0)
    assert table.status == "escaped"


def test_a_rewind_brings_them_back_unless_their_sheet_has_changed_since():
    table = one_has_fled()
    fled = table.shown()["size"]
    table.give("rewind", to=table.start_size, **WHY)
    assert (table["c1"]["status"], table.sheet("c1")["fight"], table.sheet("c1")["endurance"]) == ("able", 1, 10)
    table.give("rewind", to=fled, **WHY)
    table.give("use_item", character="c1", item="medkit")
    assert "has changed since" in table.refusal("rewind", to=table.start_size, **WHY).message
    table.do("protect", "c2")
    table.give("rewind", to=fled, **WHY)
    assert (table["c1"]["status"], table.sheet("c1")["life"]) == ("fled", 100)
    verdicts(table)


def test_they_can_come_back_as_a_reinforcement_but_not_act_twice():
    table = one_has_fled()
    table.give("use_item", character="c1", item="medkit")
    table.do("reinforce", party=["c1"], **WHY)
    assert [(one["id"], one["life"]) for one in table.shown()["combatants"]] == [("c2", 100), ("c1", 100), ("e1", 20)]
    assert table.waits == ("action", ["c2"])
    verdicts(table)


def test_a_withdrawal_frees_them_and_may_end_the_turn():
    table = Table().start([{}, {}, {"life": 0}])
    table.do("protect", "c1")
    table.do("withdraw", "c2", **WHY)
    table.do("withdraw", "c3", **WHY)
    assert table.when == (1, "enemies")
    assert [one["id"] for one in table.shown()["combatants"]] == ["c1", "e1"]
    assert (table.sheet("c2")["fight"], table.sheet("c2")["endurance"]) == (None, 10)
    assert "last able" in table.refusal("withdraw", who="c1", **WHY).message
    table.rule("c1", life=0)
    assert table.status == "lost"
    verdicts(table)


def test_someone_withdrawn_from_hiding_has_got_away():
    table = Table().start([{}, {}])
    table.do("flee", "c1", 1, then="hide")
    table.do("withdraw", "c1", **WHY)
    assert (table["c1"]["status"], table.sheet("c1")["fight"]) == ("fled", None)
    assert "has fled" in table.refusal("withdraw", who="c1", **WHY).message


def test_nobody_is_withdrawn_while_a_hit_waits_for_its_answer():
    table = Table().start([{"reaction": "ask"}, {}], first="enemies")
    table.advance(1, 1)
    assert "react" in table.refusal("withdraw", who="c1", **WHY).message


def test_a_lure_outside_a_fight_spends_one_round_and_needs_a_loaded_firearm():
    table = Table()
    table.add("Ana", **armed("crossbow", "pistol", ammo=1))
    table.give("add_member", name="Pat", characters=["c1"])
    fired, spent = table.give("lure", by="m2", character="c1", weapon="pistol", text="From the roof.")
    assert (fired.kind, fired.text, spent.left) == ("lure_fired", "From the roof.", 0)
    for weapon, why in (("pistol", "no ammunition"), ("crossbow", "firearm"), ("shotgun", "has no")):
        assert why in table.refusal("lure", character="c1", weapon=weapon).message
    table.give("start_fight", party=["c1"], enemies=[foe()])
    assert "still open" in table.refusal("lure", character="c1", weapon="pistol").message
    assert flags(verdicts(table)[1]) == set()
