"""Which event and which fight a verdict blames, and what its report says of them."""

import pytest

from tests.audit.forger import Forger
from tests.audit.moves import file_of, move
from tests.audit.stories import audited, bring_dice
from tests.audit.tables import begun, failure, fought, play_round, table
from tests.support.signing import PlayerKey
from tracker.audit.batches import batches
from tracker.audit.fault import Fault
from tracker.audit.report import headline, report
from tracker.audit.rerun import export_steps
from tracker.language.catalogue import catalogue

WHY = {"reason": "Dawn."}


@pytest.fixture
def miscopied():
    """Three fights that are over. The signature on Ana's orders in the second does not hold."""
    game = table()
    key = PlayerKey(game.signer.campaign, "m2")
    game.give("change_key", by="m2", member="m2", **key.enrolment())
    game.keys["m2"] = key
    for number in (1, 2, 3):
        game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
        if number == 2:
            game.give("give_orders", by="m2", character="c1", rescue="ask")
        game.give("end", **WHY)
    forger = Forger(game)
    index = forger.find("command_given", command="give_orders")
    event = forger.events[index]
    signed = event["data"]["signed"]
    signed = signed | {"signature": signed["signature"][:64] + "01" + "00" * 31}
    forger.events[index] = event | {"data": event["data"] | {"signed": signed}}
    return forger, event["n"]


def test_a_fight_that_is_over_fails_for_a_wrong_signature_in_it_and_the_one_before_does_not(miscopied):
    forger, n = miscopied
    verdict = audited(forger.signed(forger.events))
    assert (failure(verdict).n, [fight.standing for fight in verdict.fights]) == (n, ["lawful", "failed", "failed"])


def test_a_wrong_signature_is_named_before_a_later_fault(miscopied):
    forger, n = miscopied
    problem = failure(audited(forger.changed(forger.find("fight_started", number=3), number=9)))
    assert (problem.n, problem.message) == (n, f"Event {n} records a signature that does not hold.")


def test_a_report_quotes_only_the_lines_that_a_problem_has(miscopied):
    def quoted(file):
        lines = [line.strip() for line in report(audited(file))]
        return [start for start in ("recorded:", "rules give:") if any(line.startswith(start) for line in lines)]

    forger, _ = miscopied
    assert quoted(forger.signed(forger.events)) == []
    assert quoted(forger.changed(forger.find("fight_started"), number=9)) == ["recorded:", "rules give:"]


def test_a_report_is_in_the_language_that_is_asked_for():
    verdict, german = audited(fought(rounds=0).file(1)), catalogue("de")
    english, translated = list(report(verdict)), list(report(verdict, german))
    assert len(english) == len(translated) and english[0] != translated[0]


def test_a_move_with_the_old_hosts_consent_is_among_the_limits():
    game = table()
    old = game.signer.campaign
    move(game)
    assert (
        f"After event {game.state.moves[0].size}, the campaign moved from the id {old}."
        in audited(file_of(game)).limits
    )


def test_waiting_for_the_very_round_that_was_used_last_is_pointed_at():
    game = begun(dice="beacon")
    play_round(game)
    then = game.now
    game.give("advance")
    used = game.fight().pause.round
    while game.fight().pause:
        bring_dice(game)
    assert not any("set back" in limit for limit in audited(game.file(1)).limits)
    game.now = then
    game.give("advance")
    assert game.fight().pause.round == used
    assert any("set back" in limit for limit in audited(game.file(1)).limits)


def test_with_nothing_to_check_a_signature_against_it_is_never_taken_on_trust():
    """The server checks the last events of release 1.0.0 in this way. An honest run of those has no signatures."""
    game = table()
    game.give("change_key", by="m2", member="m2", **PlayerKey(game.signer.campaign, "m2").enrolment())
    with pytest.raises(Fault, match="The signature does not hold"):
        list(export_steps(batches([list(map(game.book.line, game.records))], 1), None))


@pytest.mark.parametrize(("version", "fight"), [(0, {}), (99, {"fight": 1})])
def test_an_upgrade_that_no_release_could_write_is_not_excused_as_newer_rules(version, fight):
    game = fought(rounds=0)
    game.give("advance_clock", minutes=1)
    forger = Forger(game)
    index = forger.find("command_given", command="advance_clock")
    event = forger.events[index]
    data = event["data"] | {"command": "upgrade", "args": {"version": version}}
    problem = failure(audited(forger.replaced(index, event | fight | {"data": data})))
    assert (problem.check, problem.n) == ("rules", event["n"])


def test_a_key_cannot_be_taken_unseen_by_recording_that_in_another_fight():
    game = table()
    game.give("change_key", by="m2", member="m2", **(key := PlayerKey(game.signer.campaign, "m2")).enrolment())
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("change_key", member="m2", replaces=key.key)
    n = game.state.size + 1
    game.give("give_orders", by="m2", character="c1", rescue="ask")
    forger = Forger(game, 1)
    assert [flag.kind for flag in audited(forger.honest).flags] == ["seat_changed"]
    index = forger.find("key_removed")
    problem = failure(audited(forger.replaced(index, forger.events[index] | {"fight": 7})))
    assert (problem.check, problem.n) == ("rules", n)


def test_the_headline_names_the_unlawful_event_and_not_an_earlier_receipt_that_disagrees():
    forger = Forger(fought(rounds=0))
    index = forger.find("fight_started")
    verdict = audited(forger.changed(index, number=9), table(name="Another past").checkpoint(3).receipt())
    assert (verdict.checks["rules"], verdict.checks["history"]) == ("failed", "failed")
    assert f"event {forger.events[index]['n']}" in headline(verdict).lower()
