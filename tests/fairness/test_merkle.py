from itertools import combinations_with_replacement

import pytest

from tracker.fairness.merkle import Frontier, consistency_proof, is_consistent, leaf_hash, node_hash

LEAVES = [leaf_hash(b"%d" % i) for i in range(37)]


def subtree(lo, hi):
    """The tree hash, straight from its definition."""
    if hi - lo <= 1:
        return LEAVES[lo] if hi > lo else Frontier().root()
    half = 1
    while half * 2 < hi - lo:
        half *= 2
    return node_hash(subtree(lo, lo + half), subtree(lo + half, hi))


def test_a_tree_is_the_same_however_its_leaves_were_batched():
    for old, new in combinations_with_replacement(range(len(LEAVES) + 1), 2):
        tree = Frontier()
        for leaf in LEAVES[:old]:
            tree.append(leaf)
        before = tree.copy()
        nodes = tree.extend(LEAVES[old:new], 2)
        assert (before.root(), tree.root(), tree.size) == (subtree(0, old), subtree(0, new), new)
        assert sorted(nodes) == [
            (height, index, subtree(index << height, index + 1 << height))
            for height in range(2, 6)
            for index in range(old >> height, new >> height)
        ]


def test_a_consistency_proof_holds_only_as_it_was_made():
    wrong = leaf_hash(b"another past")
    for old, new in combinations_with_replacement(range(1, len(LEAVES) + 1), 2):
        proof, then, now = consistency_proof(old, new, subtree), subtree(0, old), subtree(0, new)
        assert is_consistent(old, then, new, now, proof)
        assert not is_consistent(old, wrong, new, now, proof)
        assert not is_consistent(old, then, new, wrong, proof)
        assert not is_consistent(old, then, new, now, [*proof, wrong])
        for i in range(len(proof)):
            assert not is_consistent(old, then, new, now, [*proof[:i], wrong, *proof[i + 1 :]])
            assert not is_consistent(old, then, new, now, proof[:i])


def test_a_log_cannot_shrink():
    assert not is_consistent(5, subtree(0, 5), 4, subtree(0, 4), [])
    with pytest.raises(ValueError, match="cannot extend"):
        consistency_proof(5, 4, subtree)


def test_a_frontier_must_fit_its_size():
    with pytest.raises(ValueError, match="cannot cover 3 events"):
        Frontier(3, LEAVES[:1])
