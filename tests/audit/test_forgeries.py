"""Forgeries under a perfect tree and signature, and what the audit says of each."""

import json

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited, bring_dice
from tests.audit.tables import begun, failure, fought, play_round
from tests.support.relay import beacon_signature

FILES = pytest.mark.parametrize("fight", [None, 1], ids=["export", "proof"])


@FILES
@pytest.mark.parametrize(
    ("kind", "field", "lie", "check"),
    [
        ("die_rolled", "face", lambda face: face % 2 + 1, "dice"),
        ("die_rolled", "label", lambda label: label + "/again", "rules"),
        ("throw_opened", "link", lambda link: link[::-1], "dice"),
        ("chance_opened", "target", lambda who: "c2" if who == "c1" else "c1", "rules"),
        ("stamina_changed", "after", lambda after: after - 1, "rules"),
        ("bitten", "hours", lambda hours: hours - 1, "rules"),
    ],
)
def test_a_changed_field_is_named_with_its_event(fight, kind, field, lie, check):
    forger = Forger(fought(), fight)
    event = forger.events[forger.find(kind)]
    truth = event["data"][field]
    verdict = audited(forger.changed(forger.find(kind), **{field: lie(truth)}))
    problem = failure(verdict)
    assert (problem.n, problem.check, verdict.checks["log"]) == (event["n"], check, "proved")
    assert "proved" not in (verdict.checks["rules"], verdict.checks["dice"])
    assert json.loads(problem.recorded)["data"][field] == lie(truth)
    if field != "link":
        assert json.loads(problem.expected) == event
        assert f"{field} = {json.dumps(lie(truth))}" in problem.message
        assert f"give {json.dumps(truth)}" in problem.message


@FILES
@pytest.mark.parametrize("how", ["dropped", "repeated", "moved", "withheld"])
def test_no_event_of_a_fight_can_be_dropped_added_moved_or_withheld(fight, how):
    forger = Forger(fought(rounds=1), fight)
    last = len(forger.events) - 1
    for index in range(forger.find("fight_started") - 1, last + (how != "moved")):
        # Without the key, anyone can withhold a line, stop before the last, or start a proof after its command.
        headless = fight and index == 0 and how in ("dropped", "moved")
        needs_no_key = how == "withheld" or (how, index) == ("dropped", last) or headless
        assert failure(audited(getattr(forger, how)(index))).check == ("log" if needs_no_key else "rules")


def test_a_typed_face_is_held_to_its_command():
    forger = Forger(fought(dice="table"), 1)
    assert failure(audited(forger.changed(forger.find("die_rolled"), face=1))).check == "rules"


def test_a_command_cannot_be_hidden_in_another_fight():
    game = begun()
    game.give("give_orders", character="c1", rescue_min_guard=2)
    game.give("end", reason="Dawn.")
    forger = Forger(game, 1)
    start = forger.find("command_given", command="give_orders")
    hidden = [{**event, "fight": 9} if start <= i < start + 2 else event for i, event in enumerate(forger.events)]
    assert "hidden" in failure(audited(forger.signed(hidden))).message


def test_the_last_commands_of_a_proof_cannot_be_withheld():
    forger = Forger(fought(), 1)
    last = forger.find("command_given", command="end")
    withheld = [{"n": event["n"], "withheld": "00" * 32} for event in forger.events[last:]]
    assert failure(audited(forger.signed(forger.events[:last] + withheld))).n == forger.events[last]["n"]


def test_an_event_of_the_fight_cannot_hide_behind_a_free_roll():
    game = begun()
    game.give("roll", dice="d6")
    play_round(game)
    forger = Forger(game, 1)
    roll = forger.find("roll_made")
    wound = {**forger.events[forger.find("stamina_changed")], "n": forger.events[roll]["n"]}
    assert failure(audited(forger.replaced(roll, wound))).n == wound["n"]


def test_a_fight_cannot_start_again_with_another_anchor():
    forger = Forger(fought(), 1)
    assert "one anchor" in failure(audited(forger.repeated(0, len(forger.events)))).message


def test_two_fights_cannot_share_an_anchor():
    game = fought()
    game.give("start_fight", party=["c1"], zombies=[{"count": 1}])
    forger = Forger(game)
    anchor = forger.events[forger.find("fight_started")]["data"]["anchor"]
    assert failure(audited(forger.changed(forger.find("fight_started", number=2), anchor=anchor))).check == "dice"


@FILES
@pytest.mark.parametrize("role", ["moderator", "player"])
def test_a_moderator_cannot_cut(fight, role):
    forger = Forger(fought(dice="cut"), fight)
    cut = forger.find("command_given", command="cut")
    assert failure(audited(forger.changed(cut, by="m1", role=role))).n == forger.events[cut]["n"]


@FILES
def test_a_throw_cannot_be_moved_to_another_round_or_given_another_signature(fight):
    forger = Forger(fought(dice="beacon"), fight)
    given = forger.find("command_given", command="beacon")
    fixed = forger.events[given]["data"]["args"]["round"]
    for number, check in ((fixed + 1, "rules"), (fixed, "dice")):
        forged = forger.changed(given, args={"round": number, "signature": beacon_signature(fixed + 1)})
        assert failure(audited(forged))[:2] == (forger.events[given]["n"], check)


@FILES
def test_nothing_may_change_while_a_throw_waits(fight):
    game = begun(dice="cut")
    game.give("give_orders", character="c1", rescue_min_guard=2)
    game.give("advance")
    bring_dice(game)
    forger = Forger(game, fight)
    events, (orders, advance, cut) = (
        forger.events,
        (forger.find("command_given", command=name) for name in ("give_orders", "advance", "cut")),
    )
    steered = events[:orders] + events[advance:cut] + events[orders:advance] + events[cut:]
    assert "waiting for a player's cut" in failure(audited(forger.renumbered(steered))).message


def test_only_the_export_shows_a_sheet_edited_between_fights():
    game = fought()
    game.state.update("c1", sheet=game.state.sheet("c1").amended({"stamina": 1}))
    game.give("start_fight", party=["c1"], zombies=[{"count": 1}])
    assert "sheets.0.sheet.stamina = 1" in failure(audited(game.file())).message
    proof = audited(game.file(2))
    assert proof.ok
    assert any("sheets of those who join" in limit for limit in proof.limits)


@FILES
def test_a_proof_that_asks_for_absurd_work_is_refused_like_any_command(fight):
    forger = Forger(fought(), fight)
    start = forger.find("command_given", command="start_fight")
    args = {**forger.events[start]["data"]["args"], "zombies": [{"count": 10**12, "attack": 4, "stamina": 4}]}
    assert "zombies.0.count: Must be from" in failure(audited(forger.changed(start, args=args))).message
