"""Does a turn of enemies take time in proportion to their number? Run `python -m benchmarks.enemies`."""

import time
from dataclasses import dataclass

from projections.models.views import show_fight
from tracker.application.inputs import ServerInputs
from tracker.keys import Keyring, check_beacon
from tracker.rules.campaign.batch import Order
from tracker.rules.codec import Json
from tracker.rules.registry import rulebook

PARTY = ("c1", "c2", "c3", "c4")


@dataclass(frozen=True)
class Turn:
    enemies: int
    events: int
    seconds: float

    @property
    def seconds_an_enemy(self) -> float:
        return self.seconds / self.enemies


def measure_turn(enemies: int, repeats: int = 20) -> Turn:
    """The best time of an `advance` in which every enemy attacks: its dice, its events' bytes and its reply."""
    book = rulebook("d20")
    inputs = ServerInputs(Keyring("benchmark"), book, "campaign", lambda _: [], check_beacon, lambda: "nonce")
    state = book.blank()

    def order(name: str, args: Json, by: str = "m1", fight: int | None = None) -> Order:
        return Order(command=book.codec.load(book.commands[name], args), by=by, at=0, fight=fight)

    # With no limit on reach, and a party that outlives the turn, no enemy is spared its attack.
    for given in (
        order("create_campaign", {"name": "Horde", "rules": "d20", "settings": {"reach": 0}}, by="host"),
        *(order("add_character", {"name": who, "max_life": 100_000}) for who in PARTY),
        order("start_fight", {"party": PARTY, "enemies": [{"kind": "runner", "count": enemies}]}),
    ):
        state = book.execute(state, given, inputs).campaign

    advance, times, lines = order("advance", {}, fight=1), [], []
    for _ in range(repeats):
        began = time.perf_counter()
        result = book.execute(state, advance, inputs)
        lines = [book.line(record) for record in result.records]
        assert result.fight
        show_fight(book, result.fight)
        times.append(time.perf_counter() - began)
    return Turn(enemies, len(lines), min(times))


def measure(sizes: tuple[int, ...] = (20, 200, 1_000)) -> list[Turn]:
    return [measure_turn(enemies) for enemies in sizes]


if __name__ == "__main__":
    turns = measure()
    for turn in turns:
        ratio = turn.seconds_an_enemy / turns[0].seconds_an_enemy
        print(f"{turn.enemies:>5} enemies: {turn.seconds * 1000:6.1f} ms, {turn.events} events, {ratio:.2f}× an enemy")
