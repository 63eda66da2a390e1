"""Finds how far back a fight can be rewound, by dry runs of the rewind."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from tracker.application.campaign import Campaign
from tracker.application.dry_run import dry_run
from tracker.application.service import Service
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.campaign_events import CommandGiven
from tracker.rules.refusal import Refusal


class RewindLimit(NamedTuple):
    earliest: int | None
    refused: str | None = None


def rewind_limit(service: Service, campaign: Campaign, number: int, by: str) -> RewindLimit:
    """It is tried as the member `by`, so that nobody but a moderator learns of a secret that stands in the way."""
    book, past = campaign.book, service.campaigns.events_of(campaign, number)
    sizes = [before.n for before, record in pairwise(past) if isinstance(record.event, CommandGiven)]

    def refusal(to: int) -> str | None:
        rewind = book.codec.load(book.commands["rewind"], {"to": to, "reason": "A trial."})
        try:
            dry_run(service.campaigns, campaign, Order(command=rewind, by=by, at=int(service.now()), fight=number))
        except Refusal as refused:
            return refused.message
        return None

    if not sizes:
        return RewindLimit(None)
    if not refusal(sizes[0]):
        return RewindLimit(sizes[0])
    if why := refusal(sizes[-1]):
        return RewindLimit(None, why)
    return RewindLimit(sizes[bisect_left(sizes, True, key=lambda to: not refusal(to))])
