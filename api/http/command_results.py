"""Builds each command's reply from the log alone, so that a repeated request gets the same reply."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar

from marshmallow import Schema

from api.http import reply_schemas
from api.http.call import Call
from api.http.reply_fields import one, page_of, several, text
from api.http.responses import page
from projections.models.field_views import show_field
from projections.models.roll_views import show_results
from projections.models.views import show_campaign, show_fight, show_group, show_member, show_sheet, show_submission
from tracker.application.campaign import Campaign
from tracker.application.service import Done
from tracker.application.visibility import Viewer
from tracker.quick_json import decode
from tracker.rules.campaign.campaign_events import CommandGiven, DisputeOpened, TokenIssued
from tracker.rules.campaign.dice_events import RollMade
from tracker.rules.campaign.fields import FieldDefined, FieldRedefined
from tracker.rules.campaign.group_events import GroupFormed, GroupsMet
from tracker.rules.campaign.roll_events import RolledInSecret, RollJudged
from tracker.rules.campaign.sheet_events import CharacterAdded
from tracker.rules.codec import Json
from tracker.rules.commands import Reply
from tracker.rules.events import Event

E = TypeVar("E", bound=Event)
_MINIMAL = re.compile(r'(^|,)\s*return\s*=\s*"?minimal\b', re.IGNORECASE)
"""RFC 7240."""


def campaign_for(campaign: Campaign, member: str | None) -> Json:
    you = show_member(campaign.state, campaign.state.members[member]) if member else None
    return {"id": campaign.id, **show_campaign(campaign.book, campaign.state), "you": you, "receipt": campaign.receipt}


def invitations(call: Call, done: Done) -> list[Json]:
    """The tokens that a command issued. A link carries one after the #, which no server is sent."""
    tokens = (call.service.token_issued(done._replace(records=[one])) for one in done.records)
    return [{"token": one, "link": f"{call.site}/c/{done.campaign.id}#token={one}"} for one in tokens if one]


def invitation(call: Call, done: Done) -> Json:
    return next(iter(invitations(call, done)), {})


def _made(done: Done, kind: type[E]) -> list[E]:
    return [record.event for record in done.records if isinstance(record.event, kind)]


def _given(done: Done) -> CommandGiven:
    return _made(done, CommandGiven)[0]


def _fight(call: Call, done: Done) -> Json:
    assert done.fight
    if not _MINIMAL.search(call.request.environ.get("HTTP_PREFER", "")):
        return show_fight(done.campaign.book, done.fight)
    state = done.campaign.state
    return brief_fight(done, Viewer(state, state.members[call.by]))


def brief_fight(done: Done, viewer: Viewer) -> Json:
    """It grows with what the command did, and not with the fight."""
    assert done.fight
    book = done.campaign.book
    # A repeated request has its campaign loaded from the log, without the command's stored lines.
    stored = [entry.line for entry in done.campaign.entries] or map(book.line, done.records)
    lines = (viewer.line((one.n, one.event.kind, line)) for one, line in zip(done.records, stored, strict=True))
    return {**show_fight(book, done.fight, brief=True), "events": decode(b"[%b]" % b",".join(lines))}


def _sheets(call: Call, done: Done) -> Json:
    book, state = done.campaign.book, done.campaign.state
    viewer = Viewer(state, state.members[call.by])
    whose = [added.who for added in _made(done, CharacterAdded)] or [
        _given(done).actor or _given(done).args["character"]
    ]
    return page([show_sheet(book, state, who, secrets=viewer.knows_secrets_of(who)) for who in whose])


def _member(call: Call, done: Done) -> Json:
    state = done.campaign.state
    member = _given(done).args.get("member") or next((one.member for one in _made(done, TokenIssued)), call.by)
    return {**show_member(state, state.members[member]), **invitation(call, done)}


def _group(call: Call, done: Done) -> Json:
    made = [one.group for _, _, one in done.records if isinstance(one, GroupFormed | GroupsMet)]
    state = done.campaign.state
    return show_group(state, state.group(made[0] if made else _given(done).args["group"]))


def _roll(call: Call, done: Done) -> Json:
    if secret := _made(done, RolledInSecret):
        return show_results(done.campaign.size, secret[0].results) | {"secret": True}
    if results := _made(done, RollJudged):
        return show_results(done.campaign.size, results)
    (roll,) = _made(done, RollMade)
    return {"n": done.campaign.size, "faces": roll.faces, "total": roll.total}


def _dispute(call: Call, done: Done) -> Json:
    number = _given(done).args.get("dispute") or _made(done, DisputeOpened)[0].dispute
    return {"number": number, "status": "open" if number in done.campaign.state.open_disputes else "decided"}


def _field(call: Call, done: Done) -> Json:
    event = done.records[-1].event
    assert isinstance(event, FieldDefined | FieldRedefined)
    return show_field(event.field)


def _submission(call: Call, done: Done) -> Json:
    return show_submission(done.campaign.book, done.campaign.state.submissions[-1])


def logged(done: Done) -> Json:
    """The command as the log shows it to every reader."""
    stored = done.campaign.entries  # A repeated request has none.
    event: Json = decode(stored[0].line if stored else done.campaign.book.line(done.records[0]))
    return event


@cache
def _written(shown: type[Schema]) -> type[Schema]:
    added: Json = {
        "receipt": text("Keep it: it fixes the past up to here."),
        "logged": one(reply_schemas.Event, "The `command_given` event that records this command."),
    }
    if shown is reply_schemas.Fight:
        about = "Only with `Prefer: return=minimal`: what the command did."
        added["events"] = several(reply_schemas.Event, about, required=False)
    return type(f"{shown.__name__}Written", (shown,), added)


class Answer(NamedTuple):
    shown: type[Schema]
    make: Callable[[Call, Done], Json]

    @property
    def schema(self) -> type[Schema]:
        return _written(self.shown)


ANSWERS: dict[Reply, Answer] = {
    "campaign": Answer(reply_schemas.Campaign, lambda call, done: campaign_for(done.campaign, call.by)),
    "fight": Answer(reply_schemas.Fight, _fight),
    "sheet": Answer(reply_schemas.Sheet, lambda call, done: _sheets(call, done)["items"][0]),
    "sheets": Answer(page_of(reply_schemas.Sheet), _sheets),
    "member": Answer(reply_schemas.Member, _member),
    "group": Answer(reply_schemas.Group, _group),
    "roll": Answer(reply_schemas.Roll, _roll),
    "dispute": Answer(reply_schemas.DisputeStanding, _dispute),
    "field": Answer(reply_schemas.OwnField, _field),
    "submission": Answer(reply_schemas.Submission, _submission),
    "library": Answer(
        reply_schemas.Library, lambda _, done: done.campaign.book.rules.catalogue(done.campaign.state.library)
    ),
}


def answer(call: Call, done: Done, kind: Reply) -> Json:
    return {**ANSWERS[kind].make(call, done), "receipt": done.campaign.receipt, "logged": logged(done)}
