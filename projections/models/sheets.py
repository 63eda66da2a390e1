"""Sheets and timers as documents. Each holds what everyone may know, and what those in on the secret know."""

from collections.abc import Callable, Iterable
from functools import partial

from projections.engine.documents import Document
from projections.models.views import show_infection, show_sheet
from tracker.application.visibility import Viewer
from tracker.rules.codec import Json
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

SHEETS = "sheets"
INFECTIONS = "infections"


def key_of(who: str) -> int:
    return int(who[1:])


def _both_ways(who: str, show: Callable[..., Json | None]) -> Json:
    public, private = show(who, secrets=False), show(who, secrets=True)
    return {"who": who, "public": public, **({} if private == public else {"private": private})}


def sheet_document(book: Rulebook, campaign: CampaignState, who: str) -> Document:
    return Document.of(SHEETS, key_of(who), _both_ways(who, partial(show_sheet, book, campaign)))


def infected(campaign: CampaignState, among: Iterable[str]) -> list[str]:
    """Those with a timer in anyone's eyes."""
    return in_order(
        who
        for who in among
        if campaign.characters[who].marks
        and (show_infection(campaign, who, secrets=True) or show_infection(campaign, who, secrets=False))
    )


def infections_document(campaign: CampaignState, whose: Iterable[str]) -> Document:
    return Document.of(INFECTIONS, 0, [_both_ways(who, partial(show_infection, campaign)) for who in whose])


def as_seen_by(viewer: Viewer, both: Json) -> Json | None:
    seen: Json | None = both["private" if "private" in both and viewer.knows_secrets_of(both["who"]) else "public"]
    return seen
