"""The audit of a big export on several cores. It needs processes, so a browser never imports it.

Folding events is much cheaper than checking them. So this process folds ahead, trusting the file, and hands each
stretch of it to a worker with the states before and after. The worker gives the stretch's commands again, and must
find the same bytes and reach the same state. If every worker does, that trust was justified, by induction from the
empty campaign. If anything at all goes wrong, the file is audited again on one core, whose verdict it then is.
"""

import json
import multiprocessing
import pickle
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from tracker.audit.archive import Archive
from tracker.audit.batches import Batch, kind_of
from tracker.audit.examination import Examination, Progress, examine, steps
from tracker.audit.fault import Fault
from tracker.audit.ledger import NOTED
from tracker.audit.rerun import Rerun, Step, named_rules
from tracker.fairness.beacon import BeaconCheck
from tracker.fairness.checkpoint import SignatureCheck
from tracker.fairness.lines import Readable, Unreadable
from tracker.fairness.logfile import MAX_VALUES, Header, parse_line
from tracker.rules import registry
from tracker.rules.campaign.campaign_events import CampaignCreated
from tracker.rules.campaign.dice_events import SecretDieRolled
from tracker.rules.campaign.infection_events import SecretRulingMade, Withheld
from tracker.rules.campaign.roll_events import RollWithheld, SecretRollMade
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.rulebook import Rulebook

STRETCH_BYTES = 2 * 2**20

_FIGHT = re.compile(rb'"fight":([0-9]{1,16}),"kind":"command_given"')
_REWIND = b'"command":"rewind"'


class Doubt(Exception):
    """The quick way could not vouch for the file. It says nothing yet about what is wrong."""


def examine_in_parallel(
    opened: Callable[[], AbstractContextManager[Readable]],
    receipts: Sequence[str] = (),
    *,
    cores: int,
    check_beacon: BeaconCheck | None = None,
    progress: Progress | None = None,
    check_signature: SignatureCheck | None = None,
) -> Examination:
    """Gives what `examine` gives. `opened` opens the file at its start, and both checks must pickle.

    Without `check_signature`, a file with members' signatures is audited on one core.
    """
    look = partial(examine, check_beacon=check_beacon, progress=progress, check_signature=check_signature)
    if cores > 1:
        shared = partial(shared_steps, cores=cores)
        try:
            with opened() as stream:
                found = look(stream, receipts, player=shared)
            if not (found.fault or found.unknown) or found.header.fight:
                return found
        except Unreadable:
            raise
        except Exception:
            pass  # The fold trusts a stranger's events, so it can fail in any way; so can starting processes.
    with opened() as stream:
        return look(stream, receipts)


def shared_steps(
    header: Header,
    batches: Iterable[Batch],
    check_beacon: BeaconCheck | None,
    *,
    cores: int,
    stretch_bytes: int = STRETCH_BYTES,
) -> Iterator[Step]:
    """Steps that hold only what a `Ledger` notes, and count for nothing unless they end without a `Doubt`."""
    if header.fight:
        yield from steps(header, batches, check_beacon)
        return
    scout = None
    waiting: deque[Future[bool]] = deque()
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"))
    try:
        for stretch in _stretches(batches, stretch_bytes):
            scout = scout or _Scout(named_rules(stretch[0], CampaignCreated.kind))
            before, past = scout.snapshot(), scout.past_for(stretch)
            yield from scout.fold(stretch)
            waiting.append(pool.submit(_holds, before, past, stretch, scout.snapshot(), check_beacon))
            _wait(waiting, leave=cores + 1)
        _wait(waiting, leave=0)
    finally:
        pool.shutdown(cancel_futures=True)
    if scout is None:
        raise Doubt


def _wait(waiting: deque[Future[bool]], leave: int) -> None:
    while len(waiting) > leave:
        if not waiting.popleft().result():
            raise Doubt


def _stretches(batches: Iterable[Batch], least: int) -> Iterator[list[Batch]]:
    stretch, weight = [], 0
    for batch in batches:
        stretch.append(batch)
        weight += sum(map(len, batch.lines))
        if weight >= least:
            yield stretch
            stretch, weight = [], 0
    if stretch:
        yield stretch


def _holds(before: bytes, past: bytes, stretch: list[Batch], after: bytes, check_beacon: BeaconCheck | None) -> bool:
    """A worker's task."""
    state = pickle.loads(before)
    newest = registry.rulebook(state["rules"])
    campaign = newest.revive_state(state)
    rerun = Rerun(registry.rulebook(campaign.rules, campaign.version), campaign, pickle.loads(past), check_beacon)
    try:
        for batch in stretch:
            rerun.whole(batch)
    except Fault:
        return False
    if (signing := stretch[0].signing) and signing.signatures.first_bad(lambda *_: False):
        return False
    return bool(newest.dump_state(campaign) == pickle.loads(after))


class _Scout:
    """Folds the events that change the state or that a ledger notes, and checks nothing."""

    def __init__(self, book: Rulebook) -> None:
        self._campaign, self._archive = book.blank(), Archive()
        self._book = book = registry.rulebook(book.rules.name)  # The newest, since the file may hold an upgrade.
        needed = {SecretDieRolled.kind, *(event.kind for event in NOTED)}
        self._skipped = frozenset(kind.encode() for kind in book.inert - needed)

    def snapshot(self) -> bytes:
        """The dead stay packed in it, so that an old campaign's costs no more than a young one's."""
        return pickle.dumps(self._book.dump_state(self._campaign))

    def past_for(self, stretch: list[Batch]) -> bytes:
        commands = [(int(found[1]), batch.lines[0]) for batch in stretch if (found := _FIGHT.search(batch.lines[0]))]
        rewound = {number for number, line in commands if _REWIND in line}
        return pickle.dumps(self._archive.extract({number for number, _ in commands}, rewound))

    def fold(self, stretch: list[Batch]) -> Iterator[Step]:
        campaign, archive = self._campaign, self._archive
        fold = Fold(campaign, archive.closed, settle=self._book.settle)
        for first, lines, _ in stretch:
            records = self._records(lines)
            for record in records:
                fold.take(record)
            fold.skip_to(first + len(lines) - 1)
            fold.end_command()
            if fold.fight:
                archive.keep(fold.fight, lines)
                if archive.is_untidy:
                    archive.tidy(campaign.rewindable())
            yield Step(self._book, campaign, records)

    def _records(self, lines: list[bytes]) -> list[Record]:
        wanted = [line for line in lines if kind_of(line) not in self._skipped]
        joined = b"[%b]" % b",".join(wanted)
        events: list[Any] = json.loads(joined.decode()) if len(joined) < MAX_VALUES else list(map(parse_line, wanted))
        records: list[Record] = []
        for event in events:
            if "withheld" in event and isinstance(records[-1].event, SecretRollMade):
                records.append(Record(event["n"], None, RollWithheld()))
            elif "withheld" in event:
                _, fight, told = records[-1]
                assert isinstance(told, SecretDieRolled | SecretRulingMade)
                records.append(Record(event["n"], fight, Withheld(who=told.who, bite=type(told) is SecretDieRolled)))
            else:
                records.append(self._book.record(event))
        return records
