"""How each member is reached, and which notices they want. It is private: beside the log, and in no export."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, get_args

from tracker.rules.codec import Json
from tracker.rules.state import CampaignState
from tracker.store import Store
from tracker.store.private import PrivateDocuments

Kind = Literal["move", "deadline", "bite", "death", "dispute", "answered"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_DEVICES = 5
DOCUMENT = "contacts"


@dataclass(frozen=True, kw_only=True)
class Device:
    """A browser's push subscription."""

    endpoint: str = field(repr=False)
    key: str = field(repr=False)
    auth: str = field(repr=False)
    lang: str
    site: str
    digest: str
    """Of the token that added it. Whoever had a link that has been replaced must learn nothing more."""
    failure: str | None = None

    @property
    def id(self) -> str:
        return hashlib.sha256(self.endpoint.encode()).hexdigest()[:16]


@dataclass(frozen=True, kw_only=True)
class Contact:
    discord_id: str | None = field(default=None, repr=False)
    notices: tuple[Kind, ...] = KINDS
    devices: tuple[Device, ...] = ()

    def device(self, wanted: str) -> Device | None:
        return next((one for one in self.devices if one.id == wanted), None)

    def with_device(self, device: Device) -> "Contact":
        """The oldest makes room, since a browser that is gone cannot take itself off the list."""
        return replace(self, devices=(*self.without_device(device.id).devices, device)[-MAX_DEVICES:])

    def without_device(self, unwanted: str) -> "Contact":
        return replace(self, devices=tuple(one for one in self.devices if one.id != unwanted))


def has_a_seat(state: CampaignState, member: str) -> bool:
    """Not once their link is revoked, nor on a server that the campaign has left."""
    seated = state.members[member]
    return not state.closed and (seated.digest is not None or seated.awaited)


class Contacts:
    """What belongs to a lost seat or a replaced link is never read, and `sweep` erases it."""

    def __init__(self, store: Store, campaign: str) -> None:
        self._documents = PrivateDocuments(store, campaign)

    def every(self, state: CampaignState) -> dict[str, Contact]:
        kept = self._documents.read(DOCUMENT)
        return {member: _valid(state, member, _parsed(one)) for member, one in kept.items() if member in state.members}

    def of(self, state: CampaignState, member: str) -> Contact:
        return self.every(state).get(member, Contact())

    def change(self, member: str, how: Callable[[Contact], Contact]) -> None:
        def changed(kept: Json) -> Json:
            return _written(kept, {member: how(_parsed(kept[member]) if member in kept else Contact())})

        self._documents.change(DOCUMENT, changed)

    def sweep(self, latest: Callable[[], CampaignState]) -> None:
        def swept(kept: Json) -> Json:
            state = latest()  # Asked after the contacts were read, so that it knows the token of every device.
            return _written(kept, {member: _valid(state, member, _parsed(one)) for member, one in kept.items()})

        self._documents.change(DOCUMENT, swept)


def _valid(state: CampaignState, member: str, contact: Contact) -> Contact:
    if not has_a_seat(state, member):
        return Contact()
    return replace(contact, devices=tuple(one for one in contact.devices if one.digest == state.members[member].digest))


def _parsed(kept: Json) -> Contact:
    devices = tuple(Device(**one) for one in kept["devices"])
    return Contact(discord_id=kept["discord_id"], notices=tuple(kept["notices"]), devices=devices)


def _written(kept: Json, changes: Mapping[str, Contact]) -> Json:
    written = dict(kept)
    for member, one in changes.items():
        devices = [asdict(device) for device in one.devices]
        written[member] = {"discord_id": one.discord_id, "notices": list(one.notices), "devices": devices}
        if one == Contact():
            del written[member]
    return written
