import io

from tests.audit.stories import audited
from tests.audit.tables import begun, failure, fought, play_round
from tracker.audit import Live, examine
from tracker.keys import check_ed25519


def receipt(game, size=None):
    return game.checkpoint(size).receipt()


def test_a_receipt_for_the_last_event_proves_history():
    game = fought()
    verdict = audited(game.file(1), receipt(game))
    assert set(verdict.checks.values()) == {"proved"}
    assert (verdict.witnessed, verdict.receipt) == (game.state.size, receipt(game))


def test_with_no_receipt_history_is_unproved():
    verdict = audited(fought().file(1))
    assert (verdict.ok, verdict.checks["history"], verdict.witnessed) == (True, "unproved", 0)


def test_an_earlier_receipt_fixes_the_past_up_to_there_and_no_further():
    game = begun()
    before, started = game.fight().first - 1, game.state.size
    play_round(game)
    for size in (before, started, game.state.size - 1):
        verdict = audited(game.file(1), receipt(game, size))
        assert (verdict.ok, verdict.checks["history"], verdict.witnessed) == (True, "unproved", size)


def test_a_receipt_outside_the_file_says_which_file_to_fetch():
    game = fought()
    game.give("roll", dice="d6")
    for size, fetch in ((3, "/fights/1/proof?size=3"), (game.state.size, f"/fights/1/proof?size={game.state.size}")):
        verdict = audited(game.file(1), receipt(game, size))
        assert (verdict.ok, verdict.checks["history"], verdict.witnessed) == (True, "unproved", 0)
        assert verdict.limits[-1].endswith(fetch)
    assert audited(game.file(1, through=game.state.size), receipt(game)).checks["history"] == "proved"


def test_a_proof_that_runs_on_needs_a_receipt_only_for_its_own_fight():
    game = fought()
    ended = receipt(game)
    game.give("roll", dice="d6")
    assert audited(game.file(1, through=game.state.size), ended).checks["history"] == "proved"
    assert audited(game.file(), ended).checks["history"] == "unproved"


def test_a_whole_other_story_fails_only_history():
    seen, rewritten = fought(rounds=1), fought(rounds=2)
    verdict = audited(rewritten.file(1), receipt(seen), receipt(rewritten))
    assert "two histories" in failure(verdict).message
    assert verdict.checks == {"log": "proved", "rules": "proved", "dice": "proved", "history": "failed"}


def test_two_receipts_for_one_event_show_two_histories_without_any_file_that_reaches_them():
    one, other = fought(), fought()
    old = one.file(1)
    one.give("roll", dice="d6")
    other.give("roll", dice="d8")
    assert "two histories" in failure(audited(old, receipt(one), receipt(other))).message


def test_only_the_live_campaign_fails_for_being_shorter_than_a_receipt():
    seen, restored = fought(), begun()
    live = Live(restored.state.size, lambda size: restored.checkpoint(size).root)
    assert audited(restored.file(1), receipt(seen)).ok
    assert "now has only" in failure(audited(restored.file(1), receipt(seen), live=live)).message


def test_a_receipt_that_cannot_be_used_accuses_nobody():
    game = fought()
    good = receipt(game)
    mistyped = good[:30] + ("A" if good[30] != "A" else "B") + good[31:]
    for bad in (mistyped, good[:-9], receipt(fought(seed=1)), "thread.html", good.replace(".", ".9", 2)):
        verdict = audited(game.file(1), bad)
        assert (verdict.ok, verdict.checks["history"]) == (True, "unproved")
        assert [reading.status for reading in verdict.receipts] == ["unusable"]
        assert "unusable" in verdict.limits[-1]
        assert audited(game.file(1), bad, good).checks["history"] == "proved"


def test_a_browser_can_check_every_signature_before_the_verdict():
    game = fought()
    found = examine(io.BytesIO(game.file(1)), [receipt(game, 20)])
    answers = {asked: check_ed25519(*asked) for asked in found.signatures()}
    assert found.verdict(lambda *asked: answers[asked]) == audited(game.file(1), receipt(game, 20))


def test_a_receipt_from_just_before_a_proof_is_said_to_lie_before_it_and_sizes_are_asked_for_in_order():
    game = fought(rounds=0)
    first = game.fight().first
    (reading,) = audited(game.file(1), receipt(game, first - 2)).receipts
    assert f"it lies before this file, which begins at {first}." in str(reading)
    verdict = audited(game.file(1), receipt(game, 5), receipt(game, 3))
    assert verdict.limits[-1].endswith("/fights/1/proof?size=3&size=5")
