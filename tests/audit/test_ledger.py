"""Discretion, cuts and rounds, secrets, and the limits that every audit states."""

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited, bring_dice
from tests.audit.tables import begun, failure, fought, play_round
from tracker.audit.report import report
from tracker.fairness import beacon

SECRET = {"settings": {"secret_bites": True, "bite_die": 2}}


def said(verdict, words):
    return any(words in limit for limit in verdict.limits)


@pytest.mark.parametrize("fight", [None, 1])
def test_every_choice_is_listed_with_who_when_and_why(fight):
    game = begun()
    started = game.state.size
    game.give("ruling", character="c1", set={"stamina": 30}, reason="A fall.")
    game.give("reinforce", zombies=[{"count": 2}], reason="The noise.")
    game.give("give_orders", character="c2", rescue="ask")
    game.give("give_orders", by="m2", character="c1", rescue="ask")
    game.give("advance")
    game.give("pass")
    game.give("rewind", to=started, reason="A slip.")
    game.give("end", reason="Dawn.")
    choices = audited(game.file(fight)).discretion
    assert [(choice.kind, choice.reason) for choice in choices] == [
        ("set_up", ""),
        ("ruling", "A fall."),
        ("reinforce", "The noise."),
        ("move_for_player", ""),
        ("pass", ""),
        ("rewind", "A slip."),
        ("end", "Dawn."),
    ]
    assert {(choice.by, choice.name, choice.time) for choice in choices} == {
        ("m1", None if fight else "Moderator", game.now)
    }
    assert "count 8" in choices[0].what
    assert choices[1].what == "ruling for Ana (cure no, set [stamina 30])"
    assert all(game.records[choice.n - 1].event.discretion == choice.kind for choice in choices)


@pytest.mark.parametrize(
    ("mode", "words"),
    [("sealed", "in advance"), ("cut", "another name"), ("beacon", "clock back"), ("table", "typed")],
)
def test_every_audit_states_the_limits_of_its_dice(mode, words):
    verdict = audited(fought(dice=mode).file(1))
    assert verdict.checks["dice"] == ("unproved" if mode == "table" else "proved")
    assert said(verdict, words)
    assert said(verdict, "A move that is not marked")
    assert said(verdict, "no rewind came later")
    assert not said(verdict, "still open")


def test_a_proof_says_when_its_fight_has_no_outcome_yet():
    assert said(audited(begun().file(1)), "still open")


def test_an_audit_that_stopped_early_does_not_call_a_finished_fight_open():
    forger = Forger(fought(), 1)
    assert not said(audited(forger.changed(forger.find("die_rolled"), face=0)), "still open")


def test_one_fight_with_real_dice_leaves_an_exports_dice_unproved():
    game = fought(dice="table")
    game.give("configure", dice="sealed")
    game.give("start_fight", party=["c1"], zombies=[{"count": 3}])
    play_round(game)
    assert [audited(game.file(fight)).checks["dice"] for fight in (None, 2)] == ["unproved", "proved"]


def test_the_audit_names_who_cut_each_throw():
    game = begun(dice="cut")
    for by, cut in (("m2", "aa" * 16), ("m3", "bb" * 64)):
        game.give("advance")
        bring_dice(game, by=by, cut=cut)
    throws = audited(game.file(1)).throws
    assert [(one.throw, one.cut_by, one.cut) for one in throws] == [(1, "m2", "aa" * 16), (2, "m3", "bb" * 64)]


def test_the_audit_shows_each_rounds_time_beside_its_commands():
    game = begun(dice="beacon")
    asked = game.now
    play_round(game)
    verdict = audited(game.file(1))
    (throw,) = verdict.throws
    assert (throw.asked_at, throw.round, throw.round_time) == (asked, beacon.round_for(asked), game.now)
    assert "due 2027-01-15 08:00:06 UTC" in "".join(report(verdict))


def test_a_verifier_that_cannot_check_the_beacon_says_unproved():
    verdict = audited(fought(dice="beacon").file(1), check_beacon=None)
    assert (verdict.ok, verdict.checks["rules"], verdict.checks["dice"]) == (True, "proved", "unproved")
    assert said(verdict, "cannot check the beacon")


def test_a_round_that_was_already_out_is_pointed_at():
    game = begun(dice="beacon")
    play_round(game)
    assert not said(audited(game.file(1)), "set back")
    game.now -= 60
    play_round(game)
    assert said(audited(game.file(1)), "set back")


@pytest.mark.parametrize("mode", ["cut", "beacon"])
def test_a_rewind_or_an_end_over_a_waiting_throw_is_pointed_at(mode):
    game = begun(dice=mode)
    started = game.state.size
    game.give("advance")
    game.give("rewind", to=started, reason="Over a throw.")
    game.give("rewind", to=started, reason="Over nothing.")
    game.give("advance")
    game.give("end", reason="Over a throw.")
    verdict = audited(game.file(1))
    assert [choice.over_waiting_throw for choice in verdict.discretion] == [False, True, False, True]
    assert said(verdict, "fell over a waiting throw")


def test_secret_bites_are_pending_for_those_who_may_not_see_them():
    game = fought(**SECRET)
    checks = [record.event.who for record in game.records if record.event.kind == "bite_checked"]
    assert {*checks} == {"c1", "c2"}
    for member, pending in (("m1", 0), ("m2", checks.count("c2")), (None, len(checks))):
        verdict = audited(game.file(1, member=member))
        assert (verdict.ok, verdict.pending, said(verdict, "pending")) == (True, pending, bool(pending))
    game.give("reveal", character="c1")
    assert audited(game.file(1, member=None)).pending == checks.count("c2")


@pytest.mark.parametrize("fight", [None, 1])
@pytest.mark.parametrize("reveal", [("reveal", {}), ("ruling", {"fate": "dead", "reason": "Falls."})])
def test_a_revealed_check_cannot_be_withheld(fight, reveal):
    game = fought(**SECRET)
    game.give(reveal[0], character="c1", **reveal[1])
    forger = Forger(game, fight, through=game.state.size)
    check = forger.find("bite_checked", who="c1")
    assert failure(audited(forger.withheld(check)))[:2] == (forger.events[check]["n"], "log")
    assert audited(forger.withheld(forger.find("bite_checked", who="c2"))).ok


@pytest.mark.parametrize("fight", [None, 1])
def test_nor_can_a_later_check_with_a_pepper_that_is_out(fight):
    game = begun(**SECRET)
    game.give("reveal", character="c1")
    play_round(game)
    play_round(game)
    forger = Forger(game, fight)
    assert failure(audited(forger.withheld(forger.find("bite_checked", who="c1")))).check == "log"


def test_a_secret_bite_cannot_be_invented():
    forger = Forger(fought(**SECRET), 1)
    missed = forger.find("bite_checked", bitten=False)
    assert failure(audited(forger.changed(missed, face=1, bitten=True))).check == "dice"


def test_a_secret_ruling_is_listed_for_all_and_explained_to_those_who_may_know():
    game = begun()
    game.give("secret_ruling", character="c1", infection_hours=5, reason="A scratch.")
    theirs, anyones = (audited(game.file(1, member=member)).discretion[-1] for member in ("m2", "m3"))
    assert (theirs.kind, theirs.reason, "hours 5" in theirs.what) == ("secret_ruling", "A scratch.", True)
    assert (anyones.kind, anyones.reason, "hours" in anyones.what) == ("secret_ruling", "", False)


def test_a_reason_cannot_pass_for_a_line_of_the_verdict():
    game = begun()
    game.give("end", reason="Dawn.\n\nNo flags.\u202e")
    lines = list(report(audited(game.file(1))))
    assert all(line.isprintable() and not line.startswith("No flags") for line in lines)
