"""Checks the last events of a campaign that release 1.0.0 wrote, which no stored hash covers, against the rules."""

from collections.abc import Callable, Iterator

from tracker.application.campaign import Campaign, records
from tracker.audit.archive import Archive
from tracker.audit.batches import batches
from tracker.audit.fault import Fault
from tracker.audit.rerun import Rerun
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import Record
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import Fight
from tracker.store import Altered, Store
from tracker.store.digests import BLOCK
from tracker.store.log import fight_in


class _StoredArchive(Archive):
    """Finds a fight's events by reading them all, since its index has not been checked yet."""

    def __init__(self, store: Store, campaign: str, book: Rulebook) -> None:
        super().__init__()
        self._store, self._campaign, self._book = store, campaign, book
        self.size = 0

    def closed(self, number: int) -> Fight:
        return self._book.refold(self.past(self._book, number))

    def past(self, book: Rulebook, number: int) -> Iterator[Record]:
        rows = self._store.rows(self._campaign, 0, self.size)
        return records(book, (row for row in rows if fight_in(row[2]) == number))


def check_tail(store: Store, campaign: str, size: int, load: Callable[[int], Campaign]) -> None:
    """Gives their commands again. It cannot notice a change that the rules accept, as to a reason's words."""
    hashed = size - size % BLOCK
    if hashed == size:
        return
    start = hashed + 1
    while start > 1 and next(store.rows(campaign, start - 1, start))[1] != CommandGiven.kind:
        start -= 1
    lines = [line for _, _, line in store.rows(campaign, start - 1, size)]
    before = load(start - 1)
    archive = _StoredArchive(store, campaign, before.book)
    rerun = Rerun(before.book, before.state, archive, None)
    for batch in batches([lines], start):
        archive.size = batch.first - 1
        try:
            rerun.whole(batch)
        except Fault as fault:
            raise Altered(campaign, hashed + 1, min(max(fault.problem.n, hashed + 1), size)) from None
