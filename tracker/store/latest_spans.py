"""Goes back through a fight's events by their numbers, without reading them."""

from collections.abc import Iterator

from tracker.store.database import Reader

_PAGE = 200
# The table's key has only a span's last event, so it begins at the first span that ends at `through` or later.
_SPANS = """SELECT first, last FROM reckon_spans WHERE campaign = ? AND fight = ? AND last <= COALESCE(
    (SELECT min(last) FROM reckon_spans WHERE campaign = ? AND fight = ? AND last >= ?), ?
) ORDER BY last DESC"""


def numbers_back(reader: Reader, campaign: str, fight: int, through: int) -> Iterator[int]:
    """From `through` down. It is only a hint: it asks one copy of the index, which nothing bears out."""
    while True:
        page = reader.query(f"{_SPANS} LIMIT {_PAGE}", (campaign, fight, campaign, fight, through, through))
        for first, last in page:
            yield from range(min(last, through), first - 1, -1)
        if len(page) < _PAGE:
            return
        through = min(page[-1][0], through) - 1
