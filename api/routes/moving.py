"""Bringing a campaign from another server, signing for a seat in it, and declaring a restore."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from api.http import reply_schemas
from api.http.apart import WRITING
from api.http.call import Call
from api.http.command_results import ANSWERS, answer, campaign_for, invitation
from api.http.reply_fields import Reply, text
from api.http.request_schemas import schema_for
from api.http.routing import Routes
from projections.models.views import show_member
from tracker.application.continuing import continue_from, successor_of
from tracker.application.restoring import declare_restore, highest_lost
from tracker.language.phrases import said
from tracker.rules.campaign.campaign_events import TokenIssued
from tracker.rules.campaign.moving import CampaignId, ClaimSeat
from tracker.rules.campaign.restoring import DeclareRestore, RaiseLoss
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NeedsUpgrade
from tracker.rules.values import MemberId, Reason
from tracker.store import Unavailable

routes = Routes("moving")

_FILE = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
_UPLOAD = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": _FILE}, "multipart/form-data": {"schema": _FORM}},
    }
}


@dataclass(frozen=True, kw_only=True)
class Predecessor:
    campaign: CampaignId


class FutureId(Reply):
    id = text("Give it to the old server's `close` as `successor`.")
    link = text("Where its page will be.")


@routes.get("/host/successor", who="host", query=Predecessor, gives=FutureId)
def name_successor(call: Call) -> Json:
    """The id that another server's campaign will have here. It records nothing, and is always the same."""
    successor = successor_of(call.service.keyring, call.query(Predecessor).campaign)
    return {"id": successor, "link": f"{call.site}/c/{successor}"}


@dataclass(frozen=True, kw_only=True)
class Seat:
    moderator: MemberId | None = None
    """Whose token the reply holds. By default, whoever closed the campaign, or else the first moderator."""


@routes.post(
    "/host/continuations",
    who="host",
    query=Seat,
    gives=reply_schemas.NewCampaign,
    status=201,
    extra=_UPLOAD,
    costly=True,
    apart=WRITING,
)
def continue_campaign(call: Call) -> Json:
    """Continue a campaign from its export, which is the body, or `file` in a form. It is audited first.

    The reply holds the moderator's token. For a file over the limit on bodies, use `reckon continue`.
    """
    request = call.request
    if request.mimetype == "multipart/form-data" and "file" not in request.files:
        raise Malformed(said("Is required."), "file")
    export = request.files["file"].read() if request.mimetype == "multipart/form-data" else request.get_data()
    moderator = call.query(Seat).moderator
    once = call.once({"file": hashlib.sha256(export).hexdigest(), "moderator": moderator})
    done = continue_from(call.service, BytesIO(export), moderator, once)
    seat = next(one.event.member for one in done.records if isinstance(one.event, TokenIssued))
    campaign = call.service.campaigns.get(done.campaign.id)
    with suppress(Unavailable):  # Or its first reader would have the serving process make them.
        call.runtime.projections.engines[0].catch_up(campaign)
    return {**campaign_for(campaign, seat), **invitation(call, done)}


class ClaimedSeat(reply_schemas.Member):
    receipt = text()


@routes.post(
    "/campaigns/{campaign}/claims",
    who="anyone",
    bodies=[schema_for(ClaimSeat)],
    gives=ClaimedSeat,
    costly=True,
)
def claim_seat(call: Call, campaign: str) -> Json:
    """After a move, sign for your new token with the key that you have enrolled. It needs no token, and works once."""
    found = call.service.campaigns.get(campaign)
    _insist_on_version_2(found.state.version)
    done = call.service.give(found, call.body(ClaimSeat), "host", once=call.once())
    state = done.campaign.state
    seat = next(one.event.member for one in done.records if isinstance(one.event, TokenIssued))
    return {**show_member(state, state.members[seat]), **invitation(call, done), "receipt": done.campaign.receipt}


@dataclass(frozen=True, kw_only=True)
class Declaration:
    reason: Reason
    receipt: str | None = None
    """The highest lost receipt that is known, or any text that holds it."""


@dataclass(frozen=True, kw_only=True)
class LostReceipt:
    receipt: str


@routes.post(
    "restores", who="moderator", bodies=[schema_for(Declaration)], gives=ANSWERS["campaign"].schema, status=201
)
def declare_a_restore(call: Call) -> Json:
    """Declare that the campaign was restored from an older backup. Open fights go on without their witnesses."""
    _insist_on_version_2(call.campaign.state.version)
    asked = call.body(Declaration)
    lost = highest_lost(call.service, call.campaign, asked.receipt) if asked.receipt else 0
    command = DeclareRestore(reason=asked.reason, lost=lost)
    return answer(call, declare_restore(call.service, call.campaign, command, call.by, call.once()), "campaign")


@routes.post("restores/loss", who="moderator", bodies=[schema_for(LostReceipt)], gives=ANSWERS["campaign"].schema)
def raise_loss(call: Call) -> Json:
    """Add a higher lost receipt to the latest declared restore."""
    _insist_on_version_2(call.campaign.state.version)
    command = RaiseLoss(lost=highest_lost(call.service, call.campaign, call.body(LostReceipt).receipt))
    return answer(call, call.service.give(call.campaign, command, call.by, once=call.once()), "campaign")


def _insist_on_version_2(version: int) -> None:
    if version < 2:
        raise NeedsUpgrade(2)
