"""The RFC 6962 tree: leaf = SHA-256(0x00 + line), node = SHA-256(0x01 + left + right)."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

EMPTY_ROOT = sha256().digest()


def leaf_hash(line: bytes) -> bytes:
    return sha256(b"\0" + line).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Node(NamedTuple):
    """The perfect subtree over the leaves from `index << height` up to `(index + 1) << height`, counted from 0."""

    height: int
    index: int  # type: ignore[assignment]  # hides tuple.index, which nobody needs here
    hash: bytes


class Frontier:
    """All that must be remembered of a tree to grow it: the roots of its perfect subtrees, largest first."""

    __slots__ = ("roots", "size")

    def __init__(self, size: int = 0, roots: Iterable[bytes] = ()) -> None:
        self.size = size
        self.roots = list(roots)
        if size < 0 or len(self.roots) != size.bit_count():
            raise ValueError(f"{len(self.roots)} subtrees cannot cover {size} events")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frontier) and (self.size, self.roots) == (other.size, other.roots)

    def __repr__(self) -> str:
        return f"Frontier(size={self.size}, root={self.root().hex()})"

    def copy(self) -> "Frontier":
        return Frontier(self.size, self.roots)

    def append(self, leaf: bytes) -> None:
        carries = self.size
        while carries & 1:
            leaf = node_hash(self.roots.pop(), leaf)
            carries >>= 1
        self.roots.append(leaf)
        self.size += 1

    def extend(self, leaves: Iterable[bytes], keep_from_height: int = 64) -> list[Node]:
        """Append many leaves, a level at a time. Returns the subtrees of at least that height that they completed."""
        level = list(leaves)
        start, height = self.size, 0
        self.size += len(level)
        completed: list[Node] = []
        unpaired: list[bytes] = []
        while level:
            if height >= keep_from_height:
                completed += [Node(height, index, node) for index, node in enumerate(level, start)]
            if start & 1:
                level.insert(0, self.roots.pop())
            if len(level) & 1:
                unpaired.append(level.pop())
            pairs = iter(level)
            level = [sha256(b"\1" + left + next(pairs)).digest() for left in pairs]
            start >>= 1
            height += 1
        self.roots += reversed(unpaired)
        return completed

    def root(self) -> bytes:
        if not self.roots:
            return EMPTY_ROOT
        root = self.roots[-1]
        for left in self.roots[-2::-1]:
            root = node_hash(left, root)
        return root


def consistency_proof(old: int, new: int, subtree: Callable[[int, int], bytes]) -> list[bytes]:
    """The hashes which show that the tree of `old` leaves is the start of the tree of `new`.

    `subtree(lo, hi)` is the tree hash of the leaves lo to hi - 1, counted from 0. The range need not be perfect.
    """
    if not 0 <= old <= new:
        raise ValueError(f"a tree of {new} events cannot extend one of {old}")
    if old in (0, new):
        return []
    proof = []
    lo, hi = 0, new
    while hi != old:
        split = lo + (1 << (hi - lo - 1).bit_length() - 1)
        if old <= split:
            proof.append(subtree(split, hi))
            hi = split
        else:
            proof.append(subtree(lo, split))
            lo = split
    if lo:
        proof.append(subtree(lo, hi))
    return proof[::-1]


def is_consistent(old: int, old_root: bytes, new: int, new_root: bytes, proof: Sequence[bytes]) -> bool:
    """Whether the proof shows that the newer tree only added leaves to the older."""
    if not 0 <= old <= new or any(len(node) != len(EMPTY_ROOT) for node in proof):
        return False
    if old == new:
        return not proof and old_root == new_root
    if old == 0:
        return not proof and old_root == EMPTY_ROOT
    # Walk down as the prover did, to learn on which side each hash belongs.
    on_the_left = []
    lo, hi = 0, new
    while hi != old:
        split = lo + (1 << (hi - lo - 1).bit_length() - 1)
        on_the_left.append(old > split)
        lo, hi = (split, hi) if old > split else (lo, split)
    nodes = list(proof) if lo else [old_root, *proof]
    if len(nodes) != len(on_the_left) + 1:
        return False
    before = after = nodes[0]
    for node, left in zip(nodes[1:], reversed(on_the_left), strict=True):
        if left:
            before, after = node_hash(node, before), node_hash(node, after)
        else:
            after = node_hash(after, node)
    return (before, after) == (old_root, new_root)
