"""Files in which everything fits but one thing, so that one check alone stands between them and a clean verdict."""

import io
import json

import pytest

from tests.audit.forger import Forger
from tests.audit.moves import file_of, lineage_of, move
from tests.audit.stories import audited
from tests.audit.tables import begun, failure, fought, table
from tests.support.signing import PlayerKey
from tracker.audit import examine
from tracker.fairness.canonical import canonical
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.consistency import prove
from tracker.fairness.lineage import Ancestor
from tracker.fairness.logfile import checkpoint_line
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.keys import check_ed25519

GAME, STRANGER = fought(rounds=0), table(seed=1).signer
HEADER, *EVENTS, CLOSING = GAME.file(1).splitlines()
FIRST, TRUE = GAME.fight().first, GAME.checkpoint()
WHY = {"reason": "A slip."}


def note(campaign=TRUE.campaign, size=TRUE.size, root=TRUE.root, signer=GAME.signer, key=GAME.signer.public_key):
    return Checkpoint.signed(campaign, size, root, signer.sign).note(key)


def judged(header=HEADER, events=EVENTS, closing=CLOSING):
    return audited(b"\n".join([header, *events, closing]))


def test_a_stranger_cannot_sign_for_a_campaign_with_a_key_of_their_own():
    header = canonical(json.loads(HEADER) | {"key": STRANGER.public_key.hex()})
    verdict = judged(header, closing=checkpoint_line(note(signer=STRANGER, key=STRANGER.public_key)))
    assert "not this campaign's" in failure(verdict).message
    assert verdict.receipt is None


@pytest.mark.parametrize(
    ("closing", "words"),
    [
        (note(campaign=STRANGER.campaign), "another campaign"),
        (note(size=TRUE.size + 1), f"for {TRUE.size + 1} events"),
        (note(signer=STRANGER), "did not vouch"),
    ],
    ids=["another id", "another size", "another signer"],
)
def test_a_checkpoint_with_the_right_root_must_be_right_in_all_else(closing, words):
    verdict = judged(closing=checkpoint_line(closing))
    assert (failure(verdict).check, verdict.receipt) == ("log", None)
    assert words in failure(verdict).message


@pytest.mark.parametrize("signer", [GAME.signer, STRANGER], ids=["the campaign", "a stranger"])
def test_a_later_checkpoint_on_the_last_line_must_be_signed_too(signer):
    leaves = [leaf_hash(GAME.book.line(record)) for record in GAME.records] + [bytes(32)]

    def subtree(start, end):
        (tree := Frontier()).extend(leaves[start:end])
        return tree.root()

    latest = note(size=len(leaves), root=subtree(0, len(leaves)), signer=signer)
    proofs = {"latest": latest, "proofs": prove([TRUE.size], len(leaves), subtree)}
    assert judged(closing=checkpoint_line(note(), proofs)).ok == (signer is GAME.signer)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (EVENTS[2], f"has event {FIRST + 2} in its place"),
        (b'{"kind":"x","n":%d}' % (FIRST + 1), "is damaged"),
        (b'{"data":{},"n":"%d"}' % (FIRST + 1), "is damaged"),
    ],
    ids=["the next one", "no data", "a number in quotes"],
)
def test_a_line_that_is_out_of_place_is_told_from_a_damaged_one(line, words):
    verdict = judged(events=[EVENTS[0], line, *EVENTS[2:]])
    assert (verdict.problems[0].n, verdict.last) == (FIRST + 1, FIRST + 1)
    assert words in verdict.problems[0].message


def test_a_campaign_cannot_claim_to_continue_one_whose_events_it_does_not_have():
    other = table(seed=1)
    verdict = audited(file_of(GAME, 1, moves=[Ancestor(other.signer.public_key, other.checkpoint(), True)]))
    assert failure(verdict).check == "log"
    assert f"continue campaign {STRANGER.campaign}" in failure(verdict).message


def test_both_signatures_of_a_lineage_are_asked_about_and_checked():
    game = table()
    move(game)
    lineage, found = lineage_of(game), examine(io.BytesIO(file_of(game)))
    for signature in (lineage.signature, lineage.moves[0].checkpoint.signature):
        assert signature in [claim[1] for claim in found.signatures()]
        verdict = found.verdict(lambda *claim, bad=signature: claim[1] != bad and check_ed25519(*claim))
        assert verdict.checks["log"] == "failed"


def test_a_proof_from_before_a_move_needs_its_lineage():
    game = fought(rounds=0)
    move(game)
    problem = audited(game.file(1)).problems[0]
    assert (problem.n, problem.check) == (FIRST + 1, "log")


def test_of_a_bad_signature_and_a_wrong_event_the_earlier_is_named():
    game = table()
    game.give("roll", dice="d6")
    game.inputs.signed, n = lambda *_: True, game.state.size + 1
    game.give("change_key", member="m2", **PlayerKey("another campaign", "m2").enrolment())
    game.give("roll", dice="d4")
    forger = Forger(game)
    assert failure(audited(forger.changed(forger.find("roll_made", dice="d4"), total=7))).n == n
    assert failure(audited(forger.changed(forger.find("roll_made", dice="d6"), total=7))).n == n - 1


def test_a_proof_begins_with_the_start_of_its_own_fight_and_of_no_other():
    game = table()
    for who in ("c1", "c2"):
        game.give("start_fight", party=[who], zombies=[{"count": 8}])
    assert failure(audited(game.file(1, through=game.state.size).replace(b'"fight":1', b'"fight":2', 1))).check == "log"


def accused(file, words):
    problem = failure(audited(file))
    assert (problem.check, json.loads(problem.recorded)["n"]) == ("rules", problem.n)
    assert words in problem.message


def test_a_command_for_nobody_in_the_fight_cannot_be_recorded_in_it():
    game = begun()
    game.give("give_orders", character="c1", rescue="ask")
    forger = Forger(game, 1)
    forged = forger.changed(forger.find("command_given", command="give_orders"), args={"character": "c9"})
    accused(forged, "does not bear on it")


def test_a_member_changes_role_within_a_proof_only_if_it_shows_them_seated_anew():
    game = begun()
    game.give("give_orders", by="m2", character="c1", rescue="ask")
    game.give("change_member", member="m2", role="moderator")
    game.give("give_orders", by="m2", character="c1", rescue="never")
    forger = Forger(game, 1)
    assert audited(forger.honest).ok
    accused(forger.changed(forger.find("member_seated"), member=["m2"]), "until then")


def test_a_member_changes_key_within_a_proof_only_if_it_shows_the_enrolment():
    game = begun()
    game.give("change_key", by="m2", member="m2", **PlayerKey(game.signer.campaign, "m2").enrolment())
    game.give("give_orders", by="m2", character="c1", rescue="ask")
    forger = Forger(game, 1)
    assert audited(forger.honest).ok
    accused(forger.changed(forger.find("key_enrolled"), member="m3"), "not the one that they had")


def test_a_joining_with_a_sheet_beyond_the_limits_is_the_rules_fault():
    forger = Forger(begun(), 1)
    accused(forger.changed(1, dice="loaded"), "do not allow")


def test_a_refused_choice_is_excused_only_where_the_file_may_have_been_cut_inside_it():
    game = table()
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("reinforce", party=["c2"], **WHY)
    game.give("give_orders", character="c1", rescue="ask")
    game.give("end", **WHY)
    forger = Forger(game, 1)
    joining, orders = (forger.find("command_given", command=one) for one in ("reinforce", "give_orders"))

    def check(*events):
        problem = failure(audited(forger.renumbered(list(events))))
        assert json.loads(problem.recorded)["kind"] == "command_given"
        return problem.check

    events = forger.events
    assert check(*events[: joining + 1]) == "log"
    assert check(*events[: joining + 1], *events[orders:]) == "rules"
    assert check(*events[: joining + 1], events[-1]) == "rules"
