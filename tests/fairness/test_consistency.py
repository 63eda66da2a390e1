"""The proofs on a file's last line, which tie receipts from outside the file to it."""

import json

import pytest

from tests.fairness.test_merkle import subtree
from tests.fairness.test_receipts import SIGNER
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.consistency import Consistency, prove
from tracker.fairness.logfile import checkpoint_line


def signed(size, campaign=SIGNER.campaign):
    return Checkpoint.signed(campaign, size, subtree(0, size), SIGNER.sign)


def read(proofs, latest=None):
    """For a file of five events."""
    fields = {"proofs": proofs} | ({"latest": latest.note(SIGNER.public_key)} if latest else {})
    return Consistency.read(fields, signed(5), SIGNER.public_key)


def test_proofs_give_the_roots_of_their_sizes_and_name_those_not_reached():
    proofs = prove([6, 2, 5], 5, subtree)
    assert [one["size"] for one in proofs] == [2, 5, 6]
    assert read(proofs) == Consistency({2: subtree(0, 2), 5: subtree(0, 5)}, None, frozenset({6}))


def test_they_stand_on_the_last_line_only_if_there_are_any():
    assert checkpoint_line("a note") == b'{"checkpoint":"a note"}'
    assert json.loads(checkpoint_line("a note", {"proofs": []}))["consistency"] == {"proofs": []}


def test_a_later_checkpoint_must_be_this_campaigns_and_extend_this_file():
    assert read(prove([5, 7], 9, subtree), signed(9)) == Consistency({n: subtree(0, n) for n in (5, 7, 9)}, signed(9))
    for sizes, latest in (([7], signed(9)), ([5], signed(9, "ab" * 16))):
        with pytest.raises(ValueError, match="not shown to extend"):
            read(prove(sizes, 9, subtree), latest)


def test_the_signed_size_itself_cannot_be_called_unreached():
    with pytest.raises(ValueError, match="one is missing"):
        read([{"size": 5}])


def test_true_is_not_the_size_1():
    (proof,) = prove([1], 5, subtree)
    with pytest.raises(ValueError, match="does not lead"):
        read([proof | {"size": True}])


def test_there_is_room_for_200_receipts_100_moves_and_the_file_itself():
    assert len(read(prove(range(6, 307), 5, subtree)).unreached) == 301
    with pytest.raises(ValueError, match="too many"):
        read(prove(range(6, 308), 5, subtree))
