"""Repairs damaged events from a good copy. A line is taken only if the stored hashes confirm it."""

import gzip
import json
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from tracker.fairness.merkle import leaf_hash
from tracker.store import digests, log
from tracker.store.backup import LONGEST_LINE
from tracker.store.database import EVENTS, Database, Transaction
from tracker.store.digests import BLOCK
from tracker.store.encryption import decrypting
from tracker.store.errors import Damaged
from tracker.store.records import Row

Copy = Mapping[int, Row]
"""Some of a campaign's events, by their numbers."""


def copies_in(path: Path, campaigns: Collection[str], passphrase: str | None = None) -> dict[str, dict[int, Row]]:
    """What a backup, an export or a proof holds of these campaigns. Of a damaged file, what can be read."""
    copies: dict[str, dict[int, Row]] = {campaign: {} for campaign in campaigns}
    copy = None
    for line in _lines(path, passphrase):
        if row := log.row_of(line):
            if copy is not None:
                copy[row[0]] = row
        elif line.startswith((b'["campaign",', b'{"campaign":')):
            with suppress(ValueError, LookupError, TypeError):
                copy, heading = None, json.loads(line)
                copy = copies.get(heading[1] if isinstance(heading, list) else heading["campaign"])
    return copies


def _lines(path: Path, passphrase: str | None) -> Iterator[bytes]:
    with path.open("rb") as stored, suppress(EOFError, ValueError, gzip.BadGzipFile, zlib.error):
        file = decrypting(stored, passphrase)
        plain = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        for line in iter(partial(plain.readline, LONGEST_LINE), b""):
            yield line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n")


def mend_listing(database: Database, campaign: str) -> None:
    """Lists the campaign if it isn't, and raises its size to the last event that it is known to have had."""
    with database.transaction() as transaction:
        transaction.execute(
            "INSERT INTO reckon_campaigns VALUES (?, '', 0, NULL, 0) ON CONFLICT DO NOTHING", (campaign,)
        )
        size = _hold(transaction, campaign)
        while digests.stored(transaction, campaign, size, size + 1)[0] or any(
            log.row_of(row[2]) == row for row in log.unchecked(transaction, campaign, size, size + 1)
        ):
            size += 1
        transaction.execute("UPDATE reckon_campaigns SET size = ? WHERE id = ?", (size, campaign))


def mend(database: Database, damage: Damaged, copy: Copy) -> None:
    """Mends the block that has the damage, or leaves it as it was."""
    campaign, after = damage.campaign, (damage.first - 1) // BLOCK * BLOCK
    with suppress(Damaged), database.transaction() as transaction:
        size = _hold(transaction, campaign)
        if damage.first > size:
            _drop_strays(transaction, campaign, size)
            return
        through = min(after + BLOCK, size)
        # A row under the wrong number or kind still says in its bytes which event it is.
        present = (log.row_of(line) for _, _, line in log.unchecked(transaction, campaign, after, through))
        own = {row[0]: row for row in present if row}
        for n, digest in enumerate(digests.stored(transaction, campaign, after, through), after + 1):
            fitting = (row for row in (copy.get(n), own.get(n)) if row and leaf_hash(row[2]).startswith(digest))
            if row := next(fitting, None):
                transaction.execute(
                    "DELETE FROM reckon_events WHERE originator_id = ? AND originator_version = ?", (campaign, n)
                )
                transaction.insert(EVENTS, [(campaign, *row)])
        list(log.pages(transaction, campaign, damage.first - 1, damage.last))


def _drop_strays(transaction: Transaction, campaign: str, size: int) -> None:
    """Rows past the end that only repeat an event which is in its place again."""
    for n, _, line in log.unchecked(transaction, campaign, size, log.LAST):
        row = log.row_of(line)
        if row and row[0] <= size and log.unchecked(transaction, campaign, row[0] - 1, row[0]) == [row]:
            transaction.execute(
                "DELETE FROM reckon_events WHERE originator_id = ? AND originator_version = ?", (campaign, n)
            )


def _hold(transaction: Transaction, campaign: str) -> int:
    """Holds the campaign's commands back, and gives its size."""
    transaction.execute("UPDATE reckon_campaigns SET size = size WHERE id = ?", (campaign,))
    return log.size_of(transaction, campaign)
