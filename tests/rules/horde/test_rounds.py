"""H1 to H9."""

import pytest

from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, every, only, someone

WALL = {"armour": 500}


@pytest.mark.parametrize(("zombies", "first"), [(21, "party"), (22, "zombies"), (23, "zombies")])
def test_the_party_goes_first_only_if_faster_than_the_horde_is_large(zombies, first):
    order = only("order_decided", Table(ANA, BEN, CEM, DIA).meet(zombies).advance())
    assert (order.first, order.speed, order.against, order.clause) == (first, 22, zombies, "H1")


def test_those_who_are_down_count_for_no_total():
    events = Table(ANA, {**BEN, "stamina": 0, "armour": 3}).meet(5).advance()
    assert only("order_decided", events).speed == 6
    assert only("zombies_killed", events).attack == 7
    assert only("pressure_counted", events).guard == 5


@pytest.mark.parametrize(("attack", "killed", "clause"), [(11, 10, "H2"), (10, 3, "H3")])
def test_only_a_strike_above_the_hordes_stamina_wins_at_once(attack, killed, clause):
    table = Table(someone(attack=attack, **WALL)).meet([{"count": 10, "stamina": 1}])
    strike = only("zombies_killed", table.advance())
    assert (strike.killed, strike.clause) == (killed, clause)
    assert (table.shown()["status"], table.shown()["zombies"]) == ("won" if clause == "H2" else "open", 10 - killed)


@pytest.mark.parametrize(("attack", "defence", "killed"), [(8, 0, 2), (9, 0, 3), (9, 8, 1), (9, 9, 0), (1, 30, 0)])
def test_zombies_die_in_fours_rounded_up(attack, defence, killed):
    table = Table(someone(attack=attack, **WALL)).meet(10, zombie_defence=defence)
    assert only("zombies_killed", table.advance()).killed == killed


def test_more_stamina_does_not_save_zombies_and_the_moderator_is_told():
    table = Table(someone(attack=20, **WALL)).meet([{"count": 3, "stamina": 100}])
    assert "zombie_defence" in table.shown()["warnings"][0]
    assert only("zombies_killed", table.advance()).killed == 3
    assert table.shown()["status"] == "won"
    assert Table(ANA).meet(3).shown()["warnings"] == []


def test_zombies_die_from_the_first_group_on():
    table = Table(someone(attack=12, **WALL)).meet([{"count": 2, "name": "Slow"}, {"count": 5, "name": "Fast"}])
    table.advance()
    assert [(group["name"], group["count"]) for group in table.shown()["groups"]] == [("Fast", 4)]


@pytest.mark.parametrize(("guard", "chances"), [(0, 3), (1, 2), (8, 1), (9, 0), (40, 0)])
def test_pressure_gives_chances_in_fours_rounded_down(guard, chances):
    assert only("pressure_counted", Table(someone(armour=guard)).meet(3).advance()).chances == chances


def test_the_number_of_chances_stays_fixed_while_the_guard_wears():
    events = Table(someone(defence=4)).meet(3).advance(1, 1)
    assert [(chance.number, chance.of) for chance in every("chance_opened", events)] == [(1, 2), (2, 2)]


def test_someone_felled_in_the_first_phase_adds_nothing_to_the_second():
    table = Table(someone(attack=8, max_stamina=4), someone(attack=4)).meet(1)
    assert only("zombies_killed", table.advance(1, 10)).attack == 4


@pytest.mark.parametrize(
    ("party", "opponent", "faces", "first", "tie"),
    [
        ({"speed": 2}, {"speed": 1}, (), "party", None),
        ({"speed": 1}, {"speed": 2, "npc": True}, (), "opponents", None),
        ({}, {"npc": True}, (), "party", "players"),
        ({"npc": True}, {}, (), "opponents", "players"),
        ({}, {}, (1,), "party", "die"),
        ({"npc": True}, {"npc": True}, (2,), "opponents", "die"),
    ],
)
def test_between_humans_speed_goes_first_then_players_then_a_d2(party, opponent, faces, first, tie):
    order = only("order_decided", Table(someone(**party), someone(**opponent)).duel().advance(*faces))
    assert (order.first, order.tie) == (first, tie)


def test_a_player_who_is_down_is_still_on_the_roster():
    table = Table(someone(stamina=0), someone(npc=True), someone(npc=True)).duel(2)
    events = table.advance()
    assert only("order_decided", events).tie == "players"
    assert [phase.rounding for phase in every("margin_counted", events)] == ["up", "down"]


@pytest.mark.parametrize(("strong", "status"), [(0, "won"), (1, "lost")])
def test_a_margin_above_the_defenders_stamina_wins_at_once_and_hurts_nobody(strong, status):
    sheets = [someone(defence=2, max_stamina=5), someone(defence=2, max_stamina=5, npc=True)]
    sheets[strong]["attack"] = 8
    table = Table(*sheets).duel()
    assert only("fight_ended", table.advance()).clause == "H6"
    assert table.shown()["status"] == status
    assert [sheet["stamina"] for sheet in table.sheets()] == [5, 5]


def test_a_margin_equal_to_the_defenders_stamina_gives_chances():
    table = Table(someone(attack=7), someone(defence=2, max_stamina=5, npc=True)).duel()
    assert only("margin_counted", table.advance()).chances == 1


@pytest.mark.parametrize(
    ("attackers_npc", "defenders_npc", "chances"),
    [(False, True, 2), (False, False, 2), (True, True, 2), (True, False, 1)],
)
def test_chances_are_rounded_once_and_in_the_players_favour(attackers_npc, defenders_npc, chances):
    attackers = [someone(speed=1, attack=attack, npc=attackers_npc) for attack in (3, 4, 4)]
    table = Table(*attackers, someone(defence=4, npc=defenders_npc)).duel(3)
    assert only("margin_counted", table.advance()).chances == chances  # 7 × 3 ÷ 11


def test_an_exact_quotient_is_not_rounded_up_through_an_average():
    attackers = [someone(speed=1, attack=attack) for attack in (9, 9, 9, 9, 9, 8, 8)]
    table = Table(*attackers, someone(max_stamina=100)).duel(7)
    assert only("margin_counted", table.advance()).chances == 7  # 61 ÷ (61 ÷ 7)


def test_after_a_standoff_each_human_phase_gets_one_chance_and_that_ends_the_standoff():
    table = Table(someone(defence=9), someone(defence=9, npc=True)).duel()
    assert only("round_ended", table.advance()).standoff
    events = table.advance(1, 1)
    assert [broken.side for broken in every("standoff_broken", events)] == ["party", "opponents"]
    assert not only("round_ended", events).standoff
    assert not every("chance_opened", table.advance())


def test_after_a_standoff_the_zombies_get_a_chance_but_the_party_gets_no_kill():
    table = Table(someone(**WALL)).meet(2)
    table.advance()
    events = table.advance(10)
    assert only("standoff_broken", events).side == "zombies"
    assert table.shown()["zombies"] == 2


def test_a_round_with_a_kill_is_no_standoff():
    assert not only("round_ended", Table(someone(attack=1, **WALL)).meet(2).advance()).standoff


def test_after_a_standoff_a_phase_with_chances_of_its_own_gets_no_more():
    table = Table(someone(armour=4)).meet(1)
    table.advance()
    table.give("reinforce", zombies=[{"count": 2}], reason="The noise draws more.")
    events = table.advance(1, 1)
    assert len(every("chance_opened", events)) == 2
    assert not every("standoff_broken", events)
