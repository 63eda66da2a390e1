"""The earlier keys and declared restores in a file's header."""

import pytest

from tests.fairness.test_receipts import SIGNER
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lineage import Ancestor, Lineage, Loss


def move(size):
    return Ancestor(SIGNER.public_key, Checkpoint(SIGNER.campaign, size, bytes(32), bytes(64)), consent=True)


def reread(moves=(), restores=()):
    lineage = Lineage.signed("ab" * 16, moves, restores, SIGNER.sign)
    assert Lineage.read(lineage.dump()) == lineage


def test_a_campaign_with_no_past_signs_no_lineage():
    assert Lineage.signed("ab" * 16, [], [], SIGNER.sign) == Lineage()


def test_it_lists_100_moves_and_100_restores_at_most():
    reread([move(1)] * 100, [Loss(1, 0)] * 100)
    for too_long in ({"moves": [move(1)] * 101}, {"restores": [Loss(1, 0)] * 101}):
        with pytest.raises(ValueError, match="too long"):
            reread(**too_long)


@pytest.mark.parametrize("loss", [Loss(0, 0), Loss(1, -1), Loss(True, 0), Loss("1", 0), Loss(1, 2**53)], ids=str)
def test_its_numbers_are_whole_and_below_two_to_the_53(loss):
    reread(restores=[Loss(2**53 - 1, 2**53 - 1)])
    with pytest.raises(ValueError, match="in range"):
        reread(restores=[loss])


def test_the_last_event_before_a_move_was_written_under_the_old_id():
    assert [Lineage((move(7),)).id_at(n, "new") for n in (7, 8)] == [SIGNER.campaign, "new"]


def test_a_lost_receipt_is_covered_by_the_latest_restore_that_reaches_it():
    lineage = Lineage(restores=(Loss(1, 50), Loss(20, 30)))
    assert [lineage.declaring(size) for size in (30, 31, 50, 51)] == [Loss(20, 30), Loss(1, 50), Loss(1, 50), None]


def test_a_restore_on_an_earlier_server_excuses_nothing_on_this_one():
    moves = (move(3), move(5), move(10))
    assert Lineage(moves, (Loss(10, 50),)).declaring(40) is None
    assert Lineage(moves, (Loss(11, 50),)).declaring(40) == Loss(11, 50)
