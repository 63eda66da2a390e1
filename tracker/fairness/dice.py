"""Dice from a hash chain that was committed before the first throw.

link[i-1] = T("link", link[i]), and the anchor is link[0]
key       = T("throw", anchor, u32(i), link[i], outside)
face      = x mod sides + 1, where x is the first 8 bytes of T("die", key, label, u32(sides), u32(try))
"""

from collections.abc import Sequence
from hashlib import sha256
from struct import Struct
from typing import overload

from tracker.fairness.hashing import HASH_SIZE, preimage, tagged, u32

THROWS = 4096

_STRIDE = 16
_LINK = preimage("link") + u32(HASH_SIZE)
_begin_link = sha256(_LINK).copy  # Quicker than starting a new hash.
_DIE = preimage("die") + u32(HASH_SIZE)
_RANGE = 2**64
_sides_and_try = Struct(">IIII").pack
_first_eight = Struct(">Q").unpack_from


def _earlier(link: bytes, steps: int) -> bytes:
    for _ in range(steps):
        hashing = _begin_link()
        hashing.update(link)
        link = hashing.digest()
    return link


class _Chain(Sequence[bytes]):
    """Keeps every sixteenth link and hashes its way to the others: 8 kB a chain instead of 128."""

    def __init__(self, seed: bytes) -> None:
        kept = [seed]
        for _ in range(THROWS // _STRIDE):
            kept.append(_earlier(kept[-1], _STRIDE))
        self._kept = b"".join(reversed(kept))

    def __len__(self) -> int:
        return THROWS + 1

    @overload
    def __getitem__(self, index: int) -> bytes: ...
    @overload
    def __getitem__(self, index: slice) -> list[bytes]: ...
    def __getitem__(self, index: int | slice) -> bytes | list[bytes]:
        if isinstance(index, slice):
            return [self[i] for i in range(THROWS + 1)[index]]
        i = range(THROWS + 1)[index]
        steps = -i % _STRIDE
        at = (i + steps) // _STRIDE * HASH_SIZE
        return _earlier(self._kept[at : at + HASH_SIZE], steps)


def chain(seed: bytes) -> Sequence[bytes]:
    """Every link: index 0 is the anchor and index THROWS the seed."""
    if len(seed) != HASH_SIZE:
        raise ValueError(f"a chain's seed is {HASH_SIZE} bytes")
    return _Chain(seed)


def follows(link: bytes, previous: bytes, steps: int = 1) -> bool:
    return len(link) == HASH_SIZE and _earlier(link, steps) == previous


def throw_key(anchor: bytes, i: int, link: bytes, outside: bytes) -> bytes:
    return tagged("throw", anchor, u32(i), link, outside)


def face(key: bytes, label: str, sides: int) -> int:
    """The face of one die under a throw's 32-byte key."""
    name = label.encode()
    head = _DIE + key + len(name).to_bytes(4, "big") + name
    # Numbers from the last, partial run of `sides` would favour the low faces, so they are drawn again.
    fair = _RANGE - _RANGE % sides
    attempt = 0
    while True:
        x: int = _first_eight(sha256(head + _sides_and_try(4, sides, 4, attempt)).digest())[0]
        if x < fair:
            return x % sides + 1
        attempt += 1


def pepper_commitment(pepper: bytes) -> bytes:
    return tagged("pepper", pepper)


def secret_key(key: bytes, pepper: bytes) -> bytes:
    """The key of a character's secret bite dice: public in the throw, private in the pepper."""
    return tagged("secret", key, pepper)
