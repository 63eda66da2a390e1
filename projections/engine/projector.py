"""Applies stored events to the state once, and hands each to the projections that handle its kind."""

from collections.abc import Callable, Sequence

from projections.engine.documents import Document
from projections.engine.projection import Changes, Projection, Source
from tracker.application.campaign import parsed
from tracker.rules.events import Record
from tracker.rules.fold import Fold
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight
from tracker.store import Row


class Projector:
    def __init__(self, book: Rulebook, campaign: CampaignState) -> None:
        """`campaign` is the state that the documents have reached. It is changed in place."""
        self.book, self.campaign = book, campaign
        self._running: dict[type[Projection], Projection] = {}

    def take(self, rows: Sequence[Row], projections: list[type[Projection]], source: Source) -> list[Document]:
        """Folds whole commands into `projections`, and returns every document that they have changed."""
        self._run(projections, source)
        campaign, handlers, unread = self.campaign, self._handlers, self._unread
        were, version, fights = campaign.characters.copy(), campaign.version, dict[int, Fight]()
        fold = Fold(
            campaign,
            lambda number: fights.get(number) or self.book.refold(source.events_of(number, campaign.size)),
            settle=self._settle,
        )
        records = parsed(self.book, [line for _, kind, line in rows if kind not in unread])
        for n, kind, _ in rows:
            if kind in unread:
                fold.skip_to(n)
                continue
            record = next(records)
            befores, takes = handlers.get(kind, ((), ()))  # None wants a stand-in for a secret.
            for before in befores:
                before(record)
            if fight := fold.take(record):
                fights[fight.number] = fight
            for take in takes:
                take(record, fight)
        fold.end_command()
        changed = campaign.characters.changed_since(were).union(*(fight.board.sheets for fight in fights.values()))
        if campaign.version != version:  # An upgrade adds fields to every sheet, also to those of the dead.
            changed.update(campaign.characters)
        changes, documents = Changes(in_order(changed), fights.values()), list[Document]()
        for projection in self._running.values():
            projection.flush(changes)
            documents += projection.unsaved.values()
            projection.unsaved.clear()
        return documents

    def _settle(self, campaign: CampaignState, records: Sequence[Record]) -> None:
        if not self._is_settled_for_us:
            self.book.settle(campaign, records)
        for end_command in self._command_handlers:
            end_command(records)

    def _run(self, projections: list[type[Projection]], source: Source) -> None:
        book, running = self.book, self._running
        for projection in running.values():
            projection.source = source
        if list(running) != projections:
            self._running = {one: running.get(one) or one(book, self.campaign, source) for one in projections}
            every = list(self._running.values())
            wanting = {kind: [one for one in every if one.wants(event)] for kind, event in book.events.items()}
            self._handlers = {kind: (_own(some, "before"), _own(some, "take")) for kind, some in wanting.items()}
            self._command_handlers = _own(sorted(every, key=lambda one: not one.settles), "end_command")
            self._is_settled_for_us = any(one.settles for one in every)
            self._unread = {kind for kind in book.inert if not wanting[kind]}


def _own(projections: list[Projection], method: str) -> list[Callable[..., None]]:
    """That method of each projection that has one of its own."""
    return [
        getattr(one, method) for one in projections if getattr(type(one), method) is not getattr(Projection, method)
    ]
