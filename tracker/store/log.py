"""Reads a campaign's events in order, a page at a time, and checks each against its stored hash."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import merge
from itertools import repeat
from typing import Any

from tracker.fairness.logfile import parse_line
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.store import allowance, digests, nodes
from tracker.store.database import Reader
from tracker.store.digests import BLOCK, NODE_HEIGHT
from tracker.store.errors import Altered, Damaged, Misfiled
from tracker.store.records import Row
from tracker.store.stand_ins import leaf_of

PAGE = 1000
LAST = 2**53
"""Beyond any event's number, and within both databases' integers."""

# Keys are sorted, so an event's own `fight`, `kind` and `n` are at the very end, after anything in its data.
_FIGHT = re.compile(rb',"fight":(\d+),"kind":"[^"]*","n":\d+\}\Z')
_KIND = re.compile(rb',"kind":"([a-z0-9_]*)","n":(\d{1,16})\}\Z')
_TAIL = 160


def fight_in(line: bytes) -> int | None:
    found = _FIGHT.search(line, len(line) - _TAIL)
    return int(found[1]) if found else None


def row_of(line: bytes) -> Row | None:
    """An event's bytes with the number and the kind that they name. None if they are no event's."""
    found = _KIND.match(line, max(line.rfind(b',"kind":"'), 0))
    return (int(found[2]), found[1].decode(), line) if found else None


def pages(reader: Reader, campaign: str, after: int = 0, through: int | None = None) -> Iterator[list[Row]]:
    """Raises `Damaged` before it gives a page with an event that is missing or changed."""
    through = LAST if through is None else min(through, LAST)
    after = max(after, 0)
    while after < through:
        # The range ends with the page. With no statistics, as after a restore, PostgreSQL would sort all the rest.
        page = unchecked(reader, campaign, after, min(through, after + PAGE), PAGE)
        if page:
            allowance.spend(page)
            if not _is_sound(reader, campaign, after, page):
                _check(reader, campaign, after, page)
            yield page
        after += len(page)
        if len(page) < PAGE:
            if after < through and _is_lost(reader, campaign, after + 1):
                raise Damaged(campaign, after + 1)
            return


def unchecked(reader: Reader, campaign: str, after: int, through: int, most: int = BLOCK) -> list[Row]:
    found = reader.query(
        "SELECT originator_version, topic, state FROM reckon_events WHERE originator_id = ?"
        f" AND originator_version > ? AND originator_version <= ? ORDER BY originator_version LIMIT {most}",
        (campaign, after, through),
    )
    return [row if type(row[2]) is bytes else _as_bytes(row) for row in found]


def _as_bytes(row: Any) -> Row:
    """SQLite takes any type in any column, and its string functions turn bytes into text."""
    return row[0], row[1], str(row[2]).encode(errors="surrogateescape")


def _is_lost(reader: Reader, campaign: str, n: int) -> bool:
    # One statement, so that a command which is being written cannot be taken for a gap.
    return bool(
        reader.query(
            "SELECT 1 FROM reckon_campaigns WHERE id = ? AND size >= ? AND NOT EXISTS"
            " (SELECT 1 FROM reckon_events WHERE originator_id = ? AND originator_version = ?)",
            (campaign, n, campaign, n),
        )
    )


def _is_sound(reader: Reader, campaign: str, after: int, page: Sequence[Row]) -> bool:
    """The quick check of a whole page. A digest belongs to one place, so it also vouches for its line's number."""
    (numbers, kinds, lines), through = zip(*page, strict=True), after + len(page)
    return (
        numbers == tuple(range(after + 1, through + 1))
        and digests.of_lines(lines) == digests.joined(reader, campaign, after, through)
        and all(map(bytes.endswith, map(bytes.rstrip, lines, repeat(b"0123456789}")), map(_ending, kinds)))
    )


@lru_cache(maxsize=512)
def _ending(kind: str) -> bytes:
    return f',"kind":"{kind}","n":'.encode(errors="replace")


def _check(reader: Reader, campaign: str, after: int, page: Sequence[Row]) -> None:
    """The slow check, which names the damaged event, and can do without digests."""
    expected, block_checked = digests.stored(reader, campaign, after, after + len(page)), -1
    for n, ((number, kind, line), digest) in enumerate(zip(page, expected, strict=True), after + 1):
        if number != n:
            raise Damaged(campaign, n)
        if digest:
            if not leaf_hash(line).startswith(digest):
                raise Altered(campaign, n)
        elif (block := (n - 1) // BLOCK) != block_checked:
            _check_block(reader, campaign, block_checked := block)
        if not line.endswith(b"%b%d}" % (_ending(kind), n)):
            raise Misfiled(campaign, n) if (row_of(line) or [0])[0] == n else Altered(campaign, n)


def _check_block(reader: Reader, campaign: str, block: int) -> None:
    """For events with no digest, as release 1.0.0 wrote them. The tree knows only of whole blocks."""
    after = block * BLOCK
    rows, tree = unchecked(reader, campaign, after, after + BLOCK), Frontier()
    tree.extend(map(leaf_of, rows))
    agrees = nodes.agree_with(reader, campaign, NODE_HEIGHT, block, tree.root()) if len(rows) == BLOCK else None
    if agrees:
        return
    expected = digests.stored(reader, campaign, after, after + len(rows))
    for n, ((number, _, line), digest) in enumerate(zip(rows, expected, strict=True), after + 1):
        if number != n:
            raise Damaged(campaign, n)
        if not leaf_hash(line).startswith(digest) or parse_line(line) is None or (row_of(line) or [0])[0] != n:
            raise Altered(campaign, n)
    if agrees is False:
        raise Altered(campaign, after + 1, after + BLOCK)
    if len(rows) < BLOCK and _is_lost(reader, campaign, after + len(rows) + 1):
        raise Damaged(campaign, after + len(rows) + 1)


def size_of(reader: Reader, campaign: str) -> int:
    found = reader.query("SELECT size FROM reckon_campaigns WHERE id = ?", (campaign,))
    return found[0][0] if found else 0


def insist_on_size(reader: Reader, campaign: str) -> None:
    """A size that has shrunk would have the campaign sign a second history."""
    size = size_of(reader, campaign)
    is_there = unchecked(reader, campaign, size, LAST, 1)
    was_there = digests.stored(reader, campaign, size, size + 1)[0]
    if (is_there or was_there) and size == size_of(reader, campaign):  # Otherwise they are a new command's.
        raise Misfiled(campaign, size + 1) if is_there else Damaged(campaign, size + 1)


def unlisted(reader: Reader) -> Iterator[tuple[str, Damaged]]:
    """The campaigns that have events, and no row that lists them."""
    for (campaign,) in reader.query(
        "SELECT originator_id FROM reckon_events WHERE originator_version = 1"
        " AND originator_id NOT IN (SELECT id FROM reckon_campaigns)"
    ):
        yield campaign, Misfiled(campaign, 1)


def spans(reader: Reader, campaign: str, fight: int, after: int, through: int | None) -> Iterator[tuple[int, int]]:
    """The runs of events, each as (after, through), that either copy of the index gives to a fight."""
    through = LAST if through is None else min(through, LAST)
    if not 0 < fight < LAST:
        return
    start = end = 0
    for first, last in merge(*(_spans(reader, campaign, key, after, through) for key in span_keys(fight))):
        if first > end + 1 or not end:
            if end:
                yield max(start, after), end
            start = first - 1
        end = max(end, last)
    if end:
        yield max(start, after), min(end, through)


def span_keys(fight: int) -> tuple[int, int]:
    """A span is stored twice, since nothing else would show that one is lost. Release 1.0.0 reads only the first."""
    return fight, -fight


def _spans(reader: Reader, campaign: str, key: int, after: int, through: int) -> Iterator[tuple[int, int]]:
    while after < through:
        page = reader.query(
            "SELECT first, last FROM reckon_spans WHERE campaign = ? AND fight = ? AND last > ?"
            f" ORDER BY last LIMIT {PAGE}",
            (campaign, key, after),
        )
        yield from sorted(span for span in page if span[0] <= through)
        after = page[-1][1] if len(page) == PAGE else through
