"""One POST to Discord or to a push service. The address is a secret, so no error repeats it."""

import http.client
import ipaddress
import math
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Literal, NamedTuple
from urllib.parse import SplitResult

from tracker.certificates import is_distrusted, system_trust
from tracker.language.phrases import said
from tracker.rules.refusal import Malformed

CONNECT_TIMEOUT = 10
LONGEST_PAUSE = 3_600
_MAX_REPLY = 4_096


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes
    """Only that of a refusal is read."""


class NoReply(Exception):
    """After `slow`, the request was sent and may have been carried out."""

    def __init__(self, kind: Literal["unreachable", "certificate", "slow"]) -> None:
        super().__init__(kind)
        self.kind = kind


def post(host: str, target: str, body: bytes, headers: Mapping[str, str], *, secure: bool, patience: float) -> Reply:
    """Uses `http.client`, which follows no redirect and, unlike the libraries above it, logs no address."""
    sent = False
    try:
        with closing(_connection(host, secure)) as connection:
            connection.request("POST", target, body, headers)
            sent = True
            connection.sock.settimeout(patience)
            with connection.getresponse() as reply:
                refusal = reply.read(_MAX_REPLY) if 400 <= reply.status < 500 else b""
                return Reply(reply.status, reply.headers, refusal)
    except (OSError, http.client.HTTPException) as error:
        if is_distrusted(error):
            raise NoReply("certificate") from None
        raise NoReply("slow" if sent and isinstance(error, TimeoutError) else "unreachable") from None


def _connection(host: str, secure: bool) -> http.client.HTTPConnection:
    if secure:
        return http.client.HTTPSConnection(host, timeout=CONNECT_TIMEOUT, context=system_trust())
    return http.client.HTTPConnection(host, timeout=CONNECT_TIMEOUT)


def insist_on_https(url: SplitResult, field: str) -> None:
    if url.scheme != "https" and not (url.scheme == "http" and _is_loopback(url.hostname or "")):
        raise Malformed(said("Must start with https://."), field)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def seconds(value: object) -> float | None:
    """A pause that a reply asks for."""
    with suppress(ValueError, OverflowError):
        if isinstance(value, str | int | float) and math.isfinite(number := float(value)) and number > 0:
            return min(number, LONGEST_PAUSE)
    return None
