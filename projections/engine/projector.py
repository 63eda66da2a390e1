"""The fold: events in, documents out. The state moves by the rules' own `evolve`, and nothing here is stored."""

from collections.abc import Callable, Iterator, Sequence

from projections.engine.documents import Document
from projections.models import disputes, history
from projections.models.flags import KeptFlags, Recall
from projections.models.sheets import infected, infections_document, sheet_document
from projections.models.views import show_fight
from tracker.application.campaign import parsed
from tracker.rules.board import Sheet
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.events import Record, SheetEvent, evolve
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Fight
from tracker.store import Row

FIGHTS = "fights"
UNDONE = "undone"
"""The spans that rewinds have taken back, for the few fights that have any."""

Closed = Callable[[int, int], Fight]
"""Gives a closed fight as it stood after an event, as a copy."""


class Projector:
    def __init__(self, book: Rulebook, campaign: CampaignState) -> None:
        """`campaign` is the state that the documents have reached. It is changed in place."""
        self.book, self.campaign = book, campaign
        self._notes = {kind: note for kind, event in book.events.items() if (note := history.note_for(event))}
        self._sheet_kinds = {kind for kind, event in book.events.items() if issubclass(event, SheetEvent)}
        self._unread = book.inert - self._notes.keys() - disputes.KINDS
        self._infected = infected(campaign, (one.id for one in campaign.characters.in_play()))
        self._flags: KeptFlags | None = None

    def take(self, rows: Sequence[Row], closed: Closed, recall: Recall) -> list[Document]:
        """Folds whole commands, and returns every document that they have changed."""
        book, campaign, notes, unread = self.book, self.campaign, self._notes, self._unread
        were, version = campaign.characters.copy(), campaign.version
        documents: list[Document] = []
        fights: dict[int, Fight] = {}
        fight: Fight | None = None
        flags = self._flags = self._flags or KeptFlags(recall)
        flags.read_from(recall)
        batch: list[Record] = []
        records = parsed(book, [line for _, kind, line in rows if kind not in unread])
        for n, kind, _ in rows:
            if kind in unread:
                campaign.size = n
                if fight:
                    fight.size = n
                continue
            record = next(records)
            if isinstance(record.event, CommandGiven):
                if batch:
                    flags.note(book, campaign, batch)
                batch = []
                given, fight = record.event, self._fight_of(record, fights, closed)
            batch.append(record)
            before = self._sheet_before(record) if kind in self._sheet_kinds else None
            fight = evolve(campaign, record, fight)
            if fight:
                fights[fight.number] = fight
            if kind in notes:
                documents += history.documents(notes[kind], record, history.Scene(book, campaign, fight, before))
            elif kind in disputes.KINDS:
                documents.append(disputes.document(book, campaign, given, record))
        flags.note(book, campaign, batch)
        documents += flags.documents(campaign)
        changed = campaign.characters.changed_since(were)
        if campaign.version != version:
            changed.update(campaign.characters)  # A later version may show more of a sheet.
        for fight in fights.values():
            documents += self._fight_documents(fight)
            changed.update(fight.board.sheets)
        documents += [sheet_document(book, campaign, who) for who in in_order(changed)]
        self._infected = infected(campaign, {*self._infected, *changed})
        return [*documents, infections_document(campaign, self._infected)]

    def _fight_of(self, command: Record, recent: dict[int, Fight], closed: Closed) -> Fight | None:
        number = command.fight
        if number is None or number > self.campaign.fights_started:
            return None
        return self.campaign.fights.get(number) or recent.get(number) or closed(number, command.n - 1)

    def _sheet_before(self, record: Record) -> Sheet | None:
        who = vars(record.event)["who"]
        return self.campaign.sheet(who) if who in self.campaign.characters else None

    def _fight_documents(self, fight: Fight) -> Iterator[Document]:
        shown = show_fight(self.book, fight)
        yield Document.of(FIGHTS, fight.number, shown)
        if fight.undone:
            yield Document.of(UNDONE, fight.number, {"fight": fight.number, "spans": shown["undone"]})
