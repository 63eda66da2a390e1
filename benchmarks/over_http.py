"""Commands and reads a second, from eight clients at once; and what more campaigns or a second server change."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import cycle

from benchmarks.empty import Empty
from benchmarks.figures import Figure, Rate, rates
from benchmarks.playing import fighting, reading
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


def _beside_an_empty_route(server: Reckon, store: str, seconds: float, *, targets: bool) -> Iterator[Figure]:
    with ExitStack() as stack:
        keep, empty = stack.enter_context, stack.enter_context(Empty())
        games = {rules: [create(server, rules) for _ in range(CLIENTS)] for rules in ("horde", "d20")}
        baseline, horde, d20, reads = in_turns(
            [
                [keep(Client(empty, Part("", "", reading("healthz")))) for _ in range(CLIENTS)],
                *([keep(Client.of(server, one, fighting(rules))) for one in games[rules]] for rules in games),
                [keep(Client.of(server, one, reading("characters/c1", "infections"))) for one in games["horde"]],
            ],
            seconds,
        )
    yield rates(f"A horde fight command, {store}", horde, baseline, 0.15 if targets else None)
    yield rates(f"A d20 fight command, {store}", d20, baseline, 0.15 if targets else None)
    yield rates(f"A sheet or timer read, {store}", reads, baseline, 0.5 if targets else None)


def on_sqlite(seconds: float) -> Iterator[Figure]:
    with Reckon(None, **UNLIMITED) as server:
        yield from _beside_an_empty_route(server, "SQLite", seconds, targets=True)


def on_postgres(seconds: float) -> Iterator[Figure]:
    with Postgres() as postgres, Redis() as redis:
        settings = {"database_url": postgres.url(), "redis_url": redis.url, **UNLIMITED}
        with Reckon(None, **settings) as first:
            yield from _beside_an_empty_route(first, "PostgreSQL and Redis", seconds, targets=False)
            with Reckon(None, **settings) as second, ExitStack() as stack:
                crowds = [
                    [stack.enter_context(Client.of(next(servers), create(first), fighting())) for _ in range(50)]
                    for servers in (cycle([first, second]), cycle([first]))
                ]
                two, one = in_turns(crowds, seconds)
    yield rates("Commands over 50 campaigns: two servers, against one", two, one)
