"""A file's lines, grouped as they were written: one command, then what the rules made of it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from tracker.audit.signing import Signing
from tracker.fairness.hashing import HASH_SIZE, from_hex
from tracker.fairness.logfile import parse_line
from tracker.fairness.merkle import leaf_hash
from tracker.rules.campaign.dice_events import SecretDieRolled
from tracker.rules.campaign.infection_events import SecretRulingMade
from tracker.rules.campaign.roll_events import SecretRollMade

# Quotes in users' text are escaped, so these bytes can only be an event's own.
_COMMAND = b'"kind":"command_given","n":'
_KIND = b'"kind":"'

ANNOUNCE_A_SECRET = (SecretDieRolled.kind.encode(), SecretRulingMade.kind.encode(), SecretRollMade.kind.encode())
MAX_BATCH_BYTES = 32 * 2**20
"""Well over what one command can write. A longer run is cut there, and so fails without being held whole."""


class Batch(NamedTuple):
    first: int
    lines: list[bytes]
    signing: Signing | None = None

    def line(self, n: int) -> bytes | None:
        return self.lines[n - self.first] if 0 <= n - self.first < len(self.lines) else None

    def event(self, n: int) -> dict[str, Any]:
        """Event n, parsed. Empty if the batch has no such line, or no object on it."""
        return parse_line(self.line(n) or b"") or {}


def batches(blocks: Iterable[list[bytes]], first: int) -> Iterator[Batch]:
    """Only a forged file has a batch that begins with anything but a command."""
    unfinished: list[bytes] = []
    weight = 0
    for block in blocks:
        starts = [index for index, line in enumerate(block) if _COMMAND in line]
        for start, end in pairwise([0, *starts]):
            if lines := unfinished + block[start:end]:
                yield Batch(first, lines)
            first, unfinished, weight = first + len(lines), [], 0
        rest = block[starts[-1] :] if starts else block
        unfinished += rest
        weight += sum(map(len, rest))
        if weight > MAX_BATCH_BYTES:
            yield Batch(first, unfinished)
            first, unfinished, weight = first + len(unfinished), [], 0
    if unfinished:
        yield Batch(first, unfinished)


def kind_of(line: bytes) -> bytes:
    """The kind of a canonical line, without parsing it."""
    return line.rpartition(_KIND)[2].partition(b'"')[0]


def withheld_leaf(n: int, line: bytes | None) -> bytes | None:
    """The hash that stands for event n, if this is the line that withholds it."""
    if line is None or line.startswith(b'{"data":') or len(line) > 200:
        return None
    fields = parse_line(line) or {}
    try:
        leaf = from_hex(fields.get("withheld"), HASH_SIZE)
    except ValueError:
        return None
    return leaf if len(fields) == 2 and type(fields.get("n")) is int and fields["n"] == n else None


def leaf_of(n: int, line: bytes) -> bytes:
    return withheld_leaf(n, line) or leaf_hash(line)
