"""Digests: a short hash that is stored with each event, to show which event has been changed.

They are the rows of height 0 in `reckon_nodes`. Release 1.0.0 never reads those, and deletes them whenever it
purges, restores or reindexes, so they cannot outlive their events. A row holds the digests of the events from
`position` + 1 on, within one block, and ends with a checksum: a spoilt row is passed over, and blames no event.
"""

import zlib
from collections.abc import Iterable, Iterator
from hashlib import sha256

from tracker.fairness.merkle import Node
from tracker.store.database import Reader

NODE_HEIGHT = 5
"""The lowest subtrees that are stored cover a block of 32 events, which costs one node for every 16."""
BLOCK = 1 << NODE_HEIGHT
SIZE = 8
"""A digest is this many bytes from the start of the event's leaf hash."""
_CHECKSUM = 4
_begin_leaf = sha256(b"\0").copy  # Quicker than starting a new hash.


def of_lines(lines: Iterable[bytes]) -> bytes:
    """`leaf_hash` is written out, since every event that is read comes through here."""
    leaves = []
    for line in lines:
        hashing = _begin_leaf()
        hashing.update(line)
        leaves.append(hashing.digest())
    return memoryview(b"".join(leaves)).cast("Q")[::4].tobytes()  # The first eight bytes of every 32.


def of_leaves(leaves: Iterable[bytes]) -> bytes:
    return b"".join([leaf[:SIZE] for leaf in leaves])


def as_nodes(after: int, digests: bytes) -> Iterator[Node]:
    """The rows that hold the digests of the events from `after` + 1 on."""
    position, end = after, after + len(digests) // SIZE
    while position < end:
        following = min(position - position % BLOCK + BLOCK, end)
        run = digests[(position - after) * SIZE : (following - after) * SIZE]
        yield Node(0, position, run + _checksum(position, run))
        position = following


def joined(reader: Reader, campaign: str, after: int, through: int) -> bytes:
    """The digests of the stretch, one after another, with zeros for each that is not stored."""
    start = after - after % BLOCK
    found = bytearray((through - start) * SIZE)
    for position, row in reader.query(
        "SELECT position, hash FROM reckon_nodes WHERE campaign = ? AND height = 0 AND position >= ? AND position < ?",
        (campaign, start, through),
    ):
        if isinstance(row, bytes) and row[-_CHECKSUM:] == _checksum(position, run := row[:-_CHECKSUM]):
            at = int(position - start) * SIZE
            found[at : at + len(run)] = run
    return bytes(found[(after - start) * SIZE : (through - start) * SIZE])


def stored(reader: Reader, campaign: str, after: int, through: int) -> list[bytes]:
    """One for each event of the stretch. It is empty where none is stored."""
    found = joined(reader, campaign, after, through)
    return [digest if any(digest := found[at : at + SIZE]) else b"" for at in range(0, len(found), SIZE)]


def _checksum(position: int, run: bytes) -> bytes:
    return zlib.crc32(b"%d %b" % (position, run)).to_bytes(_CHECKSUM)
