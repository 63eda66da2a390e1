"""Events that the campaign signed, and that no rule could have written: each is named, under the right check."""

import json

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import begun, failure, fought, table
from tracker.audit.fault import shortened
from tracker.fairness.canonical import canonical
from tracker.rules.rulebook import Rulebook

GAME = fought(rounds=1)
WHY = {"reason": "The story needs it."}


def named(file, words):
    problem = failure(audited(file))
    assert words in problem.message
    return problem.n, problem.check


@pytest.mark.parametrize("rules", [{"rules": 7}, {"version": "2"}, {"version": True}, {"version": 0}], ids=str)
def test_rules_that_no_release_could_have(rules):
    assert named(Forger(GAME).changed(1, **rules), "there are no such rules") == (2, "rules")


def test_an_export_with_no_events_or_no_first_command():
    forger = Forger(GAME)
    assert named(forger.signed([]), "holds no events") == (1, "log")
    assert named(forger.dropped(0), 'records "campaign_created", but the rules give "command_given"') == (1, "rules")


def test_a_nonce_that_is_not_ascii():
    assert named(Forger(GAME).changed(1, nonce="é"), "ASCII characters") == (2, "rules")


def test_an_event_with_its_fields_in_another_order():
    forger = Forger(GAME)
    event = forger.events[index := forger.find("character_added")]
    unsorted = {**event, "data": dict(reversed(event["data"].items()))}
    forger._written[id(event)] = json.dumps(unsorted, separators=(",", ":")).encode()
    assert named(forger.signed(forger.events), "not written in its canonical bytes") == (index + 1, "rules")


def test_a_face_with_other_sides_is_the_rules_fault_and_not_the_dices():
    forger = Forger(GAME)
    index = forger.find("die_rolled")
    assert named(forger.changed(index, face=99), "the dice that were fixed give") == (index + 1, "dice")
    assert named(forger.changed(index, face=99, sides=99), "the rules give") == (index + 1, "rules")


def test_a_secret_ruling_or_roll_beyond_the_limits():
    game = table()
    game.give("secret_ruling", character="c1", infection_hours=5, **WHY)
    game.give("roll", dice="d6", secret=True)
    forger = Forger(game)
    ruling, roll = forger.find("infection_ruled_in_secret"), forger.find("rolled_in_secret")
    assert named(forger.changed(ruling, hours=0), "not a ruling that the rules allow") == (ruling + 1, "rules")
    assert named(forger.changed(roll, opening={}), "not a roll that the rules allow") == (roll + 1, "rules")


@pytest.mark.parametrize("data", [[], {"who": ["c1"]}, {"who": "c2"}], ids=str)
def test_a_wrong_death_is_laid_to_a_withheld_secret_only_if_it_is_that_characters(data):
    game = table()
    game.give("secret_ruling", character="c1", infection_hours=5, **WHY)
    game.give("advance_clock", hours=1)
    forger, n = Forger(game, member=None), game.state.size + 1

    def with_a_death(data):
        return forger.signed([*forger.events, {"data": data, "kind": "character_died", "n": n}])

    assert named(with_a_death({"who": "c1"}), "is withheld, but")[1] == "log"
    assert "revealed the secrets" not in audited(with_a_death(data)).problems[0].message


def test_a_command_that_breaks_the_rules_own_code_is_named_and_does_not_break_the_audit(monkeypatch):
    file = GAME.file()
    monkeypatch.setattr(Rulebook, "execute_in_place", lambda *_: 1 / 0)
    assert named(file, "It cannot be carried out (ZeroDivisionError).") == (1, "rules")


def test_a_proof_whose_fight_starts_twice():
    forger = Forger(begun(), 1)
    assert named(forger.repeated(1), "a second time") == (forger.first + 2, "rules")


def test_a_line_between_a_fights_commands_that_is_no_json():
    game = begun()
    game.give("roll", dice="d6")
    game.give("end", **WHY)
    forger = Forger(game, 1)
    event = forger.events[forger.find("roll_made")]
    forger._written[id(event)] = canonical(event).replace(b'"dice"', b"dice")
    assert named(forger.signed(forger.events), "something that is not an event") == (event["n"], "rules")


def test_text_is_shortened_only_beyond_its_limit():
    assert [shortened("x" * length) for length in (120, 121)] == ["x" * 120, "x" * 119 + "…"]


def test_a_fight_that_was_over_before_the_first_wrong_event_is_not_to_blame_for_it():
    game = fought(rounds=0)
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    game.give("roll", dice="d6")
    forger = Forger(game)
    verdict = audited(forger.changed(forger.find("roll_made"), total=7))
    assert (verdict.standing, [fight.standing for fight in verdict.fights]) == ("failed", ["lawful", "failed"])
    other = audited(forger.changed(forger.find("roll_made"), total=7), table(dice="cut").checkpoint().receipt())
    assert [fight.standing for fight in other.fights] == ["failed", "failed"]


@pytest.mark.parametrize("fight", [None, 1])
@pytest.mark.parametrize("command", ["upgrade", "continue_campaign"])
def test_naming_a_later_version_excuses_no_command_within_a_fight(command, fight):
    forger = Forger(GAME, fight)
    index = forger.find("command_given", command="advance")
    forged = forger.changed(index, command=command, args={"version": 99})
    assert named(forged, "command") == (forger.first + index, "rules")


def test_a_secret_event_that_is_shown_must_be_the_one_that_the_rules_give():
    game = table()
    game.give("roll", dice="d6", secret=True)
    forger = Forger(game)
    assert named(forger.changed(len(forger.events) - 1, results=[]), "the rules give") == (game.state.size, "rules")


def test_true_is_not_taken_for_1_and_three_differences_are_shown_at_most():
    forger = Forger(GAME)
    assert named(forger.changed(forger.find("fight_started"), number=True), "number = true")[1] == "rules"
    assert named(forger.changed(1, a=1, b=2, c=3, d=4), "records a = 1, b = 2, c = 3, but") == (2, "rules")


def test_a_wrong_link_is_held_against_the_anchor_or_the_link_before_it():
    game = table()
    for _ in range(2):
        game.give("roll", dice="d6")
    forger = Forger(game)
    for throw, words in ((1, "hash to the anchor"), (2, "hash to the link of throw 1")):
        problem = failure(audited(forger.changed(forger.find("throw_opened", throw=throw), link="5a" * 32)))
        assert f"opens throw {throw} " in problem.message and words in problem.message
