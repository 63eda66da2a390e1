"""`python -m benchmarks.pace`: how often an ordinary fight waits for a person. It counts, and times nothing.

Every way of playing gets the same faces in the same order. So where orders say what the players would have chosen by
hand, the fights are the same ones.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import click

from benchmarks.playing import SETTINGS, SHEETS, foes
from tests.support.game import Game
from tracker.rules.codec import Json

PARTY = ("c1", "c2", "c3", "c4")
RESCUES: dict[str, Json] = {
    "c1": {"rescue_min_guard": 4, "rescue_whom": ["c3", "c4"]},
    "c2": {"rescue_min_guard": 4, "rescue_per_round": 2},
    "c3": {"rescue_min_guard": 5, "rescue_bitten": "always"},
    "c4": {"rescue_min_guard": 3, "rescue_per_round": 1, "rescue_bitten": "never"},
}
IF_AWAY: Json = {"action": "attack", "heal_under": 30, "heal_with": "bandage", "flee_under": 20}
HEADER = (
    "| Fight | Played with | Rounds | Waits for players | For a player a round | At most | Waits for the moderator |\n"
    "|---|---|--:|--:|--:|--:|--:|"
)


class Way(NamedTuple):
    rules: str
    name: str
    version: int
    orders: Callable[[str], Json] = lambda who: {}
    ahead: bool = False
    """At each visit, a player also gives the next turn's move."""


WAYS = (
    Way("horde", "version 1, asked each time", 1),
    Way("horde", "version 2, `ask_first`", 2, lambda who: {"rescue": "ask_first", **RESCUES[who]}),
    Way("horde", "version 2, `auto`", 2, lambda who: {"rescue": "auto", **RESCUES[who]}),
    Way("d20", "version 1, asked at each hit", 1, lambda who: {"reaction": "ask"}),
    Way("d20", "version 1, always dodging", 1),
    Way("d20", "version 2, a move and one ahead", 2, ahead=True),
    Way("d20", "version 2, `at_once`", 2, lambda who: {"if_away": {**IF_AWAY, "at_once": True}}),
)


@dataclass
class Count:
    """Of one fight."""

    waits: Counter[tuple[int, str]] = field(default_factory=Counter)
    """By round and character."""
    moderator: int = 0
    rounds: int = 0
    end: list[tuple[str, int]] = field(default_factory=list)
    """Each character's status, and their stamina or life."""


def _would_rescue(game: Any, who: str, target: str, made: int) -> bool:
    """What `RESCUES` says, as its player would work it out from the page."""
    wish, sheet = RESCUES[who], game.sheet(who)
    if sheet["bitten"] and "rescue_bitten" in wish:
        return bool(wish["rescue_bitten"] == "always")
    rested = made < wish.get("rescue_per_round", made + 1)
    guarded = sheet["defence"] + sheet["armour"] >= wish["rescue_min_guard"]
    return bool(rested and guarded and target in wish.get("rescue_whom", PARTY))


def _answer_rescue(game: Any, fight: Json) -> None:
    events = [record.event for record in game.records]
    began = max(index for index, event in enumerate(events) if event.kind == "round_started")
    made = Counter(event.who for event in events[began:] if event.kind == "rescue_declared")
    guards, asked = {one["id"]: one["guard"] for one in fight["combatants"]}, fight["waiting"]["who"]
    if willing := [who for who in asked if _would_rescue(game, who, fight["waiting"]["target"], made[who])]:
        game.give("rescue", who=max(willing, key=guards.__getitem__))
    else:
        game.give("decline", who=asked[0])


def _take_turn(game: Any, fight: Json, *, ahead: bool) -> None:
    """What `IF_AWAY` says, by hand."""
    who = fight["waiting"]["who"][0]
    sheet, own = game.sheet(who), [move for move in fight["moves"] if move["who"] == who and not move["refused"]]
    wanted = ["flee"] * (sheet["life"] < IF_AWAY["flee_under"]) + ["use"] * (sheet["life"] < IF_AWAY["heal_under"])
    move = next(move for action in (*wanted, "attack") for move in own if move["action"] == action)
    if ahead and not wanted:
        game.give("plan", who=who, move={"action": "attack", "weapon": move["body"]["weapon"]})
    game.give(move["action"], **move["body"])


def play(way: Way, seed: int) -> Count:
    settings = SETTINGS[way.rules] | ({"runs_by_itself": True} if way.version > 1 else {})
    game: Any = Game(way.rules, version=way.version, dice="table", settings=settings)  # type: ignore[no-untyped-call]
    for sheet in SHEETS[way.rules]:
        game.add(**sheet, **({"items": {"bandage": 2}} if way.rules == "d20" else {}))
    for who in PARTY:
        if orders := way.orders(who):
            game.give("give_orders", character=who, **orders)
    game.give("start_fight", party=PARTY, **foes(way.rules))
    count, random, seen = Count(), Random(seed), set[tuple[str, str, str]]()
    while state := game.state.fights.get(1):
        if state.pause:
            game.give("faces", faces=[random.randint(1, state.pause.sides)])
            continue
        fight, wait = game.shown(), game.book.rules.waiting(state.board)
        players = [who for who in wait.who if who in PARTY]
        count.waits.update((fight["round"], who) for who in players if (wait.what, wait.key, who) not in seen)
        seen.update((wait.what, wait.key, who) for who in players)
        if not players:
            count.moderator += 1
            game.give("advance")
        elif wait.what == "rescue":
            _answer_rescue(game, fight)
        elif wait.what == "reaction":
            game.give("react", who=players[0], reaction="dodge")
        else:
            _take_turn(game, fight, ahead=way.ahead)
    count.rounds = game.shown()["round"]
    count.end = [(sheet["status"], sheet["pool"]["value"]) for sheet in game.sheets()]
    return count


def most(counts: list[Count]) -> int:
    """The most waits for one player in one round."""
    return max((waits for count in counts for waits in count.waits.values()), default=0)


def rows(fights: int) -> Iterator[str]:
    by_hand: dict[str, list[Count]] = {}
    alike = []
    for way in WAYS:
        counts = [play(way, seed) for seed in range(fights)]
        rounds, waits = sum(one.rounds for one in counts), sum(one.waits.total() for one in counts)
        figures = (rounds / fights, waits / fights, waits / rounds / len(PARTY))
        moderator = sum(one.moderator for one in counts) / fights
        cells = (way.rules, way.name, *(f"{one:.1f}" for one in figures), str(most(counts)), f"{moderator:.1f}")
        yield f"| {' | '.join(cells)} |"
        first = by_hand.setdefault(way.rules, counts)
        same = sum(one.end == other.end for one, other in zip(first, counts, strict=True))
        alike += [f"{way.rules}, {way.name}: {same} of {fights} fights end as in version 1."] * (way.version > 1)
    yield ""
    yield from alike


@click.command()
@click.option("--fights", type=click.IntRange(1), default=100, show_default=True, help="For each row.")
def main(fights: int) -> None:
    """Count the times that a fight waits for a person, as means for one fight."""
    click.echo(HEADER)
    for row in rows(fights):
        click.echo(row)


if __name__ == "__main__":
    main()
