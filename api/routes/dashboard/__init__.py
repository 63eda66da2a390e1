"""All that a screen shows in one reply, what has changed on it since, and what waits for the reader."""

from dataclasses import dataclass
from typing import Annotated

from flask import Response
from marshmallow import fields

from api.http import reply_schemas
from api.http.call import Call
from api.http.reply_fields import Reply, anything, one, page_of, several, text, whole
from api.http.responses import HEADERS, reply
from api.http.routing import Routes
from api.routes.characters import Infection
from api.routes.dashboard.awaited import awaited
from api.routes.dashboard.reading import Reading
from api.routes.slices import Slice
from api.routes.story import Step
from api.routes.webhook import Webhook
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.values import Matches

routes = Routes("dashboard")

Tag = Annotated[str, Matches("[0-9]{1,15}-[0-9a-f]{16}-[0-9a-f]{16}", said("the tag of a dashboard"))]

_HELD = {
    "name": "If-None-Match",
    "in": "header",
    "description": "The last `ETag`.",
    "schema": {"type": "string", "pattern": "^[!-~]{1,200}$"},
}
_CONDITIONAL = {
    "parameters": [_HELD],
    "responses": {"304": {"description": "`If-None-Match` holds the `ETag`: nothing has changed."}},
}


class DashboardCampaign(reply_schemas.Campaign):
    you = one(reply_schemas.Member, "Left out: the dashboard has it.", required=False)


class DashboardWebhook(Webhook):
    group = text("Null for the campaign's own.", allow_none=True)


class Dashboard(Reply):
    tag = text("The `ETag`, without its quotes. Pass it to `changes` as `since`.")
    campaign = one(DashboardCampaign)
    you = one(reply_schemas.Member, "Whose token made the request.", allow_none=True)
    characters = several(reply_schemas.Sheet, "The first 1,000.")
    more_characters = text("If there are more: pass it to `characters` as `after`.", allow_none=True)
    members = several(reply_schemas.Member)
    infections = several(Infection)
    fights = several(reply_schemas.Fight, "The first 20 open ones or, with none, the last.")
    library = one(reply_schemas.Library)
    latest = several(Step, "The last 60 steps with their bookkeeping, newest first.")
    last_seen = anything("By member, when each witness last called, in UTC seconds, or null.")
    beacon_trouble = text(
        "If a fight waits for the beacon: `late`, `down`, `slow`, `certificate` or `lying`.", allow_none=True
    )
    webhooks = several(DashboardWebhook, "The connected ones. Empty for anyone but a moderator.")


class PatchStep(Reply):
    op = text("`add`, `remove` or `replace`.")
    path = text("A JSON Pointer. The empty one is the whole dashboard.")
    value = fields.Raw(allow_none=True)


class Growth(Reply):
    old = whole()
    size = whole()
    key = text("The campaign's public key, in hex.")
    proof = several(fields.String, "Hashes, in hex, as `consistency` gives them.")


class Changes(Reply):
    tag = text("Pass it as `since` next time.")
    patch = several(PatchStep, "A JSON Patch (RFC 6902), from the dashboard that you hold to the present one.")
    events = several(reply_schemas.Event, "The new ones. Left out if there are none, or too many.", required=False)
    consistency = one(Growth, "The proof that the log has only grown.", required=False)


class Awaited(Reply):
    what = text("`move`, `cut` or `roll`; for a moderator `move`, `dispute` or `submission`.")
    fight = whole(allow_none=True)
    fight_name = text(allow_none=True)
    names = several(fields.String, "Of the characters that it is about.")
    due = whole("When the default happens, in UTC seconds.", allow_none=True)


@dataclass(frozen=True, kw_only=True)
class Since:
    since: Tag | None = None


@routes.get("dashboard", gives=Dashboard, extra=_CONDITIONAL)
def get_dashboard(call: Call) -> Response:
    """The campaign, its sheets, members, timers, fights, library and latest steps, as the reader may see them.

    Send its `ETag` back as `If-None-Match`, and you get a 304 while nothing on it has changed.
    """
    reading = Reading(call)
    unchanged = call.request.if_none_match.contains_weak(reading.tag)
    response = Response(status=304, headers=HEADERS) if unchanged else reply(reading.whole())
    response.set_etag(reading.tag)
    return response


@routes.get("changes", query=Since, gives=Changes)
def get_changes(call: Call) -> Response:
    """What has changed on the dashboard since the one with this tag.

    The patch replaces the whole of it with no tag, or with one of another seat, language or past, or 1,000 events old.
    """
    since, reading = call.query(Since).since, Reading(call)
    return reply(reading.changes(since) if since else reading.anew())


@routes.get("awaited", who="member", query=Slice, gives=page_of(Awaited))
def list_awaited(call: Call) -> Json:
    """What waits for your answer."""
    assert call.member
    return call.query(Slice).of(list(awaited(call.campaign, call.member)))
