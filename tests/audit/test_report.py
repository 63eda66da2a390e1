"""What a player reads, and what a program gets, for each kind of verdict."""

import json

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import begun, failure, fought, play_round
from tracker.audit.report import caveats, explanation, headline, report

GAME = fought(rounds=1)
RECEIPT = GAME.checkpoint().receipt()


def section(verdict, title):
    lines = list(report(verdict))
    start = lines.index(title) + 1
    return lines[start : lines.index("", start)]


def test_the_report_opens_and_closes_with_its_headline_and_leaves_out_no_limit():
    verdict = audited(GAME.file(1), RECEIPT)
    lines = list(report(verdict))
    assert lines[1:4] == [
        "Flags, which are choices that the rules allow:",
        "  - Ana: 1 fight ended early.",
        "  - Ben: 1 fight ended early.",
    ]
    assert lines[5] == f"Fight 1 of campaign {GAME.signer.campaign}, events {GAME.fight().first} to {GAME.state.size}"
    assert lines[0].startswith("The rules were kept.") and lines[-1] == f"{lines[0]} See the flags at the top."
    assert [line.split()[:2] for line in lines[6:10]] == [
        [one, "proved"] for one in ("log", "rules", "dice", "history")
    ]
    assert section(verdict, "What this audit cannot show") == [f"  - {limit}" for limit in verdict.limits]
    assert section(verdict, "The receipt for this file, to keep:") == [RECEIPT]
    assert not any("later receipt" in limit for limit in verdict.limits)


def test_the_headline_tells_a_damaged_file_from_two_histories_and_from_what_is_unproved():
    damaged = audited(GAME.file(1).replace(b"Dawn", b"Dusk"))
    assert damaged.checks == {"log": "failed", "rules": "unproved", "dice": "unproved", "history": "unproved"}
    assert "altered or incomplete. That accuses nobody." in headline(damaged)
    assert "two histories" in headline(audited(fought().file(1), RECEIPT))
    typed = headline(audited(begun(dice="table").file(1)))
    assert typed == "The rules have been kept so far. Nothing is known of the faces that were typed in."


def test_an_earlier_receipt_is_explained_with_its_event():
    verdict = audited(GAME.file(1), GAME.checkpoint(20).receipt())
    assert "up to event 20, and no further" in explanation(verdict, "history")
    assert f"Events 21 to {GAME.state.size} need a later receipt." in verdict.limits[-1]


def test_a_forgery_is_shown_as_recorded_and_as_the_rules_give_it():
    forger = Forger(GAME, 1)
    verdict = audited(forger.changed(forger.find("stamina_changed"), after=-7))
    problem = failure(verdict)
    assert f"wrong at event {problem.n}." in headline(verdict)
    assert [line.strip() for line in section(verdict, "What is wrong")] == [
        f"- {problem.message}",
        f"recorded:   {problem.recorded}",
        f"rules give: {problem.expected}",
    ]


@pytest.mark.parametrize(("fight", "by"), [(None, "Moderator"), (1, "The moderator")])
def test_choices_and_moves_for_a_player_are_listed_apart(fight, by):
    game = begun()
    game.give("give_orders", character="c1", rescue="ask")
    game.give("end", reason="Dawn.")
    verdict = audited(game.file(fight))
    set_up, move, end = (f"  - Event {one.n}, 2027-01-15 08:00:00 UTC: {by} " for one in verdict.discretion)
    started, ended = section(verdict, "What was chosen, not rolled")
    assert started.startswith(f"{set_up}set up the fight: party Ana, Ben; ")
    assert "zombies (attack 4, count 8, stamina 4)" in started
    assert ended == f'{end}ended the fight. Reason: "Dawn."'
    assert section(verdict, "Moves made for a player") == [f"{move}gave standing orders for Ana: rescue ask."]


def test_the_json_has_the_contracts_fields_whole_or_in_pieces():
    verdict = audited(fought(dice="cut").file(1))
    whole = verdict.as_json()
    text = "".join(verdict.json_pieces())
    assert (json.loads(text), text.count('"discretion":')) == (whole, 1)
    assert (whole["ok"], whole["problems"], whole["witnessed"], whole["pending"]) == (True, [], 0, 0)
    assert (whole["checks"], whole["limits"]) == (verdict.checks, verdict.limits)
    assert whole["discretion"][-1].items() >= {"kind": "end", "by": "m1", "reason": "Dawn."}.items()


def test_a_strangers_text_is_quoted_short():
    forger = Forger(GAME, 1)
    problem = failure(audited(forger.changed(forger.find("stamina_changed"), cause="x" * 9_000)))
    assert (len(problem.recorded), problem.recorded[-1]) == (2_000, "…")
    assert len(problem.message) < 250


def test_a_line_that_is_not_utf_8_is_still_shown():
    verdict = audited(GAME.file(1).replace(b'"cause":"hit"', b'"cause":"\x81"'))  # Not Windows-1252 either.
    assert any('"cause":"\ufffd"' in (problem.recorded or "") for problem in verdict.problems)


def test_a_refused_command_is_named_and_a_withheld_one_called_so():
    forger = Forger(GAME)
    end = forger.find("command_given", command="end")
    assert 'the command "end", which the rules refuse' in failure(audited(forger.changed(end, by="m2"))).message
    assert "a command is never withheld" in failure(audited(forger.withheld(end))).message


@pytest.mark.parametrize(
    ("kind", "field", "check"), [("token_issued", "digest", "rules"), ("chain_committed", "anchor", "dice")]
)
def test_a_malformed_hash_fails_the_check_that_it_belongs_to(kind, field, check):
    forger = Forger(GAME)
    assert failure(audited(forger.changed(forger.find(kind), **{field: "zz"}))).check == check


def test_a_link_that_is_not_the_committed_one_fails_even_if_every_event_follows_from_it(monkeypatch):
    game = begun()
    monkeypatch.setattr(game.inputs, "link", lambda n, chain: bytes(32))
    play_round(game)
    assert failure(audited(game.file(1))).check == "dice"


def test_a_secret_check_with_another_face_throw_and_result_fails_dice():
    forger = Forger(fought(settings={"secret_bites": True, "bite_die": 2}), 1)
    forged = forger.changed(forger.find("bite_checked", bitten=False), face=1, bitten=True, throw=9)
    assert failure(audited(forged)).check == "dice"


def test_text_that_holds_no_receipt_is_quoted_as_it_was_given():
    assert [reading.receipt for reading in audited(GAME.file(1), " thread.html\n").receipts] == ["thread.html"]


def test_only_rules_and_dice_mention_what_is_withheld_and_only_if_anything_is():
    game = fought(settings={"secret_bites": True, "bite_die": 2})
    for member, mentioned in (("m1", []), (None, ["rules", "dice"])):
        verdict = audited(game.file(1, member=member))
        assert [check for check in verdict.checks if "Withheld" in explanation(verdict, check)] == mentioned
        assert explanation(verdict, "history").startswith("No receipt")


def test_an_export_says_where_it_ends_and_invents_no_waiting_throw():
    verdict = audited(GAME.file())
    assert (verdict.as_json()["first"], verdict.as_json()["last"]) == (1, GAME.state.size)
    assert any(f"export ends at event {GAME.state.size}" in limit for limit in verdict.limits)
    assert not any("waiting throw" in limit for limit in verdict.limits)


def test_an_end_over_a_waiting_throw_is_pointed_at_by_its_event():
    game = begun(dice="cut")
    game.give("advance")
    end = game.state.size + 1
    game.give("end", reason="Dawn.")
    assert any(f"waiting throw, at event {end}." in limit for limit in audited(game.file(1)).limits)


def test_a_fight_that_a_rewind_has_reopened_is_open():
    game = begun()
    start = game.state.size
    game.give("end", reason="Dawn.")
    game.give("rewind", to=start, reason="Not yet.")
    assert any("still open" in limit for limit in audited(game.file(1)).limits)


def test_of_many_unusable_receipts_three_are_named_and_the_rest_counted():
    limits = audited(GAME.file(1), *"abcde").limits
    assert sum("unusable" in limit for limit in limits) == 3
    assert limits[-1] == "The same goes for 2 more of the receipts."


def test_a_receipt_for_the_end_of_an_altered_file_is_not_said_to_lie_beyond_it():
    (reading,) = audited(GAME.file(1).replace(b"Dawn", b"Dusk"), RECEIPT).receipts
    assert "cannot be compared" in reading.message


@pytest.mark.parametrize(("length", "ok"), [(0, False), (1, True), (200, True), (201, False)])
def test_a_nonce_has_1_to_200_characters(length, ok):
    forger = Forger(GAME)
    assert audited(forger.changed(forger.find("token_issued"), nonce="a" * length)).ok == ok


def test_an_event_of_another_fight_cannot_be_slipped_into_a_commands_batch():
    forger = Forger(GAME, 1)
    wound = {**forger.events[forger.find("stamina_changed")], "fight": 2, "n": GAME.state.size + 1}
    assert failure(audited(forger.signed([*forger.events, wound]))).n == wound["n"]


def test_the_top_of_the_verdict_counts_what_is_pending():
    game = begun()
    game.give("secret_ruling", character="c1", infection_hours=5, reason="A scratch.")
    assert "1 withheld event is still pending." in caveats(audited(game.file(1, member=None)))


def test_faces_typed_for_a_player_are_part_of_the_choice():
    game = begun(dice="table")
    game.give("advance", faces=[1])
    game.give("faces", faces=[1])
    assert audited(game.file(1)).discretion[-1].what == "faces for Ana (faces 1)"


def test_a_receipt_for_the_part_before_a_forgery_does_not_prove_the_whole_history():
    forger = Forger(GAME, 1)
    forged = forger.changed(forger.find("stamina_changed"), after=-7)
    before = forger.events[forger.find("command_given", command="advance")]["n"] - 1
    verdict = audited(forged, GAME.checkpoint(before).receipt())
    assert (verdict.checks["history"], verdict.witnessed) == ("unproved", before)


def test_a_signed_line_with_the_wrong_number_fails_log():
    forger = Forger(GAME, 1)
    assert audited(forger.replaced(4, {**forger.events[4], "n": 999})).checks["log"] == "failed"


def test_a_proof_whose_start_is_missing_says_so():
    forger = Forger(GAME, 1)
    assert 'the rules give "fight_started"' in failure(audited(forger.dropped(forger.find("fight_started")))).message


def test_a_player_whose_receipt_is_newer_than_the_file_is_not_told_that_it_falls_short():
    game = fought(rounds=1)
    proof, early = game.file(1), game.checkpoint().receipt()
    game.give("roll", dice="1d6")
    verdict = audited(proof, game.checkpoint().receipt())
    assert explanation(verdict, "history").startswith("A receipt of yours is newer")
    assert any(f"proof?size={game.state.size}" in limit for limit in verdict.limits)
    assert explanation(audited(proof, early, game.checkpoint().receipt()), "history").startswith("A receipt of yours")
    assert explanation(audited(proof, early), "history").startswith("This is the past")


def test_a_mistyped_name_of_a_saved_thread_shows_beside_the_answer():
    assert explanation(audited(GAME.file(1), "thraed.html"), "history").startswith("Nothing that you gave")


def test_an_audit_says_that_free_rolls_are_sealed_whatever_the_mode():
    game = begun(dice="cut")
    game.give("roll", dice="d6")
    assert any("Free rolls are sealed" in limit for limit in audited(game.file()).limits)


@pytest.mark.parametrize("kind", ["campaign_created", "token_issued", "throw_opened"])
def test_an_event_whose_data_is_no_object_is_itself_named(kind):
    forger = Forger(GAME)
    event = forger.events[forger.find(kind)]
    problems = audited(forger.replaced(forger.find(kind), {**event, "data": 7})).problems
    assert {problem.n for problem in problems} == {event["n"]}


def test_a_forged_name_is_quoted_in_its_own_letters():
    forger = Forger(GAME)
    assert '"Zoé"' in failure(audited(forger.changed(forger.find("character_added"), name="Zoé"))).message
