"""Fights, as they stand and as they stood."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from api import replies
from api.calls import Call
from api.responses import page
from api.routing import Count, Paging, Routes
from projections.views import show_fight
from tracker.rules.campaign.v1.campaign_events import CommandGiven
from tracker.rules.codec import Json

MAX_FIGHTS = 200

routes = Routes("fights")


@dataclass(frozen=True, kw_only=True)
class Listed(Paging):
    order: Literal["oldest", "newest"] = "oldest"
    status: Literal["open"] | None = None


@dataclass(frozen=True, kw_only=True)
class Moment:
    at: Count | None = None


def _shown(call: Call, number: int) -> Json:
    shown = show_fight(call.campaign.book, call.service.campaigns.fight(call.campaign, number))
    if shown["waiting"] and shown["waiting"]["for"] == "beacon":
        shown["waiting"]["trouble"] = call.runtime.timekeeper.trouble(call.campaign.id)
    return {**shown, "receipt": call.campaign.receipt}


def _numbers(call: Call, asked: Listed) -> Sequence[int]:
    state = call.campaign.state
    if asked.order == "oldest":
        numbers = range(asked.after + 1, state.fights_started + 1)
    else:
        numbers = range(min(asked.after - 1, state.fights_started) if asked.after else state.fights_started, 0, -1)
    return sorted((one for one in state.fights if one in numbers), key=numbers.index) if asked.status else numbers


@routes.get("fights", query=Listed, gives=replies.page_of(replies.Fight))
def list_fights(call: Call) -> Json:
    """The campaign's fights, or only the open ones. The cursor is a fight's number."""
    asked = call.query(Listed)
    numbers, size = _numbers(call, asked), min(asked.size, MAX_FIGHTS)
    return page([_shown(call, number) for number in numbers[:size]], numbers[size - 1] if len(numbers) > size else None)


@routes.get("fights/{fight}", gives=replies.Fight)
def get_fight(call: Call, fight: int) -> Json:
    """A fight as it stands, or as it ended, with the campaign's current receipt."""
    return _shown(call, fight)


@routes.get("fights/{fight}/replay", query=Moment, gives=replies.Fight)
def replay_fight(call: Call, fight: int) -> Json:
    """A fight as it stood after event `at`. In the middle of a command it waits for nobody."""
    campaign, at = call.campaign, call.query(Moment).at
    then = call.service.campaigns.fight(campaign, fight, at)
    following = call.service.store.rows(campaign.id, then.size, min(then.size + 1, campaign.version))
    midway = any(kind != CommandGiven.kind for _, kind, _ in following)
    return {**show_fight(campaign.book, then, midway=midway), "receipt": campaign.receipt}
