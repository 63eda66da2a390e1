"""How a member is reached: their Discord id, their devices, and the notices that they want."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated
from urllib.parse import urlsplit

from marshmallow import fields

from api.http.call import Call
from api.http.reply_fields import Reply, flag, several, text, with_receipt
from api.http.request_schemas import schema_for
from api.http.routing import Routes
from api.notices import contacts
from api.notices.contacts import KINDS, Contacts, Kind, has_a_seat
from api.notices.discord.webhook import has_a_channel
from api.notices.push.client import check_subscription, public_key
from tracker.language.catalogue import Language
from tracker.language.phrases import said
from tracker.rules.campaign.interruptions import insist_on_uninterrupted
from tracker.rules.codec import Json
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours
from tracker.rules.values import Length, Matches

routes = Routes("contacts")

_LARGEST_ID = 2**63 - 1


class ContactDevice(Reply):
    id = text("The first 16 hex digits of the SHA-256 of its endpoint.")
    service = text("The push service's host.")
    failure = text(
        "Why the last notice failed: `unreachable`, `certificate`, `slow`, `unavailable`, `refused` or `not_allowed`.",
        allow_none=True,
    )


class Contact(Reply):
    discord_id = text(allow_none=True)
    notices = several(fields.String, "The kinds that they want.")
    devices = several(ContactDevice, "Empty for anyone but the member.")
    has_channel = flag("The campaign has a Discord webhook, so a mention can reach them.")
    push_key = text("A subscription's `applicationServerKey`. Null if the host has turned push off.", allow_none=True)


@dataclass(frozen=True, kw_only=True)
class ChangeContact:
    discord_id: Annotated[str, Matches("([1-9][0-9]{0,18})?", said("a Discord user's id, in digits"))] | None = field(
        default=None, repr=False
    )
    notices: Annotated[tuple[Kind, ...], Length(0, len(KINDS))] | None = None


@dataclass(frozen=True, kw_only=True)
class SubscriptionKeys:
    p256dh: Annotated[str, Matches("[A-Za-z0-9_-]{87}=?", said("the key that the browser gave"))]
    auth: Annotated[str, Matches("[A-Za-z0-9_-]{22}(==)?", said("the key that the browser gave"))]


@dataclass(frozen=True, kw_only=True)
class AddDevice:
    endpoint: Annotated[str, Matches("[!-~]{1,2000}", said("the address that the browser gave"))] = field(repr=False)
    keys: SubscriptionKeys = field(repr=False)
    lang: Language = "en"


@dataclass(frozen=True, kw_only=True)
class DeviceQuery:
    id: Annotated[str, Matches("[0-9a-f]{16}", said("a device's id"))] | None = None


@routes.get("members/{member}/contact", who="member", gives=Contact)
def get_contact(call: Call, member: str) -> Json:
    """How a member is reached, for themselves or a moderator. It is in no event and no export."""
    _admit(call, member)
    return _shown(call, member)


@routes.post("members/{member}/contact", who="member", bodies=[schema_for(ChangeContact)], gives=with_receipt(Contact))
def change_contact(call: Call, member: str) -> Json:
    """Set the Discord id that is mentioned when a fight waits for this member. It grants nothing.

    Null or an empty text erases it. Only the member can choose their `notices`. What is left out stays as it is.
    """
    _admit(call, member)
    body = call.body(ChangeContact)
    if body.discord_id and int(body.discord_id) > _LARGEST_ID:
        raise Malformed(said("No Discord user has this id."), "discord_id")
    if body.notices is not None:
        _admit(call, member, alone=True)
    if body.discord_id or body.notices is not None:
        _insist_on_a_seat(call, member)

    def changed(contact: contacts.Contact) -> contacts.Contact:
        if "discord_id" in call.json:
            contact = replace(contact, discord_id=body.discord_id or None)
        if body.notices is not None:
            contact = replace(contact, notices=tuple(kind for kind in KINDS if kind in body.notices))
        return contact

    return _write(call, member, call.json, lambda: call.runtime.push.change_contact(call.campaign, member, changed))


@routes.add("DELETE", "members/{member}/contact", who="member", gives=with_receipt(Contact))
def erase_contact(call: Call, member: str) -> Json:
    """Erase a member's Discord id, their devices and their choice of notices."""
    _admit(call, member)
    return _write(call, member, "erase", lambda: _contacts(call).change(member, lambda _: contacts.Contact()))


@routes.post("members/{member}/devices", who="member", bodies=[schema_for(AddDevice)], gives=with_receipt(Contact))
def add_device(call: Call, member: str) -> Json:
    """Send your notices to a browser's push subscription, for as long as this token is valid. It gets one at once."""
    _admit(call, member, alone=True)
    _insist_on_a_seat(call, member)
    body, digest = call.body(AddDevice), call.campaign.state.members[member].digest or ""
    key, auth = body.keys.p256dh, body.keys.auth
    check_subscription(body.endpoint, key, call.runtime.config.push_hosts)
    device = contacts.Device(endpoint=body.endpoint, key=key, auth=auth, lang=body.lang, site=call.site, digest=digest)
    return _write(call, member, call.json, lambda: call.runtime.push.add_device(call.campaign, member, device))


@routes.add("DELETE", "members/{member}/devices", who="member", query=DeviceQuery, gives=with_receipt(Contact))
def remove_devices(call: Call, member: str) -> Json:
    """Erase one of your devices, or with no `id` all of them."""
    _admit(call, member, alone=True)
    device = call.query(DeviceQuery).id

    def without(contact: contacts.Contact) -> contacts.Contact:
        return contact.without_device(device) if device else replace(contact, devices=())

    return _write(call, member, device, lambda: _contacts(call).change(member, without))


def _contacts(call: Call) -> Contacts:
    return Contacts(call.service.store, call.campaign.id)


def _admit(call: Call, member: str, *, alone: bool = False) -> None:
    members = call.campaign.state.members
    if member not in members:
        raise NoSuch(said("There is no member {id}.", id=member))
    if call.by != member and (alone or not call.viewer.moderates):
        raise NotYours(said("Each member chooses their own notices."))
    if members[member].role == "witness":
        raise NotYours(said("A witness gets no notices."))


def _insist_on_a_seat(call: Call, member: str) -> None:
    state = call.campaign.state
    insist_on_uninterrupted(state, "end", None)
    if not has_a_seat(state, member):
        raise NotNow(said("{name} has no valid token.", name=state.members[member].name))


def _write(call: Call, member: str, asked: object, change: Callable[[], None]) -> Json:
    """An idempotency key and its reply are never erased. So they keep too little of the request to tell an id by."""

    def write() -> Json:
        change()
        return {"receipt": call.campaign.receipt}

    hint = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:4]
    kept = call.service.do_once(call.campaign, call.by, call.once({call.request.method: hint}), write)
    return {**_shown(call, member), **kept}


def _shown(call: Call, member: str) -> Json:
    contact = _contacts(call).of(call.campaign.state, member)
    devices = contact.devices if call.by == member else ()
    return {
        "discord_id": contact.discord_id,
        "notices": list(contact.notices),
        "devices": [
            {"id": one.id, "service": urlsplit(one.endpoint).netloc, "failure": one.failure} for one in devices
        ],
        "has_channel": has_a_channel(call.service.store, call.campaign.id),
        "push_key": public_key(call.service.keyring) if call.runtime.config.push_hosts else None,
    }
