"""Loopback ports that stay free while a server starts, or is down for a while."""

import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle

# The system gives its own choice of port to anyone at any moment, but chooses none below 32,768.
_FIRST, _BLOCKS, _EACH = 20_000, 48, 250


def _own_ports() -> Iterator[int]:
    """Each process takes turns through a block of its own, which it claims by holding the block's first port."""
    for number in range(_BLOCKS):
        first = _FIRST + (os.getpid() + number) % _BLOCKS * _EACH
        with suppress(OSError), socket.socket() as claim:
            claim.bind(("127.0.0.1", first))
            yield from cycle(range(first + 1, first + _EACH))
    raise RuntimeError("Every block of ports is taken.")


_ports = _own_ports()


def free_port() -> int:
    for _ in range(_EACH):
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port := next(_ports)))
            return port
    raise RuntimeError("Every port of this process's block is in use.")
