"""Checks a browser's subscription, and sends it one encrypted message (RFC 8030, 8291 and 8292)."""

import base64
import re
import time
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from api.notices.contacts import Device
from api.notices.requests import NoReply, insist_on_https, post, seconds
from tracker.keys import Keyring
from tracker.language.phrases import said
from tracker.rules.refusal import Malformed

TIMEOUT = 15
KEPT_FOR = 2 * 24 * 3_600
"""Seconds that a push service keeps a message for a device that is switched off."""
_SIGNED_FOR = 12 * 3_600
_LABELS = re.compile(r"[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*")
_DOMAIN = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")


def is_allowed(endpoint: str, hosts: Sequence[str]) -> bool:
    """The whole authority is compared, so that no port, user name or look-alike gets through."""
    host = urlsplit(endpoint).netloc.lower()
    plain = _LABELS.fullmatch(host) is not None
    return any(plain and host.endswith(one[1:]) if one.startswith("*.") else host == one for one in hosts)


def check_subscription(endpoint: str, key: str, hosts: Sequence[str]) -> None:
    try:
        allowed = is_allowed(endpoint, hosts)
    except ValueError:
        allowed = False
    if not hosts:
        raise Malformed(said("This server sends no notices to devices."), "endpoint")
    if not allowed:
        raise Malformed(said("This server may call only: {hosts}.", hosts=", ".join(hosts)), "endpoint")
    insist_on_https(urlsplit(endpoint), "endpoint")
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), _decoded(key))
    except ValueError:
        raise Malformed(said("Must be the key that the browser gave."), "keys.p256dh") from None


def _decoded(text: str) -> bytes:
    return base64.urlsafe_b64decode(text.rstrip("=") + "==")


def _signing_key(keyring: Keyring) -> ec.EllipticCurvePrivateKey:
    # 31 bytes are always below the curve's order.
    return ec.derive_private_key(int.from_bytes(keyring.push_seed()[:31]) + 1, ec.SECP256R1())


def public_key(keyring: Keyring) -> str:
    """What a browser subscribes with. Every server of an installation has the same."""
    point = _signing_key(keyring).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return base64.urlsafe_b64encode(point).decode().rstrip("=")


class Outcome(NamedTuple):
    """With no `code`, the push service has taken it."""

    code: str | None = None
    again: bool = False
    pause: float | None = None


def send(keyring: Keyring, device: Device, message: bytes) -> Outcome:
    # Imported here, so that a server which sends nothing does not load them.
    import http_ece
    from py_vapid import Vapid

    url, once = urlsplit(device.endpoint), ec.generate_private_key(ec.SECP256R1())
    body = http_ece.encrypt(message, private_key=once, dh=_decoded(device.key), auth_secret=_decoded(device.auth))
    claims = {"aud": f"{url.scheme}://{url.netloc}", "sub": _sender(device.site), "exp": int(time.time()) + _SIGNED_FOR}
    headers = {
        **Vapid(_signing_key(keyring)).sign(claims),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(KEPT_FOR),
        "Urgency": "high",
    }
    target = (url.path or "/") + (f"?{url.query}" if url.query else "")
    try:
        reply = post(url.netloc, target, body, headers, secure=url.scheme == "https", patience=TIMEOUT)
    except NoReply as trouble:
        return Outcome(trouble.kind, again=trouble.kind != "slow")  # A slow service may well have it.
    if 200 <= reply.status < 300:
        return Outcome()
    if reply.status in (404, 410):
        return Outcome("gone")
    if reply.status in (408, 429) or reply.status >= 500:
        return Outcome("unavailable", again=True, pause=seconds(reply.headers["Retry-After"]))
    return Outcome("refused")


def _sender(site: str) -> str:
    """Whom a push service can turn to. It has to be an https address with no port."""
    host = urlsplit(site).hostname or ""
    return f"https://{host if _DOMAIN.fullmatch(host) else 'localhost'}"
