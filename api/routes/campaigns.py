"""Creating a campaign, and what it is made of."""

from dataclasses import dataclass
from functools import cache

from marshmallow import Schema, fields

from api.http import reply_schemas
from api.http.call import Call
from api.http.command_results import campaign_for, invitation
from api.http.reply_fields import page_of
from api.http.request_schemas import schema_for, validated
from api.http.responses import page
from api.http.routing import MAX_PAGE, PageSize, Routes
from projections.models.views import show_member
from tracker.language.phrases import said, say
from tracker.rules.campaign.configuring import CreateCampaign
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed
from tracker.rules.registry import games, rulebook
from tracker.rules.roster import in_order
from tracker.rules.rulebook import Rulebook
from tracker.rules.values import MemberId

routes = Routes("campaigns")


_VERSION = {
    "description": "Of the rules. With none it is 1, so that an old program gets what it was written for.",
    "anyOf": [{"type": "integer", "minimum": 1}, {"type": "string", "enum": ["latest"]}],
}


@cache
def _creation(book: Rulebook) -> Schema:
    game = book.rules.name
    rest = type(schema_for(CreateCampaign, book.codec, title=game))
    version = fields.Raw(metadata=_VERSION, error_messages={"null": "Must not be null."})
    return rest.from_dict({"version": version}, name=game)()


@routes.post(
    "/campaigns",
    who="host",
    gives=reply_schemas.NewCampaign,
    status=201,
    bodies=[_creation(rulebook(game)) for game in games()],
)
def create_campaign(call: Call) -> Json:
    """Create a campaign. The reply holds its moderator's token."""
    game = call.json.get("rules")
    if not isinstance(game, str):
        raise Malformed(say("Must be one of: {choices}.", choices=", ".join(games())), "rules")
    given = validated(_creation(rulebook(game)), call.json)
    version = given.pop("version", 1)
    if version != "latest" and type(version) is not int:
        raise Malformed(said('Must be a number, or "latest".'), "version")
    book = rulebook(game, None if version == "latest" else version)
    done = call.service.create(book.codec.load(CreateCampaign, given), call.once(), book.version)
    return {**campaign_for(done.campaign, "m1"), **invitation(call, done)}


@routes.get("", gives=reply_schemas.Campaign)
def get_campaign(call: Call) -> Json:
    """The campaign as it stands."""
    return campaign_for(call.campaign, call.member.id if call.member else None)


@dataclass(frozen=True, kw_only=True)
class Seats:
    after: MemberId | None = None
    limit: PageSize = MAX_PAGE


@routes.get("members", query=Seats, gives=page_of(reply_schemas.Member))
def list_members(call: Call) -> Json:
    """Its moderators, players and witnesses, in the order in which they were invited."""
    asked, state = call.query(Seats), call.campaign.state
    rest = in_order(state.members)[int(asked.after[1:]) if asked.after else 0 :]
    shown = rest[: asked.limit]
    members = [show_member(state, state.members[one]) for one in shown]
    for witness in (one for one in members if one["role"] == "witness"):
        witness["last_seen"] = call.runtime.sightings.last_seen(call.campaign.id, witness["id"])
    return page(members, shown[-1] if rest != shown else None)


@routes.get("library", gives=reply_schemas.Library)
def get_library(call: Call) -> Json:
    """The weapons, items and enemies that its fights can use."""
    return call.campaign.book.rules.catalogue(call.campaign.state.library)
