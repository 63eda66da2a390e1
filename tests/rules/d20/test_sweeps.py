"""D25: weapons that hit several."""

from tests.rules.d20.table import MISS, Table, armed, foe

TAKES = {"reaction": "take"}


def stocked(**settings):
    table = Table(**settings)
    table.give("define_weapon", name="scattergun", damage="1d20+10", ranged=True, firearm=True, targets=3)
    table.give("define_weapon", name="scythe", damage="1d10", targets=2, cripples=True)
    return table


def attacked(table):
    return [one.event.target for one in table.records if one.event.kind == "attack_declared"]


def test_one_shot_goes_round_those_at_the_targets_distance_each_with_dice_of_their_own():
    table = stocked().start(armed("scattergun", ammo=2), foe(count=3), foe(distance=1), noise=True)
    assert table.move("attack", "c1", weapon="scattergun")["most_targets"] == 3
    events = table.attack("c1", "e2", "scattergun", 5, 12, 17, 9, 3, 2)
    assert attacked(table) == ["e2", "e3", "e1"]
    assert [table[who]["life"] for who in ("e1", "e2", "e3", "e4")] == [7, 0, 20, 20]
    assert (table["c1"]["weapons"][0]["ammo"], events["noise_rolled"].shots) == (1, 1)


def test_nobody_is_attacked_twice_and_the_aim_holds_for_all():
    table = stocked().start(armed("scythe"), foe(count=2))
    table.attack("c1", "e1", "scythe", 9, 1, 9, 1, aim="legs")
    assert table["e1"]["crippled"] and table["e2"]["crippled"]
    alone = stocked().start(armed("scythe"))
    alone.attack("c1", "e1", "scythe", MISS)
    assert attacked(alone) == ["e1"]


def test_an_enemys_sweep_waits_for_each_reaction_and_keeps_to_reach():
    party = [{"reaction": "ask"}, TAKES, {"reaction": "ask"}]
    table = stocked(reach=1).start(party, foe(count=2, **armed("scythe")), first="enemies")
    table.advance(3, 1)
    table.do("react", "c3", 4, 1, reaction="take")
    assert table.waits == ("reaction", ["c1"])
    table.do("react", "c1", 4, MISS, reaction="take")
    assert attacked(table) == ["c3", "c1", "c2"]


def test_a_counter_that_stuns_the_attacker_stops_the_sweep():
    party = [{"unarmed": True, "reaction": "counter"}, TAKES]
    table = stocked().start(party, foe(**armed("scythe")), first="enemies")
    assert "sweep_stopped" in table.advance(1, 1, 2, 1)
    assert attacked(table) == ["c1", "e1"]


def test_a_parting_attack_has_one_target():
    table = stocked().start([TAKES, TAKES], foe(**armed("scythe")))
    table.do("flee", "c1", 11, 1, 5)
    assert attacked(table) == ["c1"]


def test_a_sweep_that_the_moderator_aims_is_flagged_for_all():
    table = stocked().start([TAKES, TAKES], foe(**armed("scythe")), first="enemies")
    before = [table.sheet(who)["flags"][0]["count"] if table.sheet(who)["flags"] else 0 for who in ("c1", "c2")]
    table.attack("e1", "c1", "scythe", MISS, MISS)
    assert [table.sheet(who)["flags"][0]["count"] for who in ("c1", "c2")] == [count + 1 for count in before]
