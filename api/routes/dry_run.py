"""The route that says what any command would do."""

import re
from typing import Any

from flask import g
from marshmallow import Schema, fields, validate

from api.http import reply_schemas
from api.http.apart import Apart
from api.http.call import Call
from api.http.reply_fields import Reply, anything, flag, one, several, text, whole
from api.http.request_schemas import validated
from api.http.responses import ApiError, fault_of
from api.http.routing import Routes, numbered
from api.routes.commands import Offers, all_offers, for_moderators, read_command
from tracker.application.dry_run import DryRun, dry_run
from tracker.language.phrases import said
from tracker.rules.campaign.batch import Order
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NotYours, Refusal

routes = Routes("dry_run")


class Proposal(Schema):
    path = text("Where the command would be posted, such as `rest`.", validate=validate.Length(1, 200))
    body = fields.Dict(load_default=dict, metadata={"description": "What would be posted, with no `faces`."})


class Foreseen(Reply):
    kind = text()
    data = anything("As in the log. Nonces and commitments are made up.")


class Consequences(Reply):
    size = whole("The campaign's size that this holds for. Send it with the command, as `expect`.")
    events = several(Foreseen, "Those that the command would make before its first die.")
    rolls = flag("It would go on to roll a die, or to wait for one.")
    refused = one(reply_schemas.Fault, "The error that the command would get.", allow_none=True)


_PROPOSAL = Proposal()
_APART = Apart(if_long=True, afresh=True)
"""A dispute or a rewind reads a whole fight. The events hold the time."""


@routes.post("dry-run", who="member", gives=Consequences, bodies=[_PROPOSAL], costly=True, apart=_APART)
def dry_run_command(call: Call) -> Json:
    """What a command of yours would do now, up to its first die. Nothing is recorded."""
    proposal = validated(_PROPOSAL, call.json)
    offers, parts = _addressed(proposal["path"])
    g.fight = parts.get("fight")  # For the names in a refusal.
    try:
        found, refused = _try(call, offers, parts, proposal["body"]), None
    except (Refusal, ApiError) as refusal:
        found, refused = DryRun([], rolls=False), fault_of(refusal)
    dump = call.campaign.book.codec.dump
    events = [{"kind": one.event.kind, "data": dump(one.event)} for one in found.records if call.viewer.sees(one)]
    return {"size": call.campaign.size, "events": events, "rolls": found.rolls, "refused": refused}


def _addressed(path: str) -> tuple[Offers, dict[str, Any]]:
    for template, offers in all_offers().items():
        if found := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", template), path):
            return offers, found.groupdict()
    raise Malformed(said("Must be the path of a command, such as clock/advance."), "path")


def _try(call: Call, offers: Offers, parts: dict[str, Any], body: Json) -> DryRun:
    if for_moderators(offers) and not call.viewer.moderates:
        raise NotYours(said("Only a moderator can do that."))
    asked = read_command(offers, call, body, numbered(parts))
    if asked.faces is not None:
        raise Malformed(said("A dry run stops at the first die, so it takes no faces."), "faces")
    order = Order(command=asked.command, by=call.by, at=int(call.service.now()), fight=asked.fight)
    return dry_run(call.service.campaigns, call.campaign, order)
