"""Reading a campaign's events in order, a page at a time."""

from collections.abc import Iterator

from tracker.store.database import Reader
from tracker.store.errors import Damaged
from tracker.store.records import Row

PAGE = 1000
LAST = 2**53
"""Beyond any event's number, and within both databases' integers."""


def pages(reader: Reader, campaign: str, after: int = 0, through: int | None = None) -> Iterator[list[Row]]:
    through = LAST if through is None else min(through, LAST)
    after = max(after, 0)
    while after < through:
        page: list[Row] = reader.query(
            "SELECT originator_version, topic, state FROM reckon_events WHERE originator_id = ?"
            f" AND originator_version > ? AND originator_version <= ? ORDER BY originator_version LIMIT {PAGE}",
            (campaign, after, through),
        )
        if not page:
            return
        # Numbers are unique and in order, so the last one tells whether any is missing.
        if page[-1][0] != after + len(page):
            raise Damaged(campaign, next(n for n, row in enumerate(page, after + 1) if row[0] != n))
        yield page
        if len(page) < PAGE:
            return
        after += PAGE


def spans(reader: Reader, campaign: str, fight: int, after: int, through: int | None) -> Iterator[tuple[int, int]]:
    """The unbroken runs of a fight's events, each as (after, through)."""
    through = LAST if through is None else min(through, LAST)
    start = end = 0
    cursor = after
    while cursor < through and 0 < fight < LAST:
        page = reader.query(
            "SELECT first, last FROM reckon_spans WHERE campaign = ? AND fight = ? AND last > ?"
            f" ORDER BY last LIMIT {PAGE}",
            (campaign, fight, cursor),
        )
        for first, last in page:
            if first > through:
                break
            if first != end + 1:
                if end:
                    yield max(start, after), end
                start = first - 1
            end = last
        cursor = page[-1][1] if len(page) == PAGE else through
    if end:
        yield max(start, after), min(end, through)
