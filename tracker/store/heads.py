"""Reads the heads of many campaigns at once."""

from collections.abc import Sequence

from tracker.store.database import Reader
from tracker.store.records import Head

_AT_ONCE = 500


def heads_of(reader: Reader, campaigns: Sequence[str]) -> dict[str, Head]:
    """Leaves out those that don't exist."""
    found: dict[str, Head] = {}
    for start in range(0, len(campaigns), _AT_ONCE):
        some = campaigns[start : start + _AT_ONCE]
        rows = reader.query(
            f"SELECT id, size, offline FROM reckon_campaigns WHERE id IN ({','.join('?' * len(some))})", some
        )
        found |= {campaign: Head(size, bool(offline)) for campaign, size, offline in rows}
    return found
