"""Decides whose X-Forwarded-For and X-Forwarded-Proto are believed, and applies them to a request."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from wsgiref.types import WSGIEnvironment

from tracker.config import ConfigError

UNBELIEVED = "reckon.unbelieved_proxy"
"""In the WSGI environment of a request whose proxy is not trusted. Its `REMOTE_ADDR` is not the client's."""
_NAME = re.compile(r"(?:[\w-]+\.)*[\w-]*[a-z][\w-]*\.?", re.ASCII | re.IGNORECASE)


class TrustedProxies:
    """`setting` is `*`, or addresses, ranges and host names with commas or spaces between them."""

    def __init__(self, setting: str | None) -> None:
        self._ranges: list[IPv4Network | IPv6Network] = []
        self.names: dict[str, set[IPv4Address | IPv6Address]] = {}
        entries = (setting or "").replace(",", " ").split()
        self._anyone = "*" in entries
        for entry in entries:
            with suppress(ValueError):
                self._ranges.append(ip_network(entry.strip("[]"), strict=False))
                continue
            if entry == "*":
                continue
            if not _NAME.fullmatch(entry):
                raise ConfigError(
                    f"RECKON_TRUSTED_PROXY has {entry!r}. It takes addresses such as 127.0.0.1, ranges such as "
                    "172.16.0.0/12, host names such as localhost, or *. Leave out http:// and the port."
                )
            self.names[entry] = _addresses(entry)
            if not self.names[entry]:
                raise ConfigError(
                    f"RECKON_TRUSTED_PROXY has the name {entry!r}, for which this machine finds no address. "
                    "Start the proxy first, or give its address or its range."
                )

    def look_up_again(self) -> None:
        """A container gets a new address when it is made again. This may take long, so call it in a thread."""
        self.names = {name: _addresses(name) or known for name, known in self.names.items()}

    def trusts(self, peer: str) -> bool:
        if self._anyone or not (self._ranges or self.names):
            return self._anyone
        address = ip_address(peer)
        return any(address in one for one in self._ranges) or any(address in one for one in self.names.values())


def _addresses(name: str) -> set[IPv4Address | IPv6Address]:
    # A proxy may reach this machine by either loopback address, whichever of them the hosts file lists.
    found = {ip_address("127.0.0.1"), ip_address("::1")} if name.lower() == "localhost" else set()
    with suppress(OSError, ValueError):
        found |= {ip_address(str(one[4][0])) for one in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)}
    return found


def believe(environ: WSGIEnvironment) -> None:
    """Only the last address counts: the proxy wrote it, and the client may have written the others."""
    if client := environ.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2].strip(' "'):
        if client.startswith("["):
            client = client[1:].partition("]")[0]
        environ["REMOTE_ADDR"] = client.partition(":")[0] if client.count(":") == 1 else client
    scheme = environ.get("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip(' "').lower()
    if scheme in ("http", "https"):
        environ["wsgi.url_scheme"] = scheme
