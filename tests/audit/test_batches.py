"""How a file's lines are grouped and recognised, and what is kept for members' signatures."""

import pytest

from tests.fairness.test_merkle import LEAVES, subtree
from tracker.audit import batches, signing
from tracker.audit.batches import Batch, withheld_leaf
from tracker.audit.signing import Leaves, RecentLeaves, Signatures, Signing
from tracker.fairness.canonical import event_line, withheld_line
from tracker.fairness.merkle import Frontier

COMMAND, OTHER = (event_line(1, None, kind, {}) for kind in ("command_given", "die_rolled"))
LEAF = bytes(range(32))
HIDDEN = withheld_line(1, LEAF)


def grouped(*blocks):
    return [(batch.first, len(batch.lines)) for batch in batches.batches(blocks, 10)]


def test_a_command_keeps_its_events_across_blocks():
    assert grouped([COMMAND, OTHER, COMMAND], [OTHER], [OTHER, COMMAND]) == [(10, 2), (12, 3), (15, 1)]
    assert grouped([OTHER, COMMAND]) == [(10, 1), (11, 1)]
    assert grouped() == []


def test_a_run_with_no_command_is_cut_once_it_is_too_heavy(monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_BYTES", 2 * len(OTHER))
    assert grouped(*[[OTHER]] * 7) == [(10, 3), (13, 3), (16, 1)]
    monkeypatch.setattr(batches, "MAX_BATCH_BYTES", len(COMMAND) + len(OTHER))
    assert grouped(*[[COMMAND], [OTHER]] * 2, [OTHER], [OTHER]) == [(10, 2), (12, 3), (15, 1)]


def test_a_batch_has_no_line_before_or_after_its_own():
    assert [Batch(5, [b"a", b"b"]).line(n) for n in range(4, 8)] == [None, b"a", b"b", None]


@pytest.mark.parametrize(
    "line",
    [
        withheld_line(2, LEAF),
        HIDDEN.replace(b'"n":1', b'"n":true'),
        HIDDEN.replace(b"}", b',"kind":"x"}'),
        withheld_line(1, LEAF[1:]),
        HIDDEN.ljust(201),
    ],
    ids=["another number", "true for 1", "a third field", "a short hash", "padded"],
)
def test_only_a_number_and_a_hash_withhold_an_event(line):
    assert withheld_leaf(1, HIDDEN) == withheld_leaf(1, HIDDEN.ljust(200)) == LEAF
    assert withheld_leaf(1, line) is None


def is_good(_key, _signature, message):
    return message != b"bad"


@pytest.mark.parametrize("at_once", [is_good, None], ids=["checked at once", "packed away"])
def test_the_first_bad_signature_is_the_one_named(monkeypatch, at_once):
    monkeypatch.setattr(signing, "_LOOSE_BYTES", 150)
    signatures, messages = Signatures(at_once), [b"good", b"fine", b"bad", b"good", b"bad"]
    for n, message in enumerate(messages, 1):
        signatures.note(n, bytes(32), bytes(64), message)
    assert signatures.first_bad(is_good) == 3
    assert [claim[2] for _, claim in signatures.unchecked()] == ([] if at_once else messages)


def test_roots_are_known_for_the_recent_leaves_and_no_others():
    recent, tree = RecentLeaves(), Frontier()
    for start in (0, 3, 6):
        recent.add(Leaves(tree.copy(), LEAVES[start : start + 3]))
        tree.extend(LEAVES[start : start + 3])

    def roots(since):
        known = Signing("", recent.since(since), Signatures(None))
        return {size: root for size in (10, 9, 5, 4, 6, 3, 2, 0) if (root := known.root(size))}

    assert roots(3) == {size: subtree(0, size) for size in (9, 5, 4, 6, 3, 2, 0)}
    assert roots(4) == {size: subtree(0, size) for size in (9, 5, 4, 6, 3)}
    assert recent.since(10) == ()
