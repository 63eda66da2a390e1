"""Commands and reads a second, from eight clients at once, against release 1.0.0; and what a second server adds."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle

from benchmarks.figures import Figure, Rate, rates
from benchmarks.playing import fighting, reading
from benchmarks.release import FirstRelease
from benchmarks.traffic import Client, Part, create, drive
from tests.support.servers import Postgres, Reckon, Redis

CLIENTS = 8
ROUNDS = 4
# High enough never to refuse, but on, so that the limiter's cost is in the figures.
UNLIMITED = dict.fromkeys(("rate_reads", "rate_writes", "rate_costly"), "100000000/minute")


def _turn(crowd: Sequence[Client], seconds: float) -> Rate:
    """Commands leave their projections for later. That work is done and counted here, not in the next turn."""
    rate = drive(crowd, seconds)
    return rate + Rate(0, sum(client.catch_up() for client in crowd if client.part.next[1] is not None))


def in_turns(crowds: Sequence[Sequence[Client]], seconds: float) -> list[Rate]:
    """The crowds take turns, so that a slow moment of the machine falls on all of them."""
    totals = [Rate(0, 0.0) for _ in crowds]
    for crowd in crowds:
        _turn(crowd, seconds / ROUNDS / 2)
    for _ in range(ROUNDS):
        totals = [total + _turn(crowd, seconds / ROUNDS) for total, crowd in zip(totals, crowds, strict=True)]
    return totals


def _beside_the_release(server: Reckon, release: Reckon, store: str, seconds: float) -> Iterator[Figure]:
    """Release 1.0.0 has only version 1 of the rules, so that is the baseline of both versions."""
    with ExitStack() as stack:

        def crowd(server: Reckon, rules: str, **fields: object) -> list[Client]:
            campaigns = [create(server, rules, **fields) for _ in range(CLIENTS)]
            return [stack.enter_context(Client.of(server, one, fighting(rules))) for one in campaigns]

        for rules in ("d20", "horde"):
            crowds = [crowd(release, rules), crowd(server, rules), crowd(server, rules, version="latest")]
            baseline, same, latest = in_turns(crowds, seconds)
            yield rates(f"A {rules} fight command, {store}, version 1", same, baseline, 1)
            yield rates(f"A {rules} fight command, {store}, the latest version", latest, baseline, 1)
        for client in crowds[0] + crowds[1]:
            client.part = Part(client.part.base, client.part.token, reading("characters/c1", "infections"))
        baseline, reads = in_turns(crowds[:2], seconds / 2)
    yield rates(f"A sheet or timer read, {store}", reads, baseline)


def on_sqlite(seconds: float) -> Iterator[Figure]:
    with Reckon(None, **UNLIMITED) as server, FirstRelease(**UNLIMITED) as release:
        yield from _beside_the_release(server, release, "SQLite", seconds)


def on_postgres(seconds: float) -> Iterator[Figure]:
    with Postgres() as postgres, Redis() as redis:
        settings = {"database_url": postgres.url(), "redis_url": redis.url, **UNLIMITED}
        with Reckon(None, **settings) as first:
            with postgres.database() as own, FirstRelease(**{**settings, "database_url": own}) as release:
                yield from _beside_the_release(first, release, "PostgreSQL and Redis", seconds)
            with Reckon(None, **settings) as second, ExitStack() as stack:
                crowds = [
                    [stack.enter_context(Client.of(next(servers), create(first), fighting())) for _ in range(50)]
                    for servers in (cycle([first, second]), cycle([first]))
                ]
                two, one = in_turns(crowds, seconds)
    yield rates("Commands over 50 campaigns: two servers, against one", two, one)
