"""Sheets and infection timers, now or as they were after any event, and each character's history."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps

from flask import Response

from api.http import reply_schemas
from api.http.call import Call
from api.http.listing import Ordered
from api.http.reply_fields import Reply, anything, flag, one, page_of, text, whole
from api.http.responses import page, reply
from api.http.routing import MAX_PAGE, Count, Handler, PageSize, Routes
from projections.models.sheets import key_of
from projections.models.views import show_infections, show_sheet
from projections.telling.orders import read_back
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch
from tracker.rules.state import CampaignState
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


class Infection(Reply):
    character = text()
    name = text()
    minutes_left = whole()
    deadline = whole("In game minutes.")
    date = text("The deadline's date and time, if the game has a calendar.", allow_none=True)
    fight = whole("The fight in which it was set.", allow_none=True)
    event = whole("The event that set it.")
    secret = flag("Only the moderators and this character's player know of it.")


class HistoryEntry(Reply):
    """Also holds the details that go with `what`."""

    n = whole("The event, and the cursor.")
    kind = text("The event's.")
    what = text(
        "`added`, `fight`, `left_fight`, `outcome`, `wound`, `healed`, `rescue`, `rescued`, `bite`, `infection`, "
        "`treated`, "
        "`ruling`, `secret_ruling`, `death`, `retired` or `returned`."
    )
    fight = whole(allow_none=True)
    clock = whole("In game minutes.")
    date = text("The game's date and time, if it has a calendar.", allow_none=True)
    undone = flag("A rewind has taken it back.")
    secret = flag("Only the moderators and this character's player see it.")


class MoveAhead(Reply):
    move = anything("As `plan` took it.")
    fallback = anything(allow_none=True)
    text = text("Both, in the character's own words.")


class StandingOrders(Reply):
    character = text()
    orders = anything("The fields of their sheet that are standing orders.")
    text = text("The same in the character's own words, in the language of `lang`.")
    ahead = one(MoveAhead, "The move that they have given ahead, if any.", allow_none=True)


def _cached(handler: Callable[..., Json]) -> Handler:
    """For a reply that changes only when the campaign's log does."""

    @wraps(handler)
    def answer(call: Call, **parts: str) -> Response:
        cache, root = call.runtime.replies, call.campaign.checkpoint.root
        key = (call.request.path, call.request.query_string, call.member.id if call.member else "")
        if body := cache.get(key, root):
            return reply(body)
        response = reply(handler(call, **parts))
        cache.put(key, root, response.get_data())
        return response

    return answer


def _state(call: Call, at: int | None) -> CampaignState:
    return call.campaign.state if at is None else call.service.campaigns.state_at(call.campaign, at)


def _sheets(call: Call, state: CampaignState, whose: Sequence[str]) -> list[Json]:
    campaign, viewer = call.campaign, call.viewer
    if state is campaign.state:
        return call.runtime.projections.sheets(campaign, viewer, whose)
    return [show_sheet(campaign.book, state, who, secrets=viewer.knows_secrets_of(who)) for who in whose]


def _insist_on(character: str, state: CampaignState) -> None:
    if character not in state.characters:
        raise NoSuch(said("There is no such character."))


@routes.get("characters", query=Roster, gives=page_of(reply_schemas.Sheet))
@_cached
def list_characters(call: Call) -> Json:
    """Every character's sheet, the dead and retired included. With `at`, as they were after that event."""
    asked = call.query(Roster)
    state, size = _state(call, asked.at), min(asked.limit, MAX_PAGE)
    after = key_of(asked.after) if asked.after else 0
    rest = [f"c{number}" for number in range(after + 1, min(after + size + 1, len(state.characters)) + 1)]
    return page(_sheets(call, state, rest[:size]), rest[size - 1] if len(rest) > size else None)


@routes.get("characters/{character}", query=AsOf, gives=reply_schemas.Sheet)
@_cached
def get_character(call: Call, character: str) -> Json:
    """One sheet. With `at`, as it was after that event."""
    state = _state(call, call.query(AsOf).at)
    _insist_on(character, state)
    return _sheets(call, state, [character])[0]


@routes.get("characters/{character}/orders", gives=StandingOrders)
def get_orders(call: Call, character: str) -> Json:
    """Their standing orders and their move given ahead, as fields and as sentences."""
    _insist_on(character, call.campaign.state)
    return read_back(call.campaign.book, call.campaign.state, character)


@routes.get("characters/{character}/history", query=Ordered, gives=page_of(HistoryEntry))
def get_history(call: Call, character: str) -> Json:
    """Their fights, wounds, rescues, bites, rulings and death. What a rewind took back is marked `undone`."""
    asked = call.query(Ordered)
    _insist_on(character, call.campaign.state)
    entries = call.runtime.projections.history(
        call.campaign, call.viewer, character, after=asked.after, limit=asked.size + 1, newest=asked.order == "newest"
    )
    return page(entries[: asked.size], entries[asked.size - 1]["n"] if len(entries) > asked.size else None)


@routes.get("infections", query=Timers, gives=page_of(Infection))
@_cached
def list_infections(call: Call) -> Json:
    """The living bitten that the reader knows of, soonest first. With `at`, as they were after that event."""
    asked = call.query(Timers)
    if asked.at is None:
        timers = call.runtime.projections.infections(call.campaign, call.viewer)
    else:
        timers = show_infections(_state(call, asked.at), call.viewer)
    end = asked.after + min(asked.limit, MAX_PAGE)
    return page(timers[asked.after : end], end if len(timers) > end else None)
