"""Sends one message to a webhook. Its address is a secret, so no error repeats it."""

import http.client
import ipaddress
import json
import math
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from tracker.language.phrases import said
from tracker.rules.refusal import Malformed

TIMEOUT = 10
_PATH = re.compile(r"/api(/v[0-9]{1,2})?/webhooks/[0-9]{1,20}/[A-Za-z0-9_-]{1,200}")
_THREAD = re.compile("[0-9]{1,20}")
_HEADERS = {"Content-Type": "application/json", "User-Agent": "DiscordBot (dead-reckoning, 1)"}
_SUPPRESS_EMBEDS = 1 << 2
_LONGEST_PAUSE = 24 * 3600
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
    if parts.scheme != "https" and not (parts.scheme == "http" and _is_loopback(parts.hostname or "")):
        raise Malformed(said("Must start with https://."), "url")
    thread = parse_qs(parts.query).get("thread_id", [None])[-1]
    if not _PATH.fullmatch(path) or not (thread is None or _THREAD.fullmatch(thread)):
        raise Malformed(said("Must be a webhook's URL, as Discord copies it: …/api/webhooks/NUMBER/TOKEN."), "url")
    return Address(parts.scheme == "https", host, path, thread)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


class Outcome(NamedTuple):
    """With no `code`, it was delivered."""

    code: str | None = None
    message: str = ""
    final: bool = False
    """Trying again would not help, and Discord bans those who keep at it."""
    pause: float | None = None
    """Seconds that Discord asks for before the next request."""


def send(address: Address, content: str) -> Outcome:
    """Uses `http.client`, which follows no redirect and, unlike the libraries above it, logs no address."""
    body = json.dumps({"content": content, "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS})
    target = f"{address.path}?wait=true" + (f"&thread_id={address.thread}" if address.thread else "")
    connect = http.client.HTTPSConnection if address.secure else http.client.HTTPConnection
    try:
        with closing(connect(address.host, timeout=TIMEOUT)) as connection:
            connection.request("POST", target, body.encode(), _HEADERS)
            with connection.getresponse() as reply:
                return _outcome(reply)
    except TimeoutError:
        return Outcome("slow", f"{address.host} did not answer in time.")
    except (OSError, http.client.HTTPException):
        return Outcome("unreachable", f"{address.host} could not be reached.")


def _outcome(reply: http.client.HTTPResponse) -> Outcome:
    status = reply.status
    if 200 <= status < 300:
        spent = reply.getheader("X-RateLimit-Remaining") == "0"
        return Outcome(pause=_seconds(reply.getheader("X-RateLimit-Reset-After")) if spent else None)
    if status == 429:
        pause = _seconds(reply.getheader("Retry-After"))
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            pause = _seconds(json.loads(reply.read(4_096))["retry_after"]) or pause
        return Outcome("rate_limited", "Discord has asked for a pause.", pause=pause)
    if 300 <= status < 400:
        return Outcome("redirected", "The webhook answered with a redirect, which is never followed.", final=True)
    if status >= 500 or status == 408:
        return Outcome("unavailable", f"Discord answered with status {status}.")
    message = _REFUSALS.get(status, f"Discord refused the message with status {status}.")
    return Outcome("gone" if status == 404 else "refused", message, final=True)


def _seconds(value: object) -> float | None:
    with suppress(ValueError, OverflowError):
        if isinstance(value, str | int | float) and math.isfinite(seconds := float(value)) and seconds > 0:
            return min(seconds, _LONGEST_PAUSE)
    return None
