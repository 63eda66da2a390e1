"""Larger fights and more campaigns: does time stay in proportion to the events made?"""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from api.demo.group import Group
from api.http.command_results import brief_fight
from benchmarks import enemies
from benchmarks.figures import Figure, ms, timed, times
from benchmarks.memory import server_mb, within_limit
from benchmarks.over_http import UNLIMITED
from benchmarks.playing import SHEETS, fighting, foes, new_group, service_in
from benchmarks.traffic import Client, Part, create
from projections.models.views import show_fight
from tests.support.servers import RECKON, Reckon
from tracker.application import exports
from tracker.application.service import Service
from tracker.application.visibility import Viewer
from tracker.forecast.odds import forecast
from tracker.forecast.situations import proposed

REPLIES = {"without replies": 1.2, "with the smaller replies": 1.2, "with whole replies": None}
"""With the target of each. A whole reply lists every combatant and move."""


def _seconds_an_event(service: Service, rules: str, scale: int) -> list[float]:
    """CPU time, over one whole fight: to decide and store its commands, and with each kind of reply as JSON."""
    group = new_group(service, rules)
    group.give("import_characters", characters=SHEETS[rules] * scale)
    book, size = group.campaign.book, group.campaign.size
    give = partial(group.give, "start_fight", party=group.able(), **foes(rules, scale))
    playing = brief = whole = 0.0
    while True:
        began = time.process_time()
        done = give()
        played = time.process_time()
        json.dumps(brief_fight(done, Viewer(done.campaign.state)))
        between = time.process_time()
        assert done.fight
        json.dumps(show_fight(book, done.fight))
        playing, brief, whole = (
            playing + played - began,
            brief + between - played,
            whole + time.process_time() - between,
        )
        if done.fight.outcome or done.fight.board.round >= 20:
            return [(playing + reply) / (group.campaign.size - size) for reply in (0, brief, whole)]
        give = partial(group.take, book.rules.tactic(done.fight.board))


def large_fights(scratch: Path, samples: int) -> Iterator[Figure]:
    with closing(service_in(scratch / "fights")) as service:
        for rules in SHEETS:
            pairs = [[_seconds_an_event(service, rules, scale) for scale in (10, 1)] for _ in range(samples)]
            for part, (counted, target) in enumerate(REPLIES.items()):
                large, usual = ([pair[side][part] for pair in pairs] for side in (0, 1))
                figure = times(f"CPU time an event, {rules}: a fight ten times the size, {counted}", large, usual, 1.2)
                yield replace(figure, at_most=target)
    few, many = enemies.measure((20, 200))
    ratio = many.seconds_an_enemy / few.seconds_an_enemy
    yield Figure("Time an enemy: a turn of 200, against 20", ms(many.seconds), ms(few.seconds), ratio, at_most=1.2)


def many_campaigns(usual: int, commands: int) -> Iterator[Figure]:
    """The same number of commands, spread over more campaigns."""
    with ExitStack() as stack:
        crowds = []
        for count in (usual * 10, usual):
            server = stack.enter_context(Reckon(None, **UNLIMITED))
            client = stack.enter_context(Client(server, Part("", "")))
            crowds.append((server, client, [Part.of(create(server), fighting()) for _ in range(count)]))
        # One connection serves all of a server's campaigns, as a proxy's would. Five commands enter each party.
        for _, client, parts in crowds:
            for part in parts * 5:
                client.part = part
                client.step()
        taken: list[list[float]] = [[], []]
        for turn in range(commands):
            for (_, client, parts), latencies in zip(crowds, taken, strict=True):
                client.part = parts[turn % len(parts)]
                latencies.append(client.step())
        yield times(f"A command among {usual * 10} campaigns, against {usual}", taken[0], taken[1], 1.2)
        yield within_limit(f"serving {usual * 10} campaigns", server_mb(crowds[0][0]))


def _forecast(group: Group, rules: str) -> Figure:
    book = group.campaign.book
    start = book.codec.load(book.commands["start_fight"], {"party": group.able(), **foes(rules)})
    seconds = timed(lambda: forecast(proposed(book, group.campaign.state, start), 1_000))
    return Figure(f"A forecast of 1,000 runs, {rules}", ms(seconds), "2 s", seconds / 2, at_most=1)


def one_fight(scratch: Path) -> Iterator[Figure]:
    """The time to verify includes starting Python."""
    proof = scratch / "proof.jsonl"
    with closing(service_in(scratch / "one")) as service:
        for rules in SHEETS:
            group = new_group(service, rules)
            group.give("import_characters", characters=SHEETS[rules])
            yield _forecast(group, rules)
            group.give("start_fight", party=group.able(), **foes(rules))
            group.play_out()
            proof.write_bytes(b"\n".join(exports.proof(service, group.campaign, Viewer(group.campaign.state), 1)))
            seconds = timed(lambda: subprocess.run([RECKON, "verify", proof], check=True, capture_output=True))
            yield Figure(f"`reckon verify` on an ordinary {rules} fight", ms(seconds), "1 s", seconds, at_most=1)
