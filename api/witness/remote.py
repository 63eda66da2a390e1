"""The witness's HTTP client. It limits the size of every answer, and trusts none."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPException
from typing import Any, BinaryIO, Self
from urllib.error import HTTPError
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

TIMEOUT = 30
MAX_REPLY = 2**26
MAX_FILE = 2**31

_PATH = re.compile(r"(.*?)/(?:c|api/v1/campaigns)/([0-9a-fA-F]{32})(?:/.*)?")


class Trouble(Exception):
    """Nothing could be checked this time, and that accuses nobody."""


class Refused(Trouble):
    """Asking again will not help, unless the address, the token or the campaign's settings change."""


class Gone(Refused):
    """The server says that it has no such campaign."""


@dataclass(frozen=True)
class Remote:
    site: str
    campaign: str
    token: str | None = field(default=None, repr=False)

    @classmethod
    def at(cls, link: str, token: str | None = None) -> Self:
        """Any page or API address of the campaign. A token in the link comes before the one given."""
        url = urlsplit(link.strip())
        path = _PATH.fullmatch(url.path)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0 or "@" in url.netloc or not path:
            raise ValueError("it must be a campaign's link, such as https://example.org/c/ and its id of 32 digits")
        token = parse_qs(url.fragment).get("token", [token or ""])[0].strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("the token holds characters that no token does")
        return cls(f"{url.scheme}://{url.netloc}{path[1]}", path[2].lower(), token or None)

    def json(self, path: str, **query: object) -> dict[str, Any]:
        answer = _object(b"".join(self._get(path, query, MAX_REPLY)))
        if not answer:
            raise Trouble(f"{self.site} answers with something else than Dead Reckoning's API.")
        return answer

    def download(self, path: str, into: BinaryIO, *, through: int) -> None:
        into.writelines(self._get(path, {"through": through, "gzip": "true"}, MAX_FILE))

    def _get(self, path: str, query: dict[str, object], most: int) -> Iterator[bytes]:
        headers = {"User-Agent": "dead-reckoning"} | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
        url = f"{self.site}/api/v1/campaigns/{self.campaign}/{path}?{urlencode(query)}"
        try:
            try:
                reply = build_opener(_Stay).open(Request(url, headers=headers), timeout=TIMEOUT)
            except HTTPError as refusal:
                with refusal:
                    raise self._trouble(refusal.code, refusal.headers, refusal.read(2**16)) from None
            with reply:
                while chunk := reply.read(2**16):
                    most -= len(chunk)
                    if most < 0:
                        raise Trouble(f"{self.site} sends more than any campaign holds.")
                    yield chunk
        except (OSError, HTTPException, UnicodeError) as why:
            raise Trouble(f"{self.site} cannot be reached: {plain(getattr(why, 'reason', why))}.") from None

    def _trouble(self, status: int, headers: Message, body: bytes) -> Trouble:
        error = _object(body).get("error")
        ours = error if isinstance(error, dict) else {}
        if 300 <= status < 400:
            elsewhere = plain(headers.get("Location")).partition("/api/v1/")[0]
            return Refused(f"{self.site} redirects to {elsewhere}. If the campaign has moved, watch it there.")
        said = f"{self.site} answers {status}. {plain(ours.get('message', ''))}".strip()
        if status in (401, 403):
            return Refused(f"{said} Give a member's own link, or set RECKON_TOKEN.")
        return Gone(said) if status == 404 and ours.get("code") == "not_found" else Trouble(said)


class _Stay(HTTPRedirectHandler):
    """A redirect would carry the token to a host that the player never named."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _object(body: bytes) -> dict[str, Any]:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def plain(said: object) -> str:
    """A server's words must not drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(said)[:300])
