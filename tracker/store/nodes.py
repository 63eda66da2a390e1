"""Reads the stored nodes of a campaign's Merkle tree, and checks a hash against them."""

from tracker.fairness.merkle import node_hash
from tracker.store.database import Reader


def stored(reader: Reader, campaign: str, height: int, first: int, count: int = 1) -> list[bytes | None]:
    """`count` neighbours of one height, with None for each that is missing."""
    found = dict(
        reader.query(
            "SELECT position, hash FROM reckon_nodes"
            " WHERE campaign = ? AND height = ? AND position >= ? AND position < ?",
            (campaign, height, first, first + count),
        )
    )
    return [node if isinstance(node := found.get(at), bytes) else None for at in range(first, first + count)]


def confirmed(reader: Reader, campaign: str, height: int, position: int) -> bytes | None:
    """A stored node, if the two below it give it."""
    [node] = stored(reader, campaign, height, position)
    left, right = stored(reader, campaign, height - 1, position * 2, 2)
    return node if left and right and node == node_hash(left, right) else None


def agree_with(reader: Reader, campaign: str, height: int, position: int, node: bytes) -> bool | None:
    """Whether the stored node or one above it confirms this hash. None if there is none to ask."""
    verdict = None
    while True:
        pair = stored(reader, campaign, height, position & ~1, 2)
        own, sibling = pair[position & 1], pair[~position & 1]
        if own == node:
            return True
        if own is not None:
            verdict = False
        if sibling is None:
            return verdict
        node = node_hash(sibling, node) if position & 1 else node_hash(node, sibling)
        height, position = height + 1, position >> 1
