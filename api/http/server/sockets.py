"""Opens the listening sockets, and finds out how many connections this process may have."""

import errno
import socket
import sys
from contextlib import suppress

MAX_CONNECTIONS = 20_000
OTHER_FILES = 200
"""Kept free for the databases, the workers and the files that are being sent."""
_NOT_HERE = (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT)


def listen(host: str, port: int) -> list[socket.socket]:
    """On each address of `host` that this machine has. A port in use is an `OSError`, on every system."""
    name = None if host in ("*", "") else host.strip("[]")
    found = socket.getaddrinfo(name, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    listeners: list[socket.socket] = []
    lacking: OSError | None = None
    for family, *_, address in dict.fromkeys(found):
        try:
            listeners.append(_bound(family, (address[0], port, *address[2:])))
            port = listeners[0].getsockname()[1]
        except OSError as error:
            if error.errno not in _NOT_HERE:
                for listener in listeners:
                    listener.close()
                raise
            lacking = error
    if lacking and not listeners:
        raise lacking
    return listeners


def _bound(family: int, address: tuple[object, ...]) -> socket.socket:
    listener = socket.socket(family, socket.SOCK_STREAM)
    try:
        # On Windows, SO_REUSEADDR would let two servers have one port.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        if family == socket.AF_INET6:
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        listener.bind(address)
        listener.listen(2048)
        listener.setblocking(False)
    except OSError:
        listener.close()
        raise
    return listener


def room_for_connections() -> int:
    """Raises this process's limit on open files first, as far as that is allowed and needed."""
    if sys.platform == "win32":
        return MAX_CONNECTIONS  # Sockets count against no limit there.
    import resource

    wanted = MAX_CONNECTIONS + 5 * OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return MAX_CONNECTIONS
    # macOS names no hard limit, and may still refuse more than 10,240.
    for files in (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), 10_240):
        with suppress(ValueError, OSError):
            if files > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
                soft = files
    return min(MAX_CONNECTIONS, max(soft - max(OTHER_FILES, soft // 25), soft // 2))
