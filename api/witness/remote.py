"""The witness's HTTP client. It limits the size of every answer, and trusts none."""

import json
import re
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, BinaryIO, Self
from urllib.parse import parse_qs, unquote, urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from tracker.certificates import system_trust

TIMEOUT = 30
MAX_REPLY = 2**26
MAX_FILE = 2**31

_PATH = re.compile(r"(.*?)/(?:c|api/v1/campaigns)/([0-9a-fA-F]{32})(?:/.*)?")
_EVENT = re.compile(rb"id: (\d{1,16})\ndata: (.*)")


class Trouble(Exception):
    """Nothing could be checked this time, and that accuses nobody."""


class Refused(Trouble):
    """Asking again will not help, unless the address, the token or the campaign's settings change."""


class Denied(Trouble):
    """The campaign does not take that command, as things stand."""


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
        answer = _object(b"".join(self.fetch(path, query, MAX_REPLY)))
        if not answer:
            raise Trouble(f"{self.site} answers with something else than Dead Reckoning's API.")
        return answer

    def post(self, path: str, body: Mapping[str, object]) -> dict[str, Any]:
        return _object(b"".join(self.fetch(path, {}, MAX_REPLY, json.dumps(body).encode())))

    def download(self, path: str, into: BinaryIO, *, through: int) -> None:
        into.writelines(self.fetch(path, {"through": through, "gzip": "true"}, MAX_FILE))

    def feed(self) -> Generator[dict[int, bytes], None, None]:
        """The lines of new events by number, as they come. It yields none when the feed opens, and at each beat."""
        rest = b""
        for chunk in self.fetch("feed", {"beat": "true"}, MAX_REPLY):
            *frames, rest = (rest + chunk).split(b"\n\n")
            yield {int(event[1]): event[2] for event in map(_EVENT.fullmatch, frames) if event}

    def fetch(self, path: str, query: Mapping[str, object], most: int, body: bytes | None = None) -> Iterator[bytes]:
        """With a body it posts. It follows no redirect, which would carry the token to a host that nobody named."""
        headers = {"User-Agent": "dead-reckoning"} | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
        method, url = "GET" if body is None else "POST", self.site + self.address(path, query)
        headers |= {} if body is None else {"Content-Type": "application/json"}
        try:
            reply = self._pool.urlopen(
                method, url, body=body, headers=headers, redirect=False, preload_content=False, decode_content=False
            )
            with reply:
                if reply.status >= 300:
                    raise self.trouble(reply.status, reply.headers, reply.read(2**16))
                while chunk := reply.read1(2**16):
                    most -= len(chunk)
                    if most < 0:
                        raise Trouble(f"{self.site} sends more than any campaign holds.")
                    yield chunk
        except (OSError, urllib3.exceptions.HTTPError, UnicodeError) as why:
            raise Trouble(f"{self.site} cannot be reached: {plain(why.__cause__ or why)}.") from None

    def address(self, path: str, query: Mapping[str, object]) -> str:
        return f"/api/v1/campaigns/{self.campaign}/{path}".rstrip("/") + f"?{urlencode(query)}" * bool(query)

    @cached_property
    def _pool(self) -> urllib3.PoolManager:
        """Two connections stay open: the feed's, and one for the rest."""
        site, options = urlsplit(self.site), dict[str, Any](maxsize=2, timeout=TIMEOUT, retries=False)
        options |= {"ssl_context": system_trust()} if site.scheme == "https" else {}
        proxy = None if proxy_bypass(site.netloc) else getproxies().get(site.scheme)
        if not proxy:
            return urllib3.PoolManager(**options)
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        login = urllib3.util.parse_url(proxy).auth
        headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
        return urllib3.ProxyManager(proxy, proxy_headers=headers, **options)

    def trouble(self, status: int, headers: Mapping[str, str], body: bytes) -> Trouble:
        error = _object(body).get("error")
        ours = error if isinstance(error, dict) else {}
        if 300 <= status < 400:
            elsewhere = plain(headers.get("Location")).partition("/api/v1/")[0]
            return Refused(f"{self.site} redirects to {elsewhere}. If the campaign has moved, follow it there.")
        said = f"{self.site} answers {status}. {plain(ours.get('message', ''))}".strip()
        if status in (401, 403):
            return Refused(f"{said} Give your own, newest link, or set RECKON_TOKEN.")
        if status == 409:
            return Denied(said)
        return Gone(said) if status == 404 and ours.get("code") == "not_found" else Trouble(said)


def _object(body: bytes) -> dict[str, Any]:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def plain(said: object) -> str:
    """A server's words must not drive the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in str(said)[:300])
