"""Continues a campaign on this server from its export, which is a stranger's file: audited first, then all written."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from tempfile import TemporaryFile
from typing import IO

from tracker.application.campaign import Campaign
from tracker.application.inputs import ServerInputs, fresh_nonce
from tracker.application.service import Done, Once, Service
from tracker.audit import Examination, Unreadable, examine
from tracker.audit.batches import Batch, leaf_of
from tracker.audit.examination import steps
from tracker.audit.rerun import Step
from tracker.fairness.beacon import BeaconCheck
from tracker.fairness.lines import Readable
from tracker.fairness.logfile import Header
from tracker.keys import Keyring, check_ed25519
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.fights import End
from tracker.rules.campaign.infection_events import Withheld
from tracker.rules.campaign.moving import ContinueCampaign
from tracker.rules.campaign.roll_events import RollWithheld
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.registry import rulebook, rulebook_for
from tracker.rules.roster import in_order
from tracker.rules.state import CampaignState
from tracker.store import Conflict, Key, Row, log
from tracker.store.arrival import write_campaign
from tracker.store.indexes import Indexes
from tracker.store.stand_ins import stand_in

MAX_EVENTS = 2_000_000
MAX_BYTES = 2**30
ABANDONED = "The campaign was continued from an export."


def successor_of(keyring: Keyring, campaign: str) -> str:
    """The id that a campaign will have here. It is derived, so a move that stops half-way can always be finished."""
    return keyring.signer(_successor_nonce(keyring, campaign)).campaign


def _successor_nonce(keyring: Keyring, campaign: str) -> str:
    return keyring.salt(campaign, "successor")


class _Spool:
    """Keeps the rows of an export as its audit passes them, in a file of ours, so that the export is read once."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._page, self._pages = file, list[Row](), 0
        self.indexes = Indexes("")
        self.state: CampaignState | None = None
        self.withheld: dict[str, int] = {}
        """Each character's last secret event that the export withholds."""

    def play(self, header: Header, batches: Iterable[Batch], check_beacon: BeaconCheck | None) -> Iterator[Step]:
        if header.fight:
            raise Unreadable(said("This is the proof of one fight. To continue a campaign, you need its export."))
        taken: list[Batch] = []

        def noted() -> Iterator[Batch]:
            for batch in batches:
                taken[:] = [batch]
                yield batch

        for step in steps(header, noted(), check_beacon):
            self.add(self._rows(step, taken[0]))
            self.state = step.campaign
            yield step

    def _rows(self, step: Step, batch: Batch) -> Iterator[Row]:
        for (n, fight, event), line in zip(step.records, batch.lines, strict=True):
            if isinstance(event, Withheld):
                self.withheld[event.who] = n
                known = {"who": event.who, "bite": event.bite}
                yield stand_in(n, fight, leaf_of(n, line), known)
            elif isinstance(event, RollWithheld):
                yield stand_in(n, fight, leaf_of(n, line), {"who": "", "bite": False})
            else:
                yield n, event.kind, line

    def add(self, rows: Iterable[Row]) -> None:
        self._page += rows
        if len(self._page) >= log.PAGE:
            self.flush()

    def flush(self) -> None:
        self.indexes.add(self._page)
        pickle.dump(self._page, self._file)
        self._page, self._pages = [], self._pages + 1
        if self._file.tell() > MAX_BYTES:
            raise Unreadable(said("An export to continue can hold {most:,} MB of events.", most=MAX_BYTES // 2**20))

    def pages(self) -> Iterator[Sequence[Row]]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._pages))


def continue_from(
    service: Service,
    export: Readable,
    moderator: str | None = None,
    once: Once | None = None,
    check: Callable[[Campaign], object] = lambda campaign: None,
) -> Done:
    """Gives the command that continued it. Raises a `Refusal` or `Unavailable`, and then nothing is written.

    `check` is given the campaign as it would be here, and may refuse it.
    """
    key = Key("", "host", *once) if once else None
    if done := service.recall(key):
        return done
    with TemporaryFile() as file:
        spool = _Spool(file)
        found = _audited(service, export, spool)
        spool.flush()
        done, last = _go_on(service, found, spool, moderator)
        check(last)
        spool.flush()
        spool.indexes.campaign = last.id
        recalled = (key, done.records[0].n, done.records[-1].n) if key else None
        with suppress(Conflict):
            write_campaign(service.store.database, last.id, last.state.name, spool.pages(), spool.indexes, recalled)
            return done
    if repeated := service.recall(key):
        return repeated
    raise NotNow(
        said(
            "This campaign is here already, as {id}. If its token is lost, the host can run `reckon restore-access`.",
            id=last.id,
        )
    )


def _audited(service: Service, export: Readable, spool: _Spool) -> Examination:
    def count(events: int) -> None:
        if events > MAX_EVENTS:
            raise Unreadable(said("An export to continue can hold {most:,} events.", most=MAX_EVENTS))

    try:
        found = examine(
            export, check_beacon=service.check_beacon, check_signature=check_ed25519, player=spool.play, progress=count
        )
        verdict = found.verdict(check_ed25519)
    except Unreadable as why:
        raise Malformed(why.args[0], "file") from None
    if not verdict.ok:
        why_not = said("The export fails its audit, so nothing was written. {why}", why=verdict.problems[0].message)
        raise Malformed(why_not, "file")
    return found


def _go_on(service: Service, found: Examination, spool: _Spool, moderator: str | None) -> tuple[Done, Campaign]:
    """Spools the first commands under the new key. Gives the first one, and the campaign after the last."""
    state, old, keyring = spool.state, found.log_check.checkpoint, service.keyring
    assert state and old
    named = state.closed and state.closed.successor == successor_of(keyring, old.campaign)
    nonce = _successor_nonce(keyring, old.campaign) if named else fresh_nonce()
    book = rulebook(state.rules)
    moderator = moderator or _moderator(state)
    fields = {
        "version": state.version if named else book.version,
        "key": found.header.key.hex(),
        "size": old.size,
        "root": old.root.hex(),
        "signature": old.signature.hex(),
        "moderator": moderator,
        "withheld": in_order(who for who, n in spool.withheld.items() if not _left_behind(state, who, n)),
    }
    now = int(service.now())
    orders = [Order(command=book.codec.load(ContinueCampaign, fields), by="host", at=now)]
    for number in sorted(state.fights):
        end = rulebook(state.rules, state.version_of(number))
        command = end.codec.load(end.commands[End.command], {"reason": ABANDONED})
        orders.append(Order(command=command, by=moderator, at=now, fight=number))
    campaign, first = Campaign(keyring.signer(nonce), book, state, spool.indexes.tree.copy()), None
    for order in orders:
        inputs = ServerInputs(keyring, book, nonce, lambda _: (), service.check_beacon, root=lambda _: old.root)
        result = rulebook_for(book, campaign.state, order).execute(campaign.state, order, inputs)
        campaign = replace(campaign, book=rulebook_for(book, campaign.state, order)).after(result)
        spool.add((entry.originator_version, entry.kind, entry.line) for entry in campaign.entries)
        first = first or Done(campaign, result.records, None)
    assert first
    return first, campaign


def _left_behind(state: CampaignState, who: str, n: int) -> bool:
    """By an earlier move, which has said so already."""
    return any(who in move.withheld and n <= move.size for move in state.moves)


def _moderator(state: CampaignState) -> str:
    """Whoever closed the campaign, or else the first moderator who had a token."""
    if state.closed:
        return state.closed.by
    members = (state.members[one] for one in in_order(state.members))
    return next(one.id for one in members if one.role == "moderator" and one.digest)
