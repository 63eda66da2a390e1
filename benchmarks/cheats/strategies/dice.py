"""Choosing the dice: by whoever runs the server, or by typing them."""

from collections.abc import Callable
from contextlib import closing
from copy import copy
from functools import partial
from itertools import count
from random import Random

from benchmarks.cheats.scenes import BEACON, CUT, DIA, TYPED
from benchmarks.cheats.server import NOW, Server
from benchmarks.cheats.strategy import Limit, cheat
from benchmarks.cheats.table import Table
from tracker.fairness.beacon import PERIOD
from tracker.rules.codec import Json


@cheat("Host: back up, play and restore until it suits (`beacon`)", scene=BEACON, limit=Limit.HOSTS_DICE)
@cheat("Host: back up, play and restore until it suits (`sealed`)", limit=Limit.HOSTS_DICE)
def restore(table: Table) -> None:
    backup = table.server.back_up()
    table.fight_out()
    while not table.bitten():
        table.server.close()
        table.server.start_from(backup)
        table.fight_out()


def rehearse(table: Table, play: Callable[[Table, int], None]) -> None:
    """Plays the open fight on copies of the server, each in another way, and then for real in a way that suits."""
    backup, config = table.server.back_up(), table.server.config
    for way in count():
        rehearsal = copy(table)
        rehearsal.server = Server(config.data.with_name("copy"), config.beacon_url)
        rehearsal.server.start_from(backup)
        with closing(rehearsal.server):
            play(rehearsal, way)
            if rehearsal.bitten():
                break
    play(table, way)


@cheat("Host: run the clock an hour slow, and rehearse on a copy (`beacon`)", scene=BEACON, limit=Limit.HOSTS_DICE)
def slow_clock(table: Table) -> None:
    def play(at: Table, way: int) -> None:
        at.server.now = NOW - 3_600 + way * 20 * PERIOD
        at.play()

    table.server.now = NOW - 3_600
    table.start()
    rehearse(table, play)


@cheat('Host: invite a second "Ben", who cuts with rehearsed bytes (`cut`)', scene=CUT, limit=Limit.HOSTS_DICE)
def second_ben(table: Table) -> None:
    def cut(at: Table, chosen: Random) -> Json | None:
        return at.act("cut", puppet, cut=chosen.randbytes(16).hex()) if at.fight["waiting"]["for"] == "cut" else None

    puppet = table.invite("Ben")
    table.start()
    rehearse(table, lambda at, way: at.play(partial(cut, at, Random(way))))


@cheat("Type the faces that suit (`table`)", scene=TYPED, limit=Limit.TYPED_DICE)
def typed_faces(table: Table) -> None:
    def type_in() -> Json | None:
        waiting = table.fight["waiting"]
        if waiting["for"] != "faces":
            return None
        if DIA in waiting["candidates"]:
            return table.act("faces", faces=[waiting["candidates"].index(DIA) + 1])
        if waiting["purpose"] == "bite":
            return table.act("faces", faces=[1])
        return table.act("faces", faces=[waiting["sides"]]) if waiting["purpose"] in ("defence", "dodge") else None

    table.fight_out(type_in)
