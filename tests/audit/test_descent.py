"""A header's lineage must be the one that the events record, even if the campaign's own key signed it."""

import pytest

from tests.audit.moves import file_of, lineage_of, move
from tests.audit.stories import audited
from tests.audit.tables import failure, table
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lineage import Ancestor, Loss

WHY = {"reason": "The disk failed."}


def named(file):
    problems = audited(file).problems
    assert {problem.check for problem in problems} == {"log"}
    return next(problem.n for problem in problems if "lineage" in problem.message)


def test_a_listed_restore_must_be_declared_by_that_very_event():
    game = table()
    game.give("declare_restore", lost=500, **WHY)
    last = game.state.size
    verdict = audited(file_of(game))
    assert (verdict.ok, verdict.restores) == (True, [Loss(last, 500)])
    assert f"Event {last} declares that the campaign was restored from an older backup." in verdict.limits
    for n in (1, last - 1):
        assert named(file_of(game, restores=[Loss(n, 500), Loss(last - 2, 500)])) == n
    assert audited(file_of(game, restores=[Loss(last + 1, 500)])).ok


def test_a_proof_passes_over_a_restore_from_before_it():
    game = table()
    game.give("declare_restore", **WHY)
    game.give("start_fight", party=["c1"], zombies=[{"count": 1}])
    assert audited(file_of(game, 1)).ok


def test_the_first_move_that_the_header_leaves_out_or_misstates_is_named():
    game = table()
    move(game, consent=False)
    move(game)
    first, second = lineage_of(game).moves
    assert audited(file_of(game)).ok
    assert named(file_of(game, moves=[])) == first.checkpoint.size + 2
    assert named(file_of(game, moves=[first._replace(consent=True), second])) == first.checkpoint.size + 2
    assert named(file_of(game, moves=[second, first])) == 1


def test_a_move_that_no_event_records_is_named_at_the_event_that_should():
    game = table()
    game.give("start_fight", party=["c1"], zombies=[{"count": 1}])
    first, last = game.fight().first, game.state.size

    def invented(*sizes):
        return [Ancestor(game.signer.public_key, game.checkpoint(size), True) for size in sizes]

    assert named(file_of(game, moves=invented(5, 9))) == 6
    assert named(file_of(game, 1, moves=invented(first - 1))) == first
    assert audited(file_of(game, 1, moves=invented(last))).ok


@pytest.mark.parametrize(("consent", "words"), [(True, "accuses only the old host"), (False, "left behind")])
def test_a_receipt_from_beyond_a_move_accuses_the_old_host_only_if_it_had_closed_the_campaign(consent, words):
    game = table()
    old = game.signer
    move(game, consent=consent)
    size = game.state.moves[0].size + 1
    beyond = Checkpoint.signed(old.campaign, size, game.checkpoint(size).root, old.sign)
    verdict = audited(file_of(game), beyond.receipt())
    assert words in failure(verdict).message
    assert any("without the old host's consent" in limit for limit in verdict.limits) != consent


def test_a_lineage_is_shown_only_if_the_file_is_whole():
    game = table()
    move(game)
    game.give("declare_restore", **WHY)
    verdict = audited(file_of(game).replace(b"The disk", b"The desk"))
    assert (verdict.checks["log"], verdict.moves, verdict.restores) == ("failed", [], [])
    assert not any("moved from" in limit for limit in verdict.limits)
