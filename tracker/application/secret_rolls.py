"""Reads a secret roll back from the store, to show it to those who may see it, or to reveal it."""

from tracker.application.campaign import Campaign, records
from tracker.application.service import Service
from tracker.rules.campaign.roll_events import RolledInSecret
from tracker.rules.campaign.rolls import RevealRoll
from tracker.rules.shapes import changed


def unrevealed(service: Service, campaign: Campaign, n: int) -> RolledInSecret | None:
    """None too for one that stayed behind in a move."""
    if str(n) not in campaign.state.secret_rolls:
        return None
    (record,) = records(campaign.book, service.store.rows(campaign.id, n - 1, n))
    return record.event if isinstance(record.event, RolledInSecret) else None


def with_opening(service: Service, campaign: Campaign, command: RevealRoll) -> RevealRoll:
    """The rules decide whether its giver may reveal it."""
    roll = unrevealed(service, campaign, command.roll)
    return changed(command, opening=roll.opening) if roll else command
