"""A command on a server with thousands of live streams, against one on a server with none."""

import json
from collections.abc import Iterator
from contextlib import ExitStack

from api.http.server.sockets import room_for_connections
from benchmarks.crowd.feeds import Feed
from benchmarks.figures import Figure, times
from benchmarks.memory import server_mb, within_limit
from benchmarks.over_http import UNLIMITED
from benchmarks.traffic import ROLL, Client, Part, create
from tests.support.servers import Reckon

EACH = 10
"""Streams in a campaign."""
TURN = 25


def many_streams(campaigns: int, samples: int) -> Iterator[Figure]:
    """Every command goes to a campaign with streams. The next is sent when they all have its last event."""
    room_for_connections()  # This process needs as many open files as the server.
    with Reckon(None, **UNLIMITED) as crowded, Reckon(None, **UNLIMITED) as idle, ExitStack() as stack:
        keep, servers = stack.enter_context, (crowded, idle)
        made = {server: [create(server, version="latest") for _ in range(campaigns)] for server in servers}
        feeds = {one: [keep(Feed(crowded, one)) for _ in range(EACH)] for one in made[crowded]}
        clients = {server: keep(Client(server, Part("", ""))) for server in servers}
        taken: dict[Reckon, list[float]] = {server: [] for server in servers}
        for start in range(0, samples, TURN):
            for server, client in clients.items():
                for place in range(start, min(start + TURN, samples)):
                    client.part = Part.of(campaign := made[server][place % campaigns])
                    taken[server].append(client.ask("rolls", ROLL))
                    last = json.loads(client.body)["n"]
                    for feed in feeds.get(campaign, ()):
                        while feed.heard < last:
                            feed.receive()
        megabytes = server_mb(crowded)
    work = f"{campaigns * EACH:,} streams open in {campaigns:,} campaigns"
    yield times(f"A command, with {work}", taken[crowded], taken[idle], 1.25)
    yield within_limit(f"with {work}", megabytes, 250)
