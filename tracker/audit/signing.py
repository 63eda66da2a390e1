"""What an audit needs for members' signatures: the tree's recent roots, and the signatures that the rules ask about."""

import zlib
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from struct import Struct
from typing import NamedTuple

from tracker.fairness.checkpoint import SignatureCheck
from tracker.fairness.merkle import Frontier

Claim = tuple[bytes, bytes, bytes]
"""A key, a signature and a message."""

_HEAD = Struct(">Q32s64sI")
_LOOSE_BYTES = 2**18


class Signatures:
    """Checks each at once if it can. Otherwise it packs them away, for a browser to check asynchronously.

    Either way the audit goes on past a bad one, so that both give the same verdict.
    """

    def __init__(self, check: SignatureCheck | None) -> None:
        self._check = check
        self._first_bad: int | None = None
        self._packed: list[bytes] = []
        self._loose = bytearray()

    def note(self, n: int, key: bytes, signature: bytes, message: bytes) -> None:
        if self._check is None:
            self._loose += _HEAD.pack(n, key, signature, len(message)) + message
            if len(self._loose) > _LOOSE_BYTES:
                self._packed.append(zlib.compress(self._loose, 1))
                self._loose.clear()
        elif self._first_bad is None and not self._check(key, signature, message):
            self._first_bad = n

    def unchecked(self) -> Iterator[tuple[int, Claim]]:
        for packed in (*self._packed, None):
            part, at = zlib.decompress(packed) if packed else bytes(self._loose), 0
            while at < len(part):
                n, key, signature, length = _HEAD.unpack_from(part, at)
                at += _HEAD.size + length
                yield n, (key, signature, part[at - length : at])

    def first_bad(self, check: SignatureCheck) -> int | None:
        """The first command with a signature that does not hold."""
        return self._first_bad or next((n for n, claim in self.unchecked() if not check(*claim)), None)


class Leaves:
    """A run of the tree's leaves, with the frontier before them."""

    def __init__(self, before: Frontier, hashes: list[bytes], reached: Sequence[Frontier] = ()) -> None:
        """`reached` are later frontiers that are known already, in order."""
        self.before, self.hashes = before, hashes
        self.last = before.size + len(hashes)
        self._reached = [before, *reached]

    def grown(self, hashes: list[bytes]) -> "Leaves":
        return Leaves(self.before, self.hashes + hashes, self._reached[1:])

    def frontier(self, size: int) -> Frontier:
        """Grown from the nearest size that was asked for, so that a file's leaves are hashed about twice in all."""
        index = bisect_right(self._reached, size, key=lambda tree: tree.size)
        tree = self._reached[index - 1]
        if tree.size < size:
            tree = tree.copy()
            tree.extend(self.hashes[tree.size - self.before.size : size - self.before.size])
            self._reached.insert(index, tree)
        return tree


class Signing(NamedTuple):
    """What the signatures in a batch are checked against."""

    campaign: str
    recent: Sequence[Leaves]
    signatures: Signatures

    def root(self, size: int) -> bytes | None:
        run = next((run for run in self.recent if run.before.size <= size <= run.last), None)
        return run.frontier(size).root() if run else None


class RecentLeaves:
    """Forgets leaves as an audit moves on."""

    def __init__(self) -> None:
        self._runs: deque[Leaves] = deque()
        self._shared: tuple[Leaves, ...] | None = None

    def add(self, run: Leaves) -> None:
        self._runs.append(run)
        self._shared = None

    def since(self, size: int) -> tuple[Leaves, ...]:
        """The runs that reach this size, which must never go back."""
        while self._runs and self._runs[0].last < size:
            self._runs.popleft()
            self._shared = None
        if self._shared is None:
            self._shared = tuple(self._runs)
        return self._shared
