"""A file's events one at a time, with the state after each: for telling a fight, and for its odds."""

from collections.abc import Iterator
from typing import NamedTuple

from tracker.audit.archive import Archive
from tracker.audit.examination import steps
from tracker.audit.fault import Fault
from tracker.audit.log_check import LogCheck
from tracker.audit.signing import Signatures
from tracker.fairness.logfile import LogFile
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight

__all__ = ["Fault", "Moment", "walk"]


class Moment(NamedTuple):
    """`campaign` and `fight` are changed in place by the next event: `book.codec.clone(fight)` keeps one."""

    book: Rulebook
    record: Record
    campaign: CampaignState
    """In a fight's proof, a stand-in that knows only that fight's characters."""
    fight: Fight | None


def walk(file: LogFile) -> Iterator[Moment]:
    """Yields only what the rules give, so a stranger's file is safe to tell. No signature is checked.

    A secret event that the file withholds comes as `Withheld`. A proof gives its own fight's events alone.
    Raises `Fault` at the first command with a wrong event, and `Unreadable`.
    """
    header, archive, fold = file.header, Archive(), None
    tree = LogCheck(header, ())
    for book, _, records in steps(header, tree.batches(tree.through(file), Signatures(lambda *_: True)), None):
        fold = fold or Fold(book.blank(), archive.closed, one_fight=bool(header.fight))
        if header.fight and records[0].fight != header.fight:
            continue
        for record in records:
            yield Moment(book, record, fold.campaign, fold.take(record))
        if not header.fight:
            book.settle(fold.campaign, records)
        if fold.fight and fold.fight.outcome:
            archive.keep(fold.fight, [])
