"""What a verdict tells beside its answers: who signed, what caused each flag, and which parts its report has."""

import io
from dataclasses import replace

import pytest

from tests.audit.stories import audited
from tests.audit.tables import SHEET, begun, fought, table
from tests.audit.test_flags import asking
from tests.audit.test_report import section
from tests.support.signing import PlayerKey
from tracker.audit import judging
from tracker.audit.report import caveats, explanation, report
from tracker.audit.slates import FightSlates, Occasion, Told
from tracker.audit.verdict import Change, FightWitness, Flag, Problem, Reading
from tracker.audit.walk import walk
from tracker.audit.witness_wording import cosigned, witness_caveats, witness_lines
from tracker.fairness.logfile import LogFile
from tracker.language.phrases import in_english
from tracker.rules.slates import Slate

WHY = {"reason": "A slip."}
VERDICT = audited(fought(rounds=0).file(1))


def enrol(game, member):
    key = PlayerKey(game.signer.campaign, member)
    game.give("change_key", by=member, member=member, **key.enrolment())
    return key


def test_each_key_is_listed_with_its_signed_and_unsigned_moves():
    game = table()
    for name in ("Cem", "Dia"):
        game.give("add_member", name=f"{name}'s player", characters=[game.add(name, **SHEET)])
    keys = {member: enrol(game, member) for member in ("m1", "m2", "m4")}
    game.give("start_fight", party=["c2", "c1", "c4"], zombies=[{"count": 8}])
    game.give("reinforce", party=["c3"], **WHY)
    for member, who in (("m3", "c2"), ("m2", "c1"), ("m1", "c4")):
        game.give("give_orders", by=member, character=who, rescue="ask")
    game.keys = keys
    for orders in ("never", "ask"):
        game.give("give_orders", by="m2", character="c1", rescue=orders)
    game.give("narrate", by="m2", who="c1", text="No move.")
    game.give("reveal", by="m2", character="c1")
    verdict = audited(game.file())
    assert [(*one[:3], one.signed, one.unsigned) for one in verdict.signers] == [
        ("c1", "m2", keys["m2"].key, 2, 1),
        ("c2", "m3", None, 0, 1),
        ("c3", "m4", keys["m4"].key, 0, 0),
        ("c4", "m1", keys["m1"].key, 0, 1),
    ]
    said = list(caveats(verdict))
    assert [line.partition(":")[0] for line in said if ": the words of " in line] == ["Ana", "Cem", "Dia"]
    assert any("moves of Ana, Ben and Dia are not marked" in line for line in said)


def causes(game):
    return {(flag.character, flag.kind): (flag.reason, *flag.changes) for flag in audited(game.file()).flags}


def test_a_flag_tells_the_reason_and_the_changes_of_its_latest_cause():
    game = table()
    game.give("configure", dice="cut", settings={"bite_die": 3})
    settings = ("", Change("bite_die", 1, 3), Change("dice", "sealed", "cut"))
    assert causes(game) == {("c1", "ruling"): settings, ("c2", "ruling"): settings}
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    game.give("reissue_token", member="m3")
    assert causes(game)["c1", "ruling"] == ("A slip.", Change("speed", 3, 4, "c1"))
    assert causes(game)["c2", "seat_changed"] == ("", Change("token", None, None, "m3"))
    game.give("add_member", name="Rui", characters=["c1", "c2"])
    for who, player in (("c1", "m2"), ("c2", "m3")):
        assert causes(game)[who, "seat_changed"] == ("", Change("player", player, "m4", who))


def test_a_pass_tells_who_was_not_waited_for_and_who_was_left_in_danger():
    game = asking()
    asked = game.shown()["waiting"]["who"]
    game.give("pass")
    passed = [Change("passed_over", None, True, who) for who in asked]
    assert causes(game)["c4", "steered"] == ("", *passed, Change("target", None, True, "c4"))


def test_a_choice_is_also_told_without_sentences():
    game = begun()
    game.give("ruling", character="c1", set={"speed": 4, "npc": True}, **WHY)
    game.give("secret_ruling", character="c2", cure=True, **WHY)
    game.give("secret_ruling", character="c2", infection_hours=7, **WHY)
    _, ruling, cure, bite = audited(game.file()).discretion
    assert (ruling.what, ruling.name, ruling.role, ruling.actor) == (
        "ruling for Ana (cure no, set [npc yes, speed 4])",
        "Moderator",
        "moderator",
        "c1",
    )
    assert (cure.what, cure.changes) == ("secret_ruling for Ben (cure)", (Change("cure", None, True, "c2"),))
    assert bite.what == "secret_ruling for Ben (infection_hours 7)"
    assert bite.changes == (Change("infection_hours", None, 7, "c2"),)


def test_a_fight_shows_the_flags_that_were_not_seen_before_it():
    occasion = Occasion(100, "rewind", "m1", "Why not?")
    came = Slate(tallies={"rewind": Told(times=5, n=8, fights=2, occasion=occasion)}, seen={"rewind": 2}, fights=3)
    went = replace(came, tallies={"rewind": Told(times=6, n=9, fights=2, occasion=occasion)}, player="m2")
    fight = FightSlates(1, 9, came={"c10": Slate(), "c2": came}, went={"c10": went, "c2": went})
    hidden = Flag("unchecked_secret", "c2", 1, 7, "?", None, 0, 0, *Occasion())
    alone = replace(VERDICT, flags=[*VERDICT.flags, hidden], sees_earlier=False, unplaced_moves=3)
    known = judging.with_its_past(alone, fight, {"c2": "Ben"})
    assert known.flags == [
        Flag("rewind", "c2", 4, 9, "Ben", "m2", 3, 1, *occasion),
        hidden._replace(name="Ben", player="m2"),
        Flag("rewind", "c10", 6, 9, "c10", "m2", 0, 1, *occasion),
    ]
    assert (known.sees_earlier, known.unplaced_moves, known.players) == (True, 0, {"c10": "m2", "c2": "m2"})
    for other in (replace(alone, fight=None), replace(alone, checks=alone.checks | {"log": "failed"})):
        assert judging.with_its_past(other, fight, {}) == other


def titles(verdict):
    """Of the parts after the four answers."""
    lines = list(report(verdict))
    return [lines[index + 1] for index, line in enumerate(lines) if line == ""][1:-1]


def test_a_report_has_only_the_parts_that_it_has_something_for():
    limits, receipt = "What this audit cannot show", "The receipt for this file, to keep:"
    assert titles(replace(audited(table().file()), receipt=None)) == [limits]
    game = begun(dice="cut")
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    game.give("give_orders", character="c1", rescue="ask")
    game.give("advance")
    game.give("cut", by="m2", cut="5a" * 16)
    verdict = audited(game.file())
    witnessed = verdict.fights[0]._replace(witnesses=(seat(True, 9),))
    assert titles(replace(verdict, problems=[Problem(1, "history", "Wrong.")], fights=[witnessed])) == [
        *("What is wrong", "Witnesses", "Each fight", "The latest of each flag", "What was chosen, not rolled"),
        *("Moves made for a player", "What entered each throw", limits, receipt),
    ]


def test_the_top_of_a_report_has_its_caveats_unless_the_file_is_altered():
    lost = [Reading("", size, status, "") for size, status in ((5, "lost"), (7, "lost"), (9, "matches"))]
    verdict = replace(VERDICT, flags=[], sees_earlier=False, unplaced_moves=1, receipts=lost)
    lines = list(report(verdict))
    words = ["reached event 7", "No flags.", "before its fight", "whether they have players", "No receipt of yours"]
    assert all(word in line for word, line in zip(words, lines[1 : lines.index("")], strict=True))
    assert list(report(replace(verdict, receipts=[], checks=verdict.checks | {"log": "failed"})))[1] == ""


def seat(trusted, size, *, end=True):
    return FightWitness("m9", f"key{size}", "acorn", trusted, False, size, end, None)


def witnessed(*fights, **fields):
    blind = VERDICT.fights[0]._replace(standing="blind")
    return replace(VERDICT, fights=[blind._replace(**fight) for fight in fights], **fields)


def test_only_a_trusted_witness_confirms_the_past():
    verdict = witnessed({"witnesses": (seat(True, 5), seat(True, 7), seat(False, 9))}, witnessed=7)
    assert (cosigned(verdict), cosigned(VERDICT)) == (7, 0)
    assert ["You trust" in in_english(line) for line in witness_lines(verdict)] == [True, True, False]
    for answer in ("proved", "unproved"):
        answered = replace(verdict, checks=verdict.checks | {"history": answer})
        assert "witness" in explanation(answered, "history")
        assert "witness" not in explanation(answered, "log") + explanation(replace(answered, witnessed=8), "history")


@pytest.mark.parametrize(
    ("fight", "words"),
    [
        ({"witnesses": (seat(True, 5, end=False), seat(False, 5))}, ["a fight's end"]),
        ({"open": True}, ["still open"]),
        ({"standing": "lawful", "not_blind": "witness_dropped"}, ["went on without"]),
        ({"standing": "lawful", "open": True}, []),
    ],
)
def test_one_fight_is_enough_for_a_caveat_about_witnesses(fight, words):
    said = witness_caveats(witnessed({"witnesses": (seat(True, 5),)}, fight))
    assert all(word in in_english(caveat) for word, caveat in zip(words, said, strict=True))


def test_each_limit_is_stated_only_where_it_applies():
    def stated(verdict):
        topics = [
            "could have been made",
            "This proof ends",
            "This export ends",
            "still open",
            "pending",
            "judge",
            "Free rolls",
        ]
        topics += ["secret roll", "beacon", "No receipt vouches", "whole log", "stopped at", "takes the settings"]
        return [topic for topic in topics if any(topic in limit for limit in verdict.limits)]

    game = table()
    assert stated(audited(game.file(), game.checkpoint().receipt())) == ["could have been made", "This export ends"]
    game.give("secret_ruling", character="c1", cure=True, **WHY)
    game.give("roll", dice="d6", secret=True)
    assert stated(audited(game.file(member=None), game.checkpoint().receipt()))[2:] == [
        *("pending", "judge", "secret roll")
    ]
    assert stated(VERDICT) == [
        "could have been made",
        "This proof ends",
        "judge",
        "No receipt vouches",
        "takes the settings",
    ]


def test_a_walk_through_a_proof_passes_over_a_reveal_and_a_walk_through_an_export_keeps_the_flags():
    game = begun()
    game.give("reveal", character="c1")
    game.give("end", **WHY)
    game.give("narrate", who="c1", text="Afterwards.")
    told = [moment.record for moment in walk(LogFile(io.BytesIO(game.file(1, through=game.state.size))))]
    assert told == game.events_of(1)
    *_, last = walk(LogFile(io.BytesIO(game.file())))
    assert (last.campaign, last.fight) == (game.state, game.fight())


def test_the_same_command_gets_another_sentence_when_it_changes_something_else():
    game = table()
    for speed in (4, 5, 4):
        game.give("ruling", character="c1", set={"speed": speed}, **WHY)
    told = [choice["sentence"].partition(": ")[2] for choice in audited(game.file()).as_json()["discretion"]]
    assert told == ["speed from 3 to 4.", "speed from 4 to 5.", "speed from 5 to 4."]


def test_an_exports_report_has_each_fights_flags_and_the_latest_of_those_with_changes():
    game = begun()
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    n = game.state.size - 1
    game.give("end", **WHY)
    verdict = audited(game.file())
    assert [line.strip() for line in section(verdict, "Each fight")] == [
        "- Fight 1, sealed dice: lawful.",
        "Ana: 1 fight ended early; 1 change by hand.",
        "Ben: 1 fight ended early.",
    ]
    assert section(verdict, "The latest of each flag") == [
        f"  - Ana, event {n}, 2027-01-15 08:00:00 UTC: speed from 3 to 4."
    ]
