"""A fight's set-up, H18, and fights at the limits."""

import pytest

from tests.rules.horde.table import ANA, BEN, CEM, Table, every, malformed, not_now, only, someone
from tracker.rules.play import MAX_EVENTS_A_COMMAND

ONE = [{"count": 1}]
WHY = {"reason": "The story calls for it."}


@pytest.mark.parametrize(
    ("set_up", "field"),
    [
        ({"party": [], "zombies": ONE}, "party"),
        ({"party": ["c1"]}, "zombies"),
        ({"party": ["c1"], "zombies": [], "opponents": []}, "zombies"),
        ({"party": ["c1"], "zombies": ONE, "opponents": ["c2"]}, "opponents"),
        ({"party": ["c1"], "opponents": ["c1"]}, "opponents"),
        ({"party": ["c1"], "opponents": ["c2"], "zombie_defence": 1}, "zombie_defence"),
        ({"party": ["c1", "c1"], "zombies": ONE}, "party"),
        ({"party": ["c9"], "zombies": ONE}, "party"),
        ({"party": ["c1"], "zombies": [{"count": 0}]}, "zombies.0.count"),
        ({"party": ["c1"], "zombies": [{"count": 1.5}]}, "zombies.0.count"),
        ({"party": ["c1"], "zombies": [{"count": 1, "attack": -1}]}, "zombies.0.attack"),
        ({"party": ["c1"], "zombies": [{"count": 1, "stamina": 0}]}, "zombies.0.stamina"),
        ({"party": ["c1"], "zombies": [{"count": 10_000}, {"count": 1}]}, "zombies"),
        ({"party": ["c1"], "zombies": ONE, "zombie_defence": -1}, "zombie_defence"),
    ],
)
def test_a_set_up_that_makes_no_sense_names_its_field(set_up, field):
    with malformed(field):
        Table(ANA, BEN).give("start_fight", **set_up)


def test_every_side_starts_with_someone_able_and_nobody_dead_or_busy():
    table = Table(ANA, {**BEN, "stamina": 0}, CEM)
    with not_now("party"):
        table.meet(1, ["c2"])
    with not_now("opponents"):
        table.give("start_fight", party=["c1"], opponents=["c2"])
    table.rule("c2", fate="dead")
    with not_now("party"):
        table.meet(1)
    table.meet(1, ["c1"])
    with not_now("party"):
        table.meet(1, ["c3", "c1"])


def test_newcomers_join_the_end_of_the_roster_and_of_the_horde():
    table = Table(ANA, BEN).meet([{"count": 2, "name": "Slow"}], ["c2"])
    table.give("reinforce", party=["c1"], zombies=[{"count": 3, "name": "Fast"}], **WHY)
    fight = table.shown()
    assert [one["id"] for one in fight["combatants"]] == ["c2", "c1"]
    assert ([group["name"] for group in fight["groups"]], fight["zombies"]) == (["Slow", "Fast"], 5)


def test_a_reinforcement_brings_somebody_of_the_right_kind_and_not_too_many():
    table = Table(ANA, BEN, CEM).meet(10_000, ["c1"])
    with malformed("party"):
        table.give("reinforce", **WHY)
    with not_now("opponents"):
        table.give("reinforce", opponents=["c2"], **WHY)
    with not_now("zombies"):
        table.give("reinforce", zombies=ONE, **WHY)
    table.give("start_fight", party=["c2"], opponents=["c3"])
    with not_now("zombies"):
        table.give("reinforce", zombies=ONE, **WHY)


def test_nobody_comes_or_goes_during_a_round():
    table = Table(someone(), someone(rescue="ask")).meet_one_chance()
    table.advance(1, 10)
    with not_now():
        table.give("reinforce", zombies=ONE, **WHY)
    with not_now():
        table.give("withdraw", who="c1", **WHY)


def test_for_someone_withdrawn_the_fight_is_over_and_they_may_come_back():
    table = Table(someone(defence=2), someone()).meet_one_chance(6)
    table.advance(1, 1)
    table.give("withdraw", who="c1", **WHY)
    assert (table.sheet("c1")["defence"], table.sheet("c1")["fight"]) == (2, None)
    with not_now("who"):
        table.give("withdraw", who="c1", **WHY)
    table.give("reinforce", party=["c1"], **WHY)
    assert [one["id"] for one in table.shown()["combatants"]] == ["c2", "c1"]


def test_the_fallen_can_be_carried_off_but_a_sides_last_able_member_stays():
    table = Table(ANA, {**BEN, "stamina": 0}, CEM).duel(2)
    for who in ("c1", "c3"):
        with not_now("who"):
            table.give("withdraw", who=who, **WHY)
    assert only("character_withdrawn", table.give("withdraw", who="c2", **WHY)).side == "party"


def test_a_round_too_long_for_one_command_goes_on_with_the_next_advance():
    table = Table(someone(armour=1_000), dice="sealed").meet(10_000)
    first = table.advance()
    assert len(first) < MAX_EVENTS_A_COMMAND + 10
    assert (table.waiting, table.shown()["waiting"]["resumes"]) == (("advance",), True)
    with not_now():
        table.give("reinforce", party=["c1"], **WHY)
    assert not every("chance_opened", table.rule("c1", set={"speed": 1}))
    second = table.advance()
    assert len(every("chance_opened", first + second)) == (40_000 - 1_000) // 4
    assert only("round_ended", second).round == 1


def test_two_hundred_characters_meet_ten_thousand_zombies():
    table = Table(*[{**ANA, "rescue": "never"}] * 200, dice="sealed").meet(10_000)
    while table.waiting:
        assert len(table.advance()) < MAX_EVENTS_A_COMMAND + 1_000
    assert (table.shown()["status"], table.shown()["round"]) == ("lost", 1)
