"""The events that one command has made so far, each applied to the campaign as it is emitted."""

from dataclasses import dataclass

from tracker.rules.campaign.edition import Edition
from tracker.rules.campaign.inputs import Inputs
from tracker.rules.commands import Command
from tracker.rules.events import Event, Record, as_record, evolve
from tracker.rules.state import CampaignState, Fight
from tracker.rules.statement import Statement


@dataclass(frozen=True, kw_only=True)
class Order:
    """A command, with who gives it and when."""

    command: Command
    by: str
    """A member's id, or `host`, `timeout` or `beacon`."""
    at: int
    fight: int | None = None
    """The fight that an action is addressed to."""
    faces: tuple[int, ...] | None = None
    signed: Statement | None = None


class Batch:
    def __init__(self, book: Edition, campaign: CampaignState, order: Order, inputs: Inputs) -> None:
        self.book, self.campaign, self.order, self.inputs = book, campaign, order, inputs
        self.rules, self.version = book.rules, book.version
        self.records: list[Record] = []
        self.number: int | None = None
        self.fight: Fight | None = None
        self.faces = list(reversed(order.faces or ()))

    @property
    def next(self) -> int:
        return self.campaign.size + 1

    def emit(self, event: Event) -> None:
        record = as_record((self.campaign.size + 1, self.number, event))
        self.fight = evolve(self.campaign, record, self.fight)
        self.records.append(record)
