"""D26: items that cure an infection or buy time, and that show no secret bite."""

import io

import pytest

from projections.telling.replay import replay
from tests.rules.d20.table import Table, foe
from tests.rules.d20.test_judged_flights import verdicts

WHY = {"reason": "So it is."}
KIT = {"items": {"serum": 2, "pills": 2}}


def stocked(dice="table", **settings):
    table = Table(dice, **settings)
    table.give("define_item", name="serum", cures=True)
    table.give("define_item", name="pills", buys_hours=12)
    return table


def hours_left(table, member="m1"):
    return {one["character"]: one["minutes_left"] // 60 for one in table.infections(member)}


def test_time_is_bought_for_the_infection_that_is_there_and_for_no_later_one():
    table = stocked(bite_die=1)
    table.add("Ben", life=60, reaction="take", **KIT)
    table.give("use_item", character="c1", item="pills")
    assert (hours_left(table), table.sheet("c1")["items"]["pills"]) == ({}, 1)
    table.give("start_fight", party=["c1"], enemies=[foe()], first="enemies")
    table.advance(1, 11)
    table.do("use", "c1", item="pills")
    assert hours_left(table) == {"c1": 43}
    table.advance(1, 1)
    assert hours_left(table) == {"c1": 30}, "a second bite can still shorten it"
    verdicts(table)


def test_they_die_at_the_later_deadline_and_a_cure_ends_it():
    table = stocked()
    for name in ("Ana", "Ben"):
        table.add(name, infection_hours=2, **KIT)
    table.give("use_item", character="c1", item="pills")
    table.give("use_item", character="c1", item="serum", target="c2")
    table.give("advance_clock", hours=13)
    assert hours_left(table) == {"c1": 1}
    assert table.give("advance_clock", hours=5)[-1].clock == 14 * 60
    assert [one["status"] for one in table.sheets()] == ["dead", "able"]
    verdicts(table)


def test_someone_who_is_down_can_be_treated_and_a_rewind_takes_the_cure_back():
    table = stocked().start([KIT, {"life": 0, "infection_hours": 9}])
    size = table.shown()["size"]
    assert table.move("use", "c1", item="serum")["targets"] == ["c1", "c2"]
    table.do("use", "c1", item="serum", target="c2")
    assert (hours_left(table), table["c2"]["status"]) == ({}, "down")
    table.give("rewind", to=size, **WHY)
    assert (hours_left(table), table["c1"]["items"]["serum"]) == ({"c2": 9}, 2)


@pytest.mark.parametrize(("item", "left"), [("serum", {}), ("pills", {"c1": 17})])
@pytest.mark.parametrize("fighting", [False, True])
def test_a_stranger_sees_the_same_whether_or_not_there_is_a_secret_infection(item, left, fighting):
    def seen(**secret):
        table = stocked("sealed")
        table.add("Ana", **KIT)
        table.give("secret_ruling", character="c1", **secret, **WHY)
        if fighting:
            table.give("start_fight", party=["c1"], enemies=[foe()])
        size = table.state.size
        table.give(*(["use"] if fighting else ["use_item"]), **{"who" if fighting else "character": "c1"}, item=item)
        verdicts(table)
        told = [(step.text, step.sum) for step in replay(io.BytesIO(table.file(member=None)), "en")]
        lines = [table.book.line(one) for one in table.records[size:]]
        return (lines, told, table.sheets(None), table.infections(None)), hours_left(table)

    (bitten, theirs), (well, none) = seen(infection_hours=5), seen(cure=True)
    assert bitten == well
    assert (theirs, none) == (left, {})


def test_an_npc_who_treats_one_passes_over_the_unhurt_too():
    table = stocked()
    table.add("Doc", npc=True, **KIT)
    for name in ("Ana", "Ben"):
        table.give("add_member", name=name, characters=[table.add(name)])
    table.give("use_item", character="c1", item="serum", target="c2")
    assert [[flag["kind"] for flag in table.sheet(who)["flags"]] for who in ("c2", "c3")] == [[], ["steered"]]
