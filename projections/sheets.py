"""Sheets and timers as documents. Each holds what everyone may know, and what those in on the secret know."""

from collections.abc import Callable
from functools import partial

from projections.documents import Document
from projections.views import ever_marked, show_infection, show_sheet
from tracker.rules.campaign.v1.state import Campaign
from tracker.rules.codec import Json
from tracker.rules.rulebook import Rulebook
from tracker.visibility import Viewer

SHEETS = "sheets"
INFECTIONS = "infections"


def key_of(who: str) -> int:
    return int(who[1:])


def _both_ways(who: str, show: Callable[..., Json | None]) -> Json:
    public, private = show(who, secrets=False), show(who, secrets=True)
    return {"who": who, "public": public, **({} if private == public else {"private": private})}


def sheet_document(book: Rulebook, campaign: Campaign, who: str) -> Document:
    return Document.of(SHEETS, key_of(who), _both_ways(who, partial(show_sheet, book, campaign)))


def infections_document(campaign: Campaign) -> Document:
    timers = (_both_ways(who, partial(show_infection, campaign)) for who in ever_marked(campaign))
    return Document.of(INFECTIONS, 0, [timer for timer in timers if timer["public"] or timer.get("private")])


def as_seen_by(viewer: Viewer, both: Json) -> Json | None:
    seen: Json | None = both["private" if "private" in both and viewer.knows_secrets_of(both["who"]) else "public"]
    return seen
