"""Hashes of parts of a campaign's Merkle tree, from the stored nodes and at most a few dozen events."""

from tracker.fairness.merkle import Frontier, node_hash
from tracker.store import nodes
from tracker.store.database import Reader
from tracker.store.digests import NODE_HEIGHT
from tracker.store.errors import Damaged
from tracker.store.log import pages
from tracker.store.stand_ins import leaf_of


def subtree(reader: Reader, campaign: str, lo: int, hi: int) -> bytes:
    """The RFC 6962 hash of the leaves [lo, hi), counted from 0."""
    if not 0 <= lo < hi:
        raise ValueError(f"[{lo}, {hi}) holds no events")
    width = hi - lo
    height = width.bit_length() - 1
    is_stored = height > NODE_HEIGHT and width == 1 << height and lo % width == 0
    if is_stored and (node := nodes.confirmed(reader, campaign, height, lo >> height)):
        return node
    if width <= 1 << NODE_HEIGHT:
        return _of_leaves(reader, campaign, lo, hi).root()
    middle = lo + (1 << (width - 1).bit_length() - 1)
    return node_hash(subtree(reader, campaign, lo, middle), subtree(reader, campaign, middle, hi))


def frontier(reader: Reader, campaign: str, size: int) -> Frontier:
    roots = []
    covered = 0
    for height in reversed(range(NODE_HEIGHT, size.bit_length())):
        if size >> height & 1:
            roots.append(subtree(reader, campaign, covered, covered + (1 << height)))
            covered += 1 << height
    return Frontier(size, [*roots, *_of_leaves(reader, campaign, covered, size).roots])


def _of_leaves(reader: Reader, campaign: str, lo: int, hi: int) -> Frontier:
    tree = Frontier(0, [])
    for page in pages(reader, campaign, lo, hi):
        for row in page:
            tree.append(leaf_of(row))
    if tree.size != hi - lo:
        raise Damaged(campaign, lo + tree.size + 1)
    return tree
