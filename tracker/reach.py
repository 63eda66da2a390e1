"""How far back a fight can be rewound. The rules themselves are asked, and nothing is recorded."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from tracker.campaign import Campaign
from tracker.dealer import ServerDealer
from tracker.rules.campaign.v1.campaign_events import CommandGiven
from tracker.rules.campaign.v1.table import Order
from tracker.rules.refusal import Refusal
from tracker.service import Service


class Reach(NamedTuple):
    earliest: int | None
    refused: str | None = None


def reach_of(service: Service, campaign: Campaign, number: int) -> Reach:
    book, state = campaign.book, campaign.state
    past = list(service.campaigns.events_of(campaign, number))
    sizes = [before.n for before, record in pairwise(past) if isinstance(record.event, CommandGiven)]
    moderator = next(one.id for one in state.members.values() if one.role == "moderator" and one.digest)
    dealer = ServerDealer(service.keyring, book, state.nonce, lambda _: past, service.check_beacon)

    def refusal(to: int) -> str | None:
        rewind = book.codec.load(book.commands["rewind"], {"to": to, "reason": "A trial."})
        try:
            book.execute(state, Order(command=rewind, by=moderator, at=int(service.now()), fight=number), dealer)
        except Refusal as refused:
            return refused.message
        return None

    if not sizes:
        return Reach(None)
    if not refusal(sizes[0]):
        return Reach(sizes[0])
    if why := refusal(sizes[-1]):
        return Reach(None, why)
    return Reach(sizes[bisect_left(sizes, True, key=lambda to: not refusal(to))])
