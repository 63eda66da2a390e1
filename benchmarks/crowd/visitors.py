"""A command while visitors ask for the costliest reads and others stop reading, against one on the idle server."""

import json
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.figures import Figure, tails
from benchmarks.playing import SHEETS, foes, new_group, service_in
from benchmarks.traffic import PATIENCE, ROLL, Client, create
from tests.support.servers import Reckon
from tracker.rules.codec import Json

PAUSE = 0.01
"""Seconds between two commands, so that they are spread over all that the visitors cause."""
RETRY = 0.25
"""Seconds that a refused visitor waits. It is far less than the server asks for."""


class Stock(NamedTuple):
    """A d20 campaign with an ordinary fight, a huge one, and many rolls of a thousand dice."""

    base: str
    size: int
    huge: range


def _stock(data: Path, scale: int) -> Stock:
    with closing(service_in(data)) as service:
        group = new_group(service, "d20")
        for enemies in (1, scale):
            party = [group.seat({**sheet, "max_life": 100_000}) for sheet in SHEETS["d20"]]
            first = group.campaign.size
            group.give("start_fight", party=party, **foes("d20", enemies))
            group.play_out()
        huge = range(first + 10, group.campaign.size)
        for _ in range(scale * 5):
            group.give("roll", dice="1000d6", reason="A large roll.")
        return Stock(f"/api/v1/campaigns/{group.campaign.id}", group.campaign.size, huge)


def _question(stock: Stock, turn: int) -> tuple[str, Json | None]:
    """Nearly all differ, so that remembered answers are of little help."""
    set_up = {"party": ["c1", "c2", "c3", "c4"], **foes("d20"), "runs": 1000 + turn % 1000}
    return [
        (f"story?limit=1000&before={stock.size - turn % 1000}", None),
        ("fights/1/odds", None),
        (f"fights/2/replay?lang=en&at={stock.huge[-1 - turn % len(stock.huge) // 2]}", None),
        (f"export?gzip=true&through={stock.size - turn % 1000}", None),
        ("fights/2/audit", {"receipt": [f"Post {turn}"]}),
        ("forecast", set_up),
        ("forecast/size", set_up),
    ][turn % 7]


@contextmanager
def _visiting(server: Reckon, stock: Stock, visitors: int, statuses: Counter[int]) -> Iterator[None]:
    """Each comes from an address of its own, as a proxy would tell it, so no limit for one caller holds them back."""
    leaving, turns = threading.Event(), count()

    def visit(connection: HTTPConnection, address: str) -> None:
        with suppress(OSError, HTTPException):
            while not leaving.is_set():
                path, body = _question(stock, next(turns))
                asked = ("POST" if body else "GET", f"{stock.base}/{path}", body and json.dumps(body))
                connection.request(asked[0], asked[1], asked[2] or None, {"X-Forwarded-For": address})
                response = connection.getresponse()
                response.read()
                statuses[response.status] += 1
                leaving.wait(0 if response.status == 200 else RETRY)

    with ExitStack() as stack:
        for number in range(visitors):
            connection = stack.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)))
            connection.connect()
            thread = threading.Thread(target=visit, args=(connection, f"127.0.1.{number}"))
            stack.callback(thread.join)
            stack.callback(connection.sock.shutdown, socket.SHUT_RDWR)
            thread.start()
        stack.callback(leaving.set)
        yield


@contextmanager
def _stalled(server: Reckon, stock: Stock) -> Iterator[None]:
    """Reads the first bytes of the export, and no more."""
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.settimeout(PATIENCE)
        reader.connect(("127.0.0.1", server.port))
        reader.sendall(f"GET {stock.base}/export HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        if reader.recv(12) != b"HTTP/1.1 200":
            raise RuntimeError("The export was refused.")
        yield


def _rolls(player: Client, seconds: float) -> list[float]:
    taken, until = list[float](), time.monotonic() + seconds
    while time.monotonic() < until:
        taken.append(player.ask("rolls", ROLL))
        time.sleep(PAUSE)
    return taken


def under_siege(visitors: int, scale: int, seconds: float) -> Iterator[Figure]:
    """The idle server is measured before the visitors come, and after they have gone."""
    statuses = Counter[int]()
    with TemporaryDirectory() as data:
        stock = _stock(Path(data), scale)
        server = Reckon(Path(data), trusted_proxy="127.0.0.1")
        with server, Client.of(server, create(server, version="latest")) as player:
            player.ask("rolls", ROLL)
            idle = _rolls(player, seconds / 2)
            with ExitStack() as stack:
                for _ in range(visitors):
                    stack.enter_context(_stalled(server, stock))
                stack.enter_context(_visiting(server, stock, visitors, statuses))
                besieged = _rolls(player, seconds)
            time.sleep(seconds / 10)
            idle += _rolls(player, seconds / 2)
    if unexpected := statuses.keys() - {200, 429, 503}:
        raise RuntimeError(f"Visitors were answered with {unexpected}.")
    yield tails(
        f"A command, while {visitors} ask for the costliest reads and {visitors} stop reading", besieged, idle, 3
    )
    refused = statuses.total() - statuses[200]
    yield Figure("Those reads meanwhile", f"{statuses[200]} answered, {refused} told to come back")
