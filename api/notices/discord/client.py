"""Sends one message to a webhook. Its address is a secret, so no error repeats it."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from api.notices.requests import NoReply, Reply, insist_on_https, post, seconds
from tracker.certificates import ADVICE
from tracker.language.phrases import said
from tracker.rules.refusal import Malformed

TIMEOUT = 60
"""Seconds for the reply. Discord can take half a minute over a message that it does post."""
_PATH = re.compile(r"/api(/v[0-9]{1,2})?/webhooks/[0-9]{1,20}/[A-Za-z0-9_-]{1,200}")
_THREAD = re.compile("[0-9]{1,20}")
_HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (dead-reckoning, 1)"}
_SUPPRESS_EMBEDS = 1 << 2
_CONTENT_CODES = (50006, 200000, 200001, 240000)
"""An empty message, one that the server's AutoMod blocks, and one with a link that Discord takes for harmful."""
_SILENCES = {
    "slow": "{host} did not answer in time.",
    "unreachable": "{host} could not be reached.",
    "certificate": f"The certificate of {{host}} is not trusted. {ADVICE}",
}
_REFUSALS = {
    400: "Discord refused the message. A forum channel needs a thread_id, and the thread must exist.",
    401: "Discord does not accept this webhook's token. Copy its URL again.",
    403: "Discord does not let this webhook post there.",
    404: "Discord says that this webhook has been deleted. Make a new one.",
}


class Address(NamedTuple):
    secure: bool
    host: str
    path: str
    thread: str | None

    @property
    def endpoint(self) -> str:
        """A path with no version means version 6, which gives its pauses in milliseconds."""
        return f"/api/v10/webhooks/{self.path.partition('/webhooks/')[2]}"

    def __repr__(self) -> str:
        return f"Address({self.host})"


def address_of(url: str, allowed: Sequence[str]) -> Address:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        raise Malformed(said("Must be a webhook's URL, as Discord copies it."), "url") from None
    # The whole authority is compared, so that no port, user name or look-alike gets through.
    host, path = parts.netloc.lower(), parts.path.rstrip("/")
    if not host or host not in allowed:
        raise Malformed(said("This server may call only: {hosts}.", hosts=", ".join(allowed)), "url")
    insist_on_https(parts, "url")
    thread = parse_qs(parts.query).get("thread_id", [None])[-1]
    if not _PATH.fullmatch(path) or not (thread is None or _THREAD.fullmatch(thread)):
        raise Malformed(said("Must be a webhook's URL, as Discord copies it: …/api/webhooks/NUMBER/TOKEN."), "url")
    return Address(parts.scheme == "https", host, path, thread)


class Outcome(NamedTuple):
    """With no `code`, it was delivered."""

    code: str | None = None
    message: str = ""
    final: bool = False
    """Trying again would not help, and Discord bans those who keep at it."""
    pause: float | None = None
    """Seconds that Discord asks for before the next request."""


def send(address: Address, content: str, pinged: Sequence[str] = ()) -> Outcome:
    """Only the users in `pinged` are notified, whatever the content holds."""
    mentions = {"parse": [], **({"users": list(pinged)} if pinged else {})}
    body = json.dumps({"content": content, "allowed_mentions": mentions, "flags": _SUPPRESS_EMBEDS})
    target = f"{address.endpoint}?wait=true" + (f"&thread_id={address.thread}" if address.thread else "")
    try:
        return _outcome(post(address.host, target, body.encode(), _HEADERS, secure=address.secure, patience=TIMEOUT))
    except NoReply as trouble:
        return Outcome(trouble.kind, _SILENCES[trouble.kind].format(host=address.host))


def _outcome(reply: Reply) -> Outcome:
    status, error = reply.status, _error(reply)
    if 200 <= status < 300:
        spent = reply.headers["X-RateLimit-Remaining"] == "0"
        return Outcome(pause=seconds(reply.headers["X-RateLimit-Reset-After"]) if spent else None)
    if status == 429:
        # The body's figure is the finer one, and the header's is always in seconds.
        pauses = (seconds(error.get("retry_after")), seconds(reply.headers["Retry-After"]))
        return Outcome("rate_limited", "Discord has asked for a pause.", pause=min(filter(None, pauses), default=None))
    if 300 <= status < 400:
        return Outcome("redirected", "The webhook answered with a redirect, which is never followed.", final=True)
    if status >= 500 or status == 408:
        return Outcome("unavailable", f"Discord answered with status {status}.")
    faults = error.get("errors")
    about_content = isinstance(faults, dict) and bool({"content", "allowed_mentions"} & faults.keys())
    if status == 413 or about_content or error.get("code") in _CONTENT_CODES:
        return Outcome("content", "Discord refused a message for its content.")
    message = _REFUSALS.get(status, f"Discord refused the message with status {status}.")
    return Outcome("gone" if status == 404 else "refused", message, final=True)


def _error(reply: Reply) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(error := json.loads(reply.body), dict):
            return error
    return {}
