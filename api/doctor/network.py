"""Checks the server's address, its proxy, the certificates and the clock, by asking as a player's browser would."""

import json
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509

from api.doctor.finding import Finding
from api.reach import is_this_computer
from tracker.application.installation import public_name
from tracker.certificates import ADVICE, system_trust
from tracker.store import Store

PATIENCE = 8.0
CLOCK_SLACK = 30
"""Seconds."""
_DAY = 86_400
_TROUBLE = (OSError, HTTPException, ValueError)


@contextmanager
def _get(site: str, path: str, encoding: str = "identity") -> Iterator[tuple[HTTPResponse, bytes | None]]:
    """The reply, and the certificate if there is one."""
    url = urlsplit(site)
    secure = url.scheme == "https"
    kind = partial(HTTPSConnection, context=system_trust()) if secure else HTTPConnection
    with closing(kind(url.netloc, timeout=PATIENCE)) as connection:
        connection.connect()
        link = connection.sock
        certificate = link.getpeercert(binary_form=True) if isinstance(link, ssl.SSLSocket) else None
        connection.request(
            "GET", url.path + path, headers={"User-Agent": "dead-reckoning", "Accept-Encoding": encoding}
        )
        with connection.getresponse() as reply:
            yield reply, certificate


def _ask(site: str) -> tuple[dict[str, Any], bytes | None]:
    with _get(site, "/api/v1/server") as (reply, certificate):
        if reply.status != 200:
            raise ValueError(f"it answers {reply.status} {reply.reason}")
        with suppress(ValueError, LookupError, TypeError):
            told = json.loads(reply.read(4_096))
            return {name: told[name] for name in ("address", "asked_at", "installation", "time")}, certificate
    raise ValueError("another program answers there")


def address(site: str, store: Store | None) -> Iterator[Finding]:
    """If the server at `site` says that players reach it elsewhere, that is the address to check."""
    try:
        told, certificate = _ask(site)
        if is_this_computer(site) and told["address"] not in (None, site):
            told, certificate = _ask(site := told["address"])
    except ssl.SSLCertVerificationError as error:
        advice = "Browsers will refuse it too. The log of the proxy or the tunnel may say why."
        yield Finding("certificates", "problem", f"That of {site} is not valid: {_cause(error)}. {advice}")
        return
    except socket.gaierror:
        yield Finding("address", "problem", f"The name of {site} is unknown. Check its spelling and its DNS record.")
        return
    except _TROUBLE as error:
        advice = "Is the server running, on that port?" if is_this_computer(site) else "Check the tunnel or the proxy."
        yield Finding("address", "problem", f"Dead Reckoning does not answer at {site}: {error}. {advice}")
        return
    if store and told["installation"] != public_name(store):
        yield Finding("address", "problem", f"The server at {site} has other campaigns than these. Check --data.")
        return
    yield _reach(site, told["address"])
    if certificate:
        read = x509.load_der_x509_certificate(certificate)
        yield certificate_life(read.not_valid_before_utc.timestamp(), read.not_valid_after_utc.timestamp(), time.time())
    if certificate or told["asked_at"] != site:
        yield from _proxy(site, told["asked_at"], store)
    if abs(told["time"] - time.time()) > CLOCK_SLACK:
        yield _wrong_clock(time.time() - told["time"], f"the server at {site}")


def _reach(site: str, public: str | None) -> Finding:
    if public not in (None, site):
        return Finding("address", "problem", f"{site} answers, but its links name {public}. Set RECKON_PUBLIC_URL.")
    if is_this_computer(site):
        advice = "To let players in, start it with --wifi or --tunnel."
        return Finding("address", "note", f"{site} answers, but only on this computer. {advice}")
    if site.startswith("http:"):
        lacking = "Others on the network can read the links, and browsers cannot sign moves or show notifications."
        return Finding("address", "note", f"{site} answers, but without HTTPS. {lacking}")
    return Finding("address", "ok", f"{site} answers.")


def _cause(error: ssl.SSLCertVerificationError) -> str:
    return str(getattr(error, "verify_message", error)).strip().rstrip(".")


def certificate_life(start: float, end: float, now: float) -> Finding:
    told = f"Valid until {time.strftime('%Y-%m-%d %H:%M UTC', time.gmtime(end))}."
    # Some last only hours, and are renewed when a third of that is left.
    if end - now < min(14 * _DAY, (end - start) / 6):
        return Finding("certificates", "problem", f"{told} It should have been renewed by now.")
    return Finding("certificates", "ok", told)


def _proxy(site: str, asked_at: str, store: Store | None) -> Iterator[Finding]:
    faults = []
    if urlsplit(asked_at).scheme != urlsplit(site).scheme:
        faults.append(
            "The server does not believe the proxy, so all visitors share one rate limit and look local. "
            "Set RECKON_TRUSTED_PROXY to its address, and have it send X-Forwarded-For and X-Forwarded-Proto."
        )
    if urlsplit(asked_at).hostname != urlsplit(site).hostname:
        faults.append(f"The server takes itself for {asked_at}. Have the proxy pass the Host header on.")
    if store and _holds_streams_back(site, store):
        faults.append("Live updates do not get through. The proxy must not buffer or compress text/event-stream.")
    yield from (Finding("proxy", "problem", fault) for fault in faults)
    if not faults:
        yield Finding("proxy", "ok", "The server believes it, and it passes requests on as they came.")


def _holds_streams_back(site: str, store: Store) -> bool:
    """It can be tried only with a campaign that visitors may read."""
    for campaign in store.campaigns(limit=10):
        try:
            with _get(site, f"/api/v1/campaigns/{campaign.id}/feed", "gzip") as (reply, _):
                if reply.status == 200:
                    return not reply.read1(1)
        except _TROUBLE:
            return True
    return False


def clock(relay: str | None, store: Store | None) -> Iterator[Finding]:
    """Against PostgreSQL, and against the beacon's relay, which is the one outside server that it knows."""
    if store and store.postgres:
        [(theirs,)] = store.database.query("SELECT extract(epoch FROM clock_timestamp())::bigint")
        if abs(ahead := time.time() - theirs) > CLOCK_SLACK:
            yield _wrong_clock(ahead, "PostgreSQL")
    if not relay:
        yield Finding("clock", "note", "Not compared with the world's.")
        return
    try:
        with _get(relay, "/health") as (reply, _):
            ahead = time.time() - parsedate_to_datetime(reply.getheader("Date", "")).timestamp()
    except ssl.SSLCertVerificationError as error:
        yield Finding("certificates", "problem", f"That of {relay} was refused: {_cause(error)}. {ADVICE}")
    except _TROUBLE as error:
        yield Finding("clock", "note", f"Not compared, since {relay} does not tell the time: {error}.")
    else:
        right = Finding("clock", "ok", f"It agrees with {relay}.")
        yield _wrong_clock(ahead, relay) if abs(ahead) > CLOCK_SLACK else right


def _wrong_clock(ahead: float, other: str) -> Finding:
    how = f"{abs(ahead):,.0f} seconds {'ahead of' if ahead > 0 else 'behind'} {other}"
    return Finding(
        "clock", "problem", f"This computer is {how}. Deadlines need the right time: have it set automatically."
    )
