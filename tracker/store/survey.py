"""Finds the damage in one campaign's events, indexes and snapshots."""

from collections.abc import Iterable, Iterator

from tracker.store import log
from tracker.store.database import Reader
from tracker.store.digests import BLOCK, NODE_HEIGHT
from tracker.store.errors import Damaged
from tracker.store.indexes import Indexes
from tracker.store.snapshots import is_sound


def damage_in(reader: Reader, campaign: str) -> Iterator[Damaged]:
    """Every event that is missing or changed, from the first on."""
    after = 0
    while True:
        try:
            for page in log.pages(reader, campaign, after, log.size_of(reader, campaign)):
                after = page[-1][0]
            break
        except Damaged as damage:
            if damage.last > after:
                yield damage
            # Without digests, every read in a damaged block ends at the same event.
            after = damage.last if damage.last > after else after - after % BLOCK + BLOCK
    try:
        log.insist_on_size(reader, campaign)
    except Damaged as damage:
        yield damage


def spoilt_indexes(reader: Reader, campaign: str) -> Iterator[str]:
    """Names what disagrees with the campaign's sound events. `reader` must be of one moment."""
    indexes = Indexes.of(reader, campaign)
    nodes = reader.query(
        "SELECT height, position, hash FROM reckon_nodes WHERE campaign = ? AND height >= ?", (campaign, NODE_HEIGHT)
    )
    if set(nodes) != set(indexes.nodes):
        yield "tree nodes"
    spans = reader.query("SELECT fight, first, last FROM reckon_spans WHERE campaign = ?", (campaign,))
    wanted = set(indexes.spans)
    first_copy = _joined(span for span in spans if span[0] > 0)
    second_copy = _joined((-fight, first, last) for fight, first, last in spans if fight <= 0)
    # What release 1.0.0 wrote has no second copy.
    if first_copy != wanted or not all(_is_within(span, wanted) for span in second_copy - wanted):
        yield "index of fights"
    hashed = "FROM reckon_snapshots WHERE originator_id = ? AND topic <> 'snapshot'"
    for (n,) in reader.query(f"SELECT originator_version {hashed}", (campaign,)):
        [(topic, packed)] = reader.query(f"SELECT topic, state {hashed} AND originator_version = ?", (campaign, n))
        if not is_sound(campaign, n, topic, packed):
            yield "snapshots"
            return


def _joined(spans: Iterable[tuple[int, int, int]]) -> set[tuple[int, int, int]]:
    runs: list[tuple[int, int, int]] = []
    for fight, first, last in sorted(spans):
        if runs and (runs[-1][0], runs[-1][2]) == (fight, first - 1):
            first = runs.pop()[1]
        runs.append((fight, first, last))
    return set(runs)


def _is_within(span: tuple[int, int, int], others: Iterable[tuple[int, int, int]]) -> bool:
    return any(fight == span[0] and first <= span[1] and span[2] <= last for fight, first, last in others)
