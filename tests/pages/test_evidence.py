"""The verdict on a replay, the files that a reader takes away, and disputes."""

import io
import json

import pytest
from playwright.sync_api import expect

from tests.pages.stage import PHONE, button, flaws, submit, tab
from tracker.audit import audit
from tracker.keys import check_ed25519

PASTE = "Receipts, or a whole thread that holds some"


def play_out(moderator):
    fight = moderator.get("fights/1")
    while fight["status"] == "open":
        move = next(move for move in fight["moves"] if not move["refused"])
        fight = moderator.post(f"fights/1/{move['action']}", move["body"])
    return fight


def downloaded(page, name):
    with page.expect_download() as file:
        button(page, name).click()
    return file.value.suggested_filename, file.value.path().read_bytes()


@pytest.mark.parametrize(
    ("locale", "headline"), [("en-GB", "The rules were kept."), ("de-DE", "Die Regeln wurden eingehalten.")]
)
def test_an_honest_fights_verdict_fits_on_one_phone_screen(stage, locale, headline):
    moderator = stage.horde(zombies=4)
    play_out(moderator)
    page = stage.visit(moderator, "/fights/1", viewport=PHONE, locale=locale)
    expect(page.locator(".standing .headline")).to_have_text(headline)
    assert flaws(page) == []
    expect(page.locator(".flag, .verdict [lang=en]:visible")).to_have_count(0)
    box = page.locator(".verdict").bounding_box()
    assert box["y"] + box["height"] <= PHONE["height"]


def test_a_proof_reaches_receipts_from_before_and_after_its_fight_and_a_bad_one_is_said_openly(stage):
    moderator = stage.horde()
    before = moderator.get("")["receipt"]
    moderator.post("clock/advance", {"minutes": 5})
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 4}]})
    play_out(moderator)
    after = moderator.post("rolls", {"dice": "1d6"})["receipt"]
    held = moderator.post("rolls", {"dice": "1d6"})["receipt"]
    page = stage.visit(moderator, "/fights/1")
    page.wait_for_function("(held) => JSON.stringify(localStorage).includes(held)", arg=held)
    submit(page, "Check receipts", {PASTE: f"{before}\n\n{after}"})
    _, proof = downloaded(page, "Download the proof")
    verdict = audit(io.BytesIO(proof), [before, after, held], check_signature=check_ed25519)
    assert [one.status for one in verdict.receipts] == ["matches"] * 3

    submit(page, "Check receipts", {PASTE: after[:-20]})
    expect(page.get_by_text("1 receipt is unusable.")).to_be_visible()


@pytest.mark.parametrize(("when", "reached"), [("after", 210), ("before", 200)])
def test_a_proof_reaches_more_receipts_than_an_address_can_name_or_says_that_it_does_not(stage, when, reached):
    moderator = stage.horde()

    def rolls():
        return [moderator.post("rolls", {"dice": "1d6"})["receipt"] for _ in range(210)]

    receipts = rolls() if when == "before" else []
    moderator.post("clock/advance", {"minutes": 5})
    moderator.post("fights", {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 4}]})
    play_out(moderator)
    receipts = receipts or rolls()
    page = stage.visit(moderator, "/fights/1")
    submit(page, "Check receipts", {PASTE: "\n\n".join(receipts)})
    _, proof = downloaded(page, "Download the proof")
    verdict = audit(io.BytesIO(proof), receipts, check_signature=check_ed25519)
    assert [one.status for one in verdict.receipts].count("matches") == reached
    assert "failed" not in verdict.checks.values()
    left_over = page.get_by_text("One proof cannot reach all of your receipts")
    expect(left_over).to_contain_text([f"{210 - reached} are left over"] if reached < 210 else [])


def test_the_file_that_is_safe_to_share_comes_first_and_the_other_only_where_it_differs(stage):
    moderator = stage.horde(members_only=True)
    dia, ana = moderator.invite("Dia's", "c4"), moderator.invite("Ana's", "c1")
    page = stage.visit(dia)
    with page.expect_response("**/secrets?*"):
        tab(page, "Proof")
    expect(page.get_by_text("With your secrets")).to_have_count(0)
    moderator.post("rulings/secret", {"character": "c4", "infection_hours": 77, "reason": "A scratch."})
    page.get_by_text("With your secrets").click()
    expect(page.get_by_text("Do not share this.")).to_be_visible()
    for safe, own, secret in (
        ("The whole campaign, as a proof", "The campaign, with secrets", b"A scratch."),
        ("Events as CSV", "Events, with secrets", b"A scratch."),
        ("Sheets as CSV", "Sheets, with secrets", b",77"),
    ):
        assert secret not in downloaded(page, safe)[1]
        name, file = downloaded(page, own)
        assert secret in file and "-with-secrets." in name
    assert ana.get("secrets") == {"event": None, "sheets": False, "size": moderator.get("")["size"]}


def test_a_fights_proof_with_secrets_is_offered_to_those_who_know_some(stage):
    moderator = stage.horde(zombies=18, settings={"secret_bites": True, "bite_die": 20})
    for _ in range(8):
        asked = moderator.get("fights/1")["waiting"]["for"] == "rescue"
        moderator.post("fights/1/pass" if asked else "fights/1/advance")
        if moderator.get("secrets?fight=1")["event"]:
            break
    page = stage.visit(moderator, "/fights/1")
    page.get_by_text("With your secrets").click()
    safe, own = (
        [json.loads(line) for line in downloaded(page, name)[1].splitlines()]
        for name in ("Download the proof", "The proof, with secrets")
    )
    assert any("withheld" in line for line in safe)
    assert not any("withheld" in line for line in own)


def test_a_dispute_is_on_its_fights_replay_and_its_player_is_told_the_decision(stage):
    moderator = stage.horde(zombies=4)
    ben = moderator.invite("Ben", "c2")
    moderator.invite("BEN")
    play_out(moderator)
    replay = stage.visit(ben, "/fights/1")
    submit(replay, "Dispute this fight", {"What is wrong, as you see it?": "Too many."})
    expect(replay.locator(".dispute")).to_contain_text("Too many.")
    expect(replay.locator(".dispute .remark b")).to_have_text("Ben #2")

    page = stage.visit(ben, viewport=PHONE)
    moderator.post("disputes/1/decision", {"upheld": False, "text": "They were four."})
    expect(replay.locator(".dispute h2")).to_contain_text("Rejected")
    expect(page.get_by_text("Your dispute of fight 1 was rejected.")).to_be_in_viewport()
    expect(page.locator(".decisions")).to_contain_text("They were four.")
    button(page, "I have read it").click()
    with page.expect_response("**/disputes?*"):
        page.reload()
    assert flaws(page) == []
    expect(page.locator(".decisions")).to_have_count(0)


def test_flags_are_one_line_for_each_character_with_the_readers_own_first(stage):
    moderator = stage.horde()
    dia = moderator.invite("Dora", "c4")
    moderator.post("rulings", {"character": "c1", "set": {"attack": 9}, "reason": "An axe."})
    moderator.post("rulings", {"character": "c4", "set": {"defence": 1}, "reason": "A bad leg."})
    moderator.post("fights", {"party": ["c1", "c4"], "zombies": [{"count": 9}]})
    moderator.post("fights/1/end", {"reason": "Dawn."})
    page = stage.visit(dia, "/fights/1", viewport=PHONE)
    expect(page.locator(".flag summary b")).to_have_text(["Dia", "Ana"])
    own = page.locator(".flag").first
    expect(own.locator("summary")).to_have_text("Dia: 1 fight ended early, 1 change by hand")
    expect(own.locator(".changes")).to_be_hidden()
    own.locator("summary").click()
    expect(own.locator(".changes li")).to_have_text(["Defence: 4 → 1", "Unworn defence: 4 → 1"])
    expect(own.get_by_text("A bad leg.")).to_be_visible()
    assert flaws(page) == []
