"""H20 and H21, with the manual's examples."""

from io import BytesIO

import pytest

from projections.telling.replay import replay
from tests.rules.horde.table import ANA, BEN, CEM, DIA, Table, every, not_now, only, someone
from tests.support.game import Game
from tracker.audit import audit
from tracker.keys import check_ed25519
from tracker.rules.refusal import NeedsUpgrade

WORDS = "Cem hurls the chair."


def dia_in_trouble(**settings):
    table = Table(ANA, BEN, CEM, DIA, **settings)
    for who, name in zip(table.ids, ("Pat", "Kim", "Lou", "Max"), strict=True):
        table.give("add_member", name=name, characters=[who])
    table.meet(15).advance(3, 7, 4, 4)
    return table


def judged(**settings):
    table = dia_in_trouble(rescue_by="moderator", **settings)
    table.give("rescue", by="m4", who="c3", text=WORDS)
    return table


def verdict(table):
    found = audit(BytesIO(table.file(1)), check_signature=check_ed25519)
    assert found.checks["rules"] == "proved", found.problems
    return [choice.kind for choice in found.discretion][1:], {(flag.kind, flag.character) for flag in found.flags}


def told(table, kind):
    return [step for step in replay(BytesIO(table.file(1)), "en") if step.kind == kind][-1]


def test_a_rescuers_words_are_logged_and_told():
    table = dia_in_trouble()
    assert only("rescue_attempted", table.give("rescue", who="c3", text=WORDS, faces=[1])).saved
    assert told(table, "rescue_declared").quote == WORDS


@pytest.mark.parametrize("setting", [{"rescue_by": "moderator"}, {"hold_kills": True}, {"rest_heals": 50}])
def test_version_1_has_none_of_the_settings(setting):
    with pytest.raises(NeedsUpgrade):
        Game(version=1, settings=setting)


def test_the_moderator_decides_a_rescue_and_the_rescuer_still_wears():
    table = judged()
    assert (table.waiting, table.shown()["waiting"]["text"]) == (("judge_rescue",), WORDS)
    events = table.give("judge_rescue", who="c3", saved=True)
    assert not every("die_rolled", events) + every("hit_landed", events)
    assert (table.sheet("c3")["defence"], table.waiting) == (6, ("advance",))
    assert told(table, "rescue_judged").sum == "decided by the moderator; defence 7 → 6"
    assert verdict(table) == (["judged_rescue"], {("steered", who) for who in table.ids})


def test_a_rescue_that_is_judged_to_fail_makes_the_rescuer_the_target():
    table = judged()
    table.give("judge_rescue", who="c3", saved=False)
    assert (table.waiting, table.shown()["waiting"]["target"]) == (("rescue", "c1", "c2"), "c3")


def test_a_rescue_can_be_left_to_the_die_which_is_listed_but_no_flag():
    table = judged()
    assert not only("rescue_attempted", table.give("judge_rescue", who="c3", faces=[9])).saved
    assert verdict(table) == (["rolled_rescue"], set())


def test_nothing_else_answers_for_the_moderator_and_no_deadline_runs():
    table = judged(wait_seconds=60)
    assert table.shown()["waiting"]["due"] is None
    for name, args in (("advance", {}), ("pass", {}), ("rescue", {"who": "c1"}), ("bite_hours", {"who": "c4"})):
        with not_now():
            table.give(name, **args)
    with not_now("who"):
        table.give("judge_rescue", who="c1", saved=True)


def test_a_ruling_can_take_the_question_away():
    table = judged()
    assert only("rescue_lapsed", table.rule("c3", set={"stamina": 0}))
    assert table.waiting == ("rescue", "c1", "c2")
    table = judged()
    assert only("chance_dropped", table.rule("c4", fate="dead"))


def dia_is_hit(*faces, **settings):
    table = dia_in_trouble(bite_hours_by="moderator", **settings)
    for member, who in (("m2", "c1"), ("m3", "c2")):
        table.give("decline", by=member, who=who)
    table.give("decline", by="m4", who="c3", faces=faces or None)
    return table


def test_the_moderator_sets_the_hours_and_only_the_bitten_is_flagged():
    table = dia_is_hit()
    assert (table.waiting, table.shown()["waiting"]["suggested"]) == (("bite_hours",), 22)
    table.give("bite_hours", who="c4", hours=48)
    assert (table.infections()[0]["minutes_left"], table.waiting) == (48 * 60, ("advance",))
    assert told(table, "bitten").sum == "decided by the moderator, in place of 6 + 2 × stamina 8 = 22"
    assert verdict(table) == (["own_hours"], {("steered", "c4")})


@pytest.mark.parametrize("hours", [{}, {"hours": 22}])
def test_the_suggestion_is_listed_but_no_flag(hours):
    table = dia_is_hit()
    assert only("bitten", table.give("bite_hours", who="c4", **hours)).hours == 22
    assert verdict(table) == (["suggested_hours"], set())


def test_an_open_check_that_misses_waits_for_nobody():
    assert dia_is_hit(2, bite_die=10).waiting == ("advance",)
    assert dia_is_hit(1, bite_die=10).waiting == ("bite_hours",)


def test_ending_the_fight_keeps_a_bite_that_waits():
    table = dia_is_hit()
    assert only("bitten", table.give("end", reason="Dawn.")).hours == 22


def test_the_last_hit_gets_its_hours_before_the_fight_is_lost():
    table = Table(someone(max_stamina=4), bite_hours_by="moderator").meet_one_chance()
    table.advance(5)
    assert [one.kind for one in table.give("bite_hours", who="c1")][1:] == ["bitten", "chance_closed", "fight_ended"]


def test_a_secret_check_waits_and_reads_the_same_whether_it_bites_or_not():
    seen = {}
    for seed in range(12):
        game = Game(seed=seed, settings={"secret_bites": True, "bite_die": 2, "bite_hours_by": "moderator"})
        game.add(**someone())
        game.give("start_fight", party=["c1"], zombies=[{"count": 1}], zombie_defence=9)
        if every("hit_landed", game.give("advance")):
            waiting = game.shown()["waiting"]
            events = game.give("bite_hours", who="c1", hours=5)
            public = [one for one in events if not one.secret and one.kind != "throw_opened"]
            seen[only("bite_checked", events).bitten] = (waiting, public, game.sheet("c1", None))
            assert [one["minutes_left"] for one in game.infections()] == [300] * only("bite_checked", events).bitten
            assert audit(BytesIO(game.file(1, member=None)), check_signature=check_ed25519).checks["rules"] != "failed"
    assert seen[True] == seen[False]
