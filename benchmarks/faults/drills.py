"""Each drill starts its own servers, and either raises `Broken` or says what happened."""

import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults.client import Client
from benchmarks.faults.load import Load, set_table, settle
from tests.support.servers import Postgres, Reckon, Redis, wait_for

CLIENTS = 8

Fault = Callable[[], AbstractContextManager[object]]
"""Breaks something on the way in, and mends only that on the way out."""


class Outcome(NamedTuple):
    acknowledged: int
    refused: int
    """Replies of 503."""
    slowest: float
    """Seconds, of any one request."""
    recovery: float | None = None
    """The most seconds from a fault's end until every campaign had moved on."""


def server(data: Path | None = None, database_url: str | None = None, redis_url: str | None = None) -> Reckon:
    return Reckon(data, database_url=database_url, redis_url=redis_url, rate_reads="off", rate_writes="off")


def race(database_url: str | None, commands_each: int) -> Outcome:
    """Sixteen clients advance one fight through two servers."""
    with server(None, database_url) as one, server(one.data, database_url) as other:
        clients = [Client(each.port) for each in (one, other) * 8]
        campaign = set_table(clients[0])

        def play(client: Client) -> None:
            with closing(client):
                for _ in range(commands_each):
                    client.give(campaign, "/fights/1/advance")

        with ThreadPoolExecutor(len(clients)) as pool:
            list(pool.map(play, clients))
        with closing(clients[0]):
            settle(clients[0], campaign)
    return Outcome(len(campaign.receipts), sum(each.refused for each in clients), max(each.slowest for each in clients))


def kill(database_url: str | None, rounds: int) -> Outcome:
    """`kill -9`, at a random moment in the play."""
    with server(None, database_url) as reckon:
        return endure([reckon], [lambda: _down(reckon.kill, reckon.start)] * rounds, seconds=0)


def postgres_outages(postgres: Postgres, seconds: float) -> Outcome:
    """PostgreSQL is shut down, crashes, and freezes."""
    faults: list[Fault] = [
        lambda: _down(postgres.stop, postgres.start),
        lambda: _down(postgres.kill, postgres.start),
        postgres.frozen,
    ]
    with server(None, postgres.url()) as reckon:
        return endure([reckon], faults, seconds)


def redis_outages(database_url: str | None, seconds: float) -> Outcome:
    """Redis is flushed, killed, frozen, and brought back from an old dump, under two servers."""
    with (
        Redis() as redis,
        server(None, database_url, redis.url) as one,
        server(one.data, database_url, redis.url) as other,
    ):
        faults: list[Fault] = [
            lambda: _down(redis.flush, redis.flush),
            lambda: _down(redis.kill, redis.start),
            lambda: _down(redis.save, lambda: None),
            redis.frozen,
            lambda: _down(redis.kill, redis.start),
        ]
        return endure([one, other], faults, seconds)


def sqlite_disk_full(disk: Path, seconds: float) -> Outcome:
    with tempfile.TemporaryDirectory(dir=disk) as data, server(Path(data)) as reckon:
        return endure([reckon], [lambda: _filled(disk)] * 3, seconds)


def postgres_disk_full(disk: Path, seconds: float) -> Outcome:
    with Postgres(disk) as postgres, server(None, postgres.url()) as reckon:

        @contextmanager
        def fault() -> Iterator[None]:
            with _filled(disk):
                yield
            # With no room for its log PostgreSQL may shut down, and it takes a service manager to start it again.
            wait_for(lambda: postgres.answers() or not postgres.running, "PostgreSQL")
            if not postgres.running:
                postgres.start()

        return endure([reckon], [fault] * 3, seconds)


def endure(servers: list[Reckon], faults: list[Fault], seconds: float) -> Outcome:
    load = Load([servers[place % len(servers)].port for place in range(CLIENTS)])
    moments = random.Random(0)
    recovery = 0.0
    with load.running():
        for fault in faults:
            time.sleep(moments.uniform(0.05, 0.4))
            with fault():
                time.sleep(seconds)
            mended = time.monotonic()
            load.see_play()
            recovery = max(recovery, time.monotonic() - mended)
    with closing(Client(servers[0].port)) as client:
        for campaign in load.campaigns:
            settle(client, campaign)
    return Outcome(load.acknowledged, load.refused, load.slowest, recovery)


@contextmanager
def _down(stop: Callable[[], None], start: Callable[[], None]) -> Iterator[None]:
    stop()
    yield
    start()


@contextmanager
def _filled(disk: Path) -> Iterator[None]:
    with tempfile.TemporaryFile(dir=disk, buffering=0) as ballast:
        with suppress(OSError):
            for _ in range(shutil.disk_usage(disk).total >> 16):
                ballast.write(bytes(1 << 16))
        yield
