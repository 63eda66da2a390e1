"""Sheets and infection timers, now or as they were after any event."""

from dataclasses import dataclass

from api import replies
from api.calls import Call
from api.responses import page
from api.routing import MAX_PAGE, Count, PageSize, Routes
from projections.views import show_infections, show_sheet
from tracker.rules.campaign.v1.state import Campaign, in_order
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch
from tracker.rules.values import CharacterId

routes = Routes("characters")


@dataclass(frozen=True, kw_only=True)
class AsOf:
    at: Count | None = None


@dataclass(frozen=True, kw_only=True)
class Roster(AsOf):
    after: CharacterId | None = None
    limit: PageSize = MAX_PAGE


@dataclass(frozen=True, kw_only=True)
class Timers(AsOf):
    after: Count = 0
    limit: PageSize = MAX_PAGE


class Infection(replies.Reply):
    character = replies.text()
    name = replies.text()
    minutes_left = replies.whole()
    deadline = replies.whole("In game minutes.")
    date = replies.text("The deadline's date and time, if the game has a calendar.", allow_none=True)
    fight = replies.whole("The fight in which it was set.", allow_none=True)
    event = replies.whole("The event that set it.")
    secret = replies.flag("Only the moderators and this character's player know of it.")


def _state(call: Call, at: int | None) -> Campaign:
    return call.campaign.state if at is None else call.service.campaigns.state_at(call.campaign, at)


def _sheet(call: Call, state: Campaign, who: str) -> Json:
    return show_sheet(call.campaign.book, state, who, secrets=call.viewer.knows_secrets_of(who))


@routes.get("characters", query=Roster, gives=replies.page_of(replies.Sheet))
def list_characters(call: Call) -> Json:
    """Every character's sheet, the dead and retired included. With `at`, as they were after that event."""
    asked = call.query(Roster)
    state, size = _state(call, asked.at), min(asked.limit, MAX_PAGE)
    rest = in_order(state.characters)[int(asked.after[1:]) if asked.after else 0 :]
    return page([_sheet(call, state, who) for who in rest[:size]], rest[size - 1] if len(rest) > size else None)


@routes.get("characters/{character}", query=AsOf, gives=replies.Sheet)
def get_character(call: Call, character: str) -> Json:
    """One sheet. With `at`, as it was after that event."""
    state = _state(call, call.query(AsOf).at)
    if character not in state.characters:
        raise NoSuch("There is no such character.")
    return _sheet(call, state, character)


@routes.get("infections", query=Timers, gives=replies.page_of(Infection))
def list_infections(call: Call) -> Json:
    """The living bitten that the reader knows of, soonest first. With `at`, as they were after that event."""
    asked = call.query(Timers)
    timers, end = show_infections(_state(call, asked.at), call.viewer), asked.after + min(asked.limit, MAX_PAGE)
    return page(timers[asked.after : end], end if len(timers) > end else None)
