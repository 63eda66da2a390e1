"""A short hash of every event, written with it, by which a changed event is noticed and named.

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


def of_lines(lines: Iterable[bytes]) -> bytes:
    """`leaf_hash` is written out, since every event that is read comes through here."""
    return b"".join([sha256(b"\0" + line).digest()[:SIZE] for line in lines])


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


def stored(reader: Reader, campaign: str, after: int, through: int) -> list[bytes]:
    """One for each event of the stretch. It is empty where none is stored."""
    found = [b""] * (through - after)
    for position, run in _runs(reader, campaign, after, through):
        start, stop = max(position, after), min(position + len(run) // SIZE, through)
        offsets = range((start - position) * SIZE, (stop - position) * SIZE, SIZE)
        if offsets:
            found[start - after : stop - after] = [run[at : at + SIZE] for at in offsets]
    return found


def joined(reader: Reader, campaign: str, after: int, through: int) -> bytes:
    """The digests of the stretch, one after another. They stop where one is not stored."""
    found, end = [], after
    for position, run in sorted(_runs(reader, campaign, after, through)):
        if position <= end:
            found.append(run[(end - position) * SIZE :])
            end += len(found[-1]) // SIZE
    return b"".join(found)[: (through - after) * SIZE]


def _runs(reader: Reader, campaign: str, after: int, through: int) -> Iterator[tuple[int, bytes]]:
    for position, row in reader.query(
        "SELECT position, hash FROM reckon_nodes WHERE campaign = ? AND height = 0 AND position >= ? AND position < ?",
        (campaign, after - after % BLOCK, through),
    ):
        if isinstance(row, bytes) and row[-_CHECKSUM:] == _checksum(position, row[:-_CHECKSUM]):
            yield position, row[:-_CHECKSUM]


def _checksum(position: int, run: bytes) -> bytes:
    return zlib.crc32(b"%d %b" % (position, run)).to_bytes(_CHECKSUM)
