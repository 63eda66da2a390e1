"""What the pages and `reckon doctor` ask about the server itself: its address, its backups, and the host's link."""

from dataclasses import dataclass
from typing import Annotated

from api.http.call import Call
from api.http.reply_fields import Reply, flag, text, whole
from api.http.request_schemas import schema_for
from api.http.routing import Routes
from tracker.application.backups.record import last_backup
from tracker.application.installation import public_name
from tracker.application.welcome import use_code
from tracker.language.phrases import said
from tracker.rules.codec import Json
from tracker.rules.refusal import NoSuch
from tracker.rules.values import Matches

routes = Routes("installation")


class Server(Reply):
    address = text("Where players reach it, if its host has said so.", allow_none=True)
    asked_at = text("The scheme and host of this request, as the server understood them.")
    installation = text("The same for all servers on one database.")
    time = whole("Its clock, as a UTC second.")


class LastBackup(Reply):
    automatic = flag("Whether this server takes backups by itself.")
    taken = whole("The UTC second of the latest one that passed its check.", allow_none=True)
    failing = flag("Whether the latest try failed.")


class HostToken(Reply):
    token = text()


@dataclass(frozen=True, kw_only=True)
class Welcome:
    code: Annotated[str, Matches("[0-9A-Za-z]{1,64}", "the code of a one-time link")]


@routes.get("/server", who="anyone", gives=Server)
def get_server(call: Call) -> Json:
    """This server's address and clock."""
    return {
        "address": call.runtime.config.public_url,
        "asked_at": f"{call.request.scheme}://{call.request.host}",
        "installation": public_name(call.service.store),
        "time": int(call.service.now()),
    }


@routes.get("backup", who="moderator", gives=LastBackup)
def get_last_backup(call: Call) -> Json:
    """When the server last backed up all its campaigns."""
    last = last_backup(call.service.store)
    return {"automatic": call.runtime.config.backup_hours > 0, "taken": last.taken, "failing": bool(last.trouble)}


@routes.post("/host/welcome", who="anyone", bodies=[schema_for(Welcome)], gives=HostToken, costly=True)
def use_welcome_link(call: Call) -> Json:
    """Exchange the code of a one-time link for the host's token.

    `reckon serve` and `reckon welcome` print such links.
    """
    if not use_code(call.service.store, call.body(Welcome).code, call.service.now()):
        raise NoSuch(said("This one-time link is used up or too old. Start the server again, or run “reckon welcome”."))
    return {"token": call.runtime.config.host_token}
