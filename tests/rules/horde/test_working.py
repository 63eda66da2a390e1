"""The labels, purposes, causes and clauses that dice, pages and posts depend on."""

import pytest

from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, every, not_now, only, someone
from tests.support.party import dia_in_trouble
from tracker.rules.refusal import NotNow


def test_the_worked_example_names_each_die_and_cites_each_clause():
    table = Table(ANA, BEN, CEM, DIA, bite_die=6).meet(15)
    events = table.advance(3, 7, 4, 4)
    assert table.shown()["waiting"].items() >= {"target": "c4", "attack": 4, "eligible": ["c1", "c2", "c3"]}.items()
    events += table.give("rescue", who="c3", faces=[9]) + table.give("pass")
    assert table.shown()["waiting"].items() >= {"purpose": "bite", "sides": 6, "who": ["c3"]}.items()
    events += table.give("faces", faces=[1])
    assert [die.label.removeprefix("r1/zombies/") for die in every("die_rolled", events)] == [
        "1/target",
        "1/defence/c3",
        "2/target",
        "2/defence/c4",
        "2/rescue/c3",
        "2/bite/c3",
    ]
    wound, bite = only("stamina_changed", events), only("bitten", events)
    assert (wound.cause, wound.clause, bite.clause, bite.hours) == ("hit", "H13", "H15", 38)
    assert "resumes" not in table.shown()["waiting"]


def test_the_order_between_humans_shows_both_speeds():
    order = only("order_decided", Table(someone(speed=3), someone(speed=5)).duel().advance())
    assert (order.first, order.speed, order.against, order.clause) == ("opponents", 3, 5, "H5")


@pytest.mark.parametrize(("guard", "move"), [(6, "pass"), (7, "rescue")])
def test_a_forecast_tries_a_rescue_that_is_more_likely_than_not(guard, move):
    table = Table(someone(), someone(defence=guard, rescue="ask")).meet_one_chance(attack=guard + 4)
    assert table.book.rules.tactic(table.fight().board).command == "advance"
    table.advance(1, 10)
    assert table.book.rules.tactic(table.fight().board).command == move


def test_a_rest_records_no_healing_for_the_unhurt():
    assert every("stamina_changed", Table(ANA).give("rest")) == []


def test_kills_that_have_been_told_cannot_be_released_again():
    table = Table(someone(speed=9, attack=8, defence=99)).meet(5)
    table.advance()
    table.give("release", kill=2)
    table.give("narrate", who="c1", text="Two fall.", kills=2)
    with pytest.raises(NotNow, match="the rounds have computed: 0 can"):
        table.give("release", kill=1)


def test_a_reinforcement_of_opponents_names_its_field():
    with not_now("opponents"):
        Table(ANA, BEN).duel().give("reinforce", opponents=["c2"], reason="Again.")


@pytest.mark.parametrize(("stamina", "guard"), [(1, 7), (0, 2)])
def test_defence_counts_down_to_the_last_point_of_stamina(stamina, guard):
    table = Table(someone(defence=5, armour=2, stamina=stamina), someone()).meet(1)
    assert table.shown()["combatants"][0]["guard"] == guard


def test_a_rest_records_no_defence_for_those_who_lost_none():
    assert every("defence_restored", Table(ANA).give("rest")) == []


def test_a_bite_that_is_escaped_cites_the_check_and_not_the_timer():
    (escaped,) = (
        event
        for event in dia_in_trouble(settings={"bite_die": 10}).give("pass", faces=[2])
        if event.kind == "bite_escaped"
    )
    assert escaped.clause == "H14"
