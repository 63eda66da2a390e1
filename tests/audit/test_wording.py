"""The values that a verdict's sentences are filled with, and when each sentence is said."""

from dataclasses import replace

import pytest

from projections.telling.names import for_people
from tests.audit.stories import audited
from tests.audit.tables import begun, fought, table
from tests.audit.test_report import section
from tracker.audit import limits
from tracker.audit.ledger import Ledger
from tracker.audit.namesakes import character_label
from tracker.audit.report import caveats, explanation, report, standing, worded
from tracker.audit.verdict import Change, Choice, Flag, Prepared, Reading
from tracker.audit.wording import change_shown, change_told, choice_sentence, flag_lines, name_of
from tracker.language.phrases import in_english

GAME = fought(rounds=1)
VERDICT = replace(audited(GAME.file(1)), names={"c1": "Ana", "c2": "Ben", "m4": "pia"}, players={"c1": "m2"})


@pytest.mark.parametrize(
    ("id", "role", "name"),
    [
        ("m4", "moderator", "pia"),
        ("host", None, "the server's owner"),
        ("m1", "moderator", "the moderator"),
        ("m12", "moderator", "moderator #12"),
        ("m2", "player", "the player of Ana"),
        ("m13", "player", "member #13"),
        ("c14", None, "character #14"),
        ("e5", None, "enemy #5"),
        ("cat", None, "cat"),
        ("z1", None, "z1"),
    ],
)
def test_somebody_is_called_by_the_best_name_that_the_file_has(id, role, name):
    assert in_english(name_of(id, VERDICT, role)) == name


def test_a_name_is_marked_only_if_another_looks_like_it():
    assert [character_label("c4", "Dia", ["Dia", other]) for other in ("Ana", "D1A")] == ["Dia", "Dia (c4)"]


@pytest.mark.parametrize(
    ("change", "told", "shown"),
    [
        (Change("speed", 3, 4, "c1"), "speed from 3 to 4", "Speed: 3 → 4"),
        (Change("speed", 3, 4, "c2"), "speed from 3 to 4", "Ben · Speed: 3 → 4"),
        (Change("npc", False, True), "non-player character from no to yes", "Non-player character: no → yes"),
        (Change("max_life", 3, 4), "max life from 3 to 4", "Max life: 3 → 4"),
        (Change("cure", None, True), "cure yes", "Cure: – → yes"),
        (Change("dead", True, False), "dead from yes to no", "Dead: yes → no"),
        (Change("player", "m4", None), "player from pia to none", "Player: pia → –"),
        (Change("to", 1, 2), "to from 1 to 2", "To: 1 → 2"),
        (Change("items", {}, {"b": 2, "a": 1, "c": ""}), "items from none to (a 1, b 2)", "Items: none → (a 1, b 2)"),
        (Change("party", [], ["c1", "c2"]), "party from none to Ana, Ben", "Party: none → Ana, Ben"),
        (Change("token", None, None, "m4"), "the link of pia", "The link of pia"),
        (Change("witness", None, None, "m4"), "the witness pia", "the witness pia"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_change_is_told_in_a_sentence_and_shown_in_a_list(change, told, shown):
    assert in_english(change_told(change, VERDICT)) == told
    assert in_english(change_shown(change, VERDICT, "c1")) == shown


@pytest.mark.parametrize(
    ("by", "command", "args", "sentence"),
    [
        ("m1", "judge_flight", {}, "The moderator judged a flight."),
        ("m4", "judge_flight", {"who": "c1"}, "pia judged a flight for Ana."),
        ("m1", "rewind", {"to": 1200}, "The moderator took the fight back to event 1200."),
        ("m1", "delegate", {"character": "c1", "to": "m4"}, "The moderator changed who may play Ana: to pia."),
        ("m1", "dance", {"who": "c2"}, "The moderator chose “dance” for Ben."),
        ("m1", "dance", {"z": 1, "a": 2}, "The moderator gave the command “dance”: a 2; z 1."),
    ],
)
def test_a_choice_names_its_giver_its_subject_and_the_rest(by, command, args, sentence):
    choice = Choice(9, "", by, None, "", 0, 1, "", False, "moderator", None, command, args)
    assert choice_sentence(choice, VERDICT) == sentence


@pytest.mark.parametrize(
    ("player", "earlier", "fights_ago", "line"),
    [
        (None, 0, 0, "Ana: 3 rewinds."),
        (None, 2, 4, "Ana: 3 rewinds (2 earlier)."),
        (None, 3, 0, "Ana: 3 rewinds (earlier)."),
        (None, 3, 4, "Ana: 3 rewinds (earlier). The latest was 4 fights ago."),
        ("m2", 3, 4, "Ana: 3 rewinds (earlier)."),
    ],
)
def test_a_line_of_flags_says_how_many_are_earlier_and_for_an_npc_how_old(player, earlier, fights_ago, line):
    flag = Flag("rewind", "c1", 3, 9, "Ana", player, earlier, fights_ago, 0, "rewind", "m1", "", ())
    assert list(map(in_english, flag_lines([flag], [], VERDICT))) == [line]


def test_a_page_gets_a_sentence_for_every_flag_choice_delegate_and_check():
    game = begun()
    game.give("delegate", by="m2", character="c1", to="m3")
    game.give("give_orders", by="m3", character="c1", rescue="ask")
    game.give("ruling", character="c2", set={"speed": 4}, reason="A sprint.")
    verdict = audited(game.file())
    told = worded(verdict)
    for part in (told, *told["fights"]):
        assert [(one["counted"], one["changed"]) for one in part["flags"]] == [("1 change by hand", ["Speed: 3 → 4"])]
        assert [one["sentence"] for one in part["delegates"]] == ["Ana was played by a delegate, Ben's player."]
    assert told["discretion"][-1]["changed"] == ["Ben · Speed: 3 → 4"]
    assert told["headline"][0] == "The rules have been kept so far."
    assert told["caveats"] == list(caveats(verdict))
    assert told["explained"] == {check: explanation(verdict, check) for check in verdict.checks}


def test_a_changed_field_is_listed_with_only_what_differs():
    game = table()
    game.give("define_field", name="Luck", kind="counter", maximum=5)
    for value in ({"number": 2}, {"number": 2, "maximum": 9}):
        game.give("set_fields", character="c1", values={"f1": value})
    changes = [choice.changes for choice in audited(game.file()).discretion]
    assert changes == [(Change("“Luck”", None, 2, "c1"),), (Change("“Luck” ≤", None, 9, "c1"),)]


def test_a_failure_is_told_without_an_event_if_none_is_known():
    first, _ = standing({**VERDICT.checks, "dice": "failed"}, ["sealed"])
    assert in_english(first) == "FAILED: the server vouched for a log that is wrong."


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((0, 0, 0, False), "No other was sealed when it was played."),
        ((2, 0, 0, True), "2 others were sealed when it was played. The party was chosen later."),
        ((0, 0, 3, False), "Other seals that went while it stood: 0 withdrawn, 3 played."),
        ((0, 4, 0, False), "Other seals that went while it stood: 4 withdrawn, 0 played."),
    ],
)
def test_a_prepared_fight_says_what_else_could_have_been_played(counts, words):
    prepared = Prepared(1, 1200, *counts)
    told = in_english(prepared.sentence)
    assert told.startswith("This encounter was prepared before event 1200. ") and told.endswith(words)
    verdict = replace(VERDICT, prepared={1: prepared})
    assert any(caveat.startswith(f"{told} This proof takes") for caveat in caveats(verdict))
    assert not any(told in caveat for caveat in caveats(replace(verdict, fight=None)))
    assert [told in choice_sentence(choice, verdict) for choice in verdict.discretion] == [True, False]


def test_the_top_counts_secret_rolls_that_were_never_revealed():
    game = table()
    for _ in range(3):
        game.give("roll", dice="d6", secret=True)
    game.give("reveal_roll", roll=game.state.size, opening=game.book.codec.dump(game.records[-1].event.opening))
    verdict = audited(game.file())
    assert any(caveat.startswith("2 secret rolls have not been revealed.") for caveat in caveats(verdict))
    assert any("faces of a secret roll" in limit for limit in verdict.limits)
    assert any("Free rolls are sealed" in limit for limit in verdict.limits)


@pytest.mark.parametrize(
    ("modes", "checks", "said"),
    [
        (["beacon"], {"dice": "unproved"}, True),
        (["beacon"], {}, False),
        (["beacon"], {"dice": "unproved", "rules": "failed"}, False),
        (["beacon", "table"], {"dice": "unproved"}, False),
        (["sealed"], {"dice": "unproved"}, False),
    ],
)
def test_the_beacon_is_blamed_for_unproved_dice_only_if_nothing_else_is(modes, checks, said):
    verdict = replace(VERDICT, modes=modes, checks=VERDICT.checks | checks)
    assert ("This verifier cannot check the beacon's numbers." in caveats(verdict)) == said


@pytest.mark.parametrize(
    ("readings", "words"),
    [
        ([("outside", VERDICT.last + 1)], "newer than this file"),
        ([("outside", VERDICT.last), ("unusable", VERDICT.last + 1)], "could not be checked"),
        ([("unusable", None)], "Nothing that you gave"),
        ([("unusable", None), ("lost", 5)], "No receipt of yours reaches"),
        ([], "No receipt of yours reaches"),
    ],
)
def test_an_unproved_history_is_explained_by_the_receipts(readings, words):
    receipts = [Reading("", size, status, "") for status, size in readings]
    assert words in explanation(replace(VERDICT, receipts=receipts), "history")


def test_withheld_events_qualify_only_what_is_proved():
    verdict = replace(VERDICT, pending=1, checks=VERDICT.checks | {"dice": "unproved"})
    assert ["Withheld" in explanation(verdict, check) for check in ("rules", "dice")] == [True, False]


def test_each_fight_of_an_export_has_its_standing():
    fight = VERDICT.fights[0]._replace(flags=())
    ways = [(how, is_open) for how in ("blind", "lawful", "failed") for is_open in (False, True)]
    verdict = replace(VERDICT, fight=None, fights=[fight._replace(standing=how, open=is_open) for how, is_open in ways])
    assert section(verdict, "Each fight") == [
        f"  - Fight 1, sealed dice: {words}, with no flags."
        for words in ("blind", "blind so far", "lawful", "lawful so far", "failed", "failed")
    ]
    assert "Each fight" not in report(VERDICT)


def test_only_a_choice_that_gives_up_a_waiting_throw_is_said_to_fall_over_it():
    game = begun(dice="cut")
    game.give("advance")
    game.give("narrate", who="c1", text="Any moment now.")
    game.give("end", reason="Dawn.")
    verdict = audited(game.file(1))
    assert [choice.command for choice in verdict.discretion if choice.over_waiting_throw] == ["end"]
    assert sum("It fell over a waiting throw." in line for line in report(verdict)) == 1


@pytest.mark.parametrize(("many", "words"), [(10, "8, 9, 10 was no newer"), (12, "8, 9, 10 and 2 more was no newer")])
def test_ten_events_are_listed_and_the_rest_counted(many, words):
    ledger = Ledger()
    ledger.early_rounds = list(range(1, many + 1))
    assert any(words in limit for limit in limits.of_the_dice(ledger, beacon_checked=True))


@pytest.mark.parametrize(
    ("language", "npc"),
    [("en", "Non-player character"), ("de", "Nichtspielercharakter"), ("fr", "Personnage non joueur")],
)
def test_a_changed_field_is_translated_unless_a_user_named_it(language, npc):
    words = for_people(language).words
    assert words(change_shown(Change("npc", False, True), VERDICT)).startswith(npc)
    for tell in (change_shown, change_told):
        assert words(tell(Change("“Lvl.2 hit_points”", 1, 2), VERDICT)).startswith("“Lvl.2 hit_points”")
