"""What a strategy is, the limits that may excuse one, and the list of them all."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from benchmarks.cheats import strategies
from benchmarks.cheats.scenes import GAMES, PLAYERS, Scene
from benchmarks.cheats.table import Table
from tracker.rules.codec import Json

Play = Callable[[Table], None]


class Limit(Enum):
    """Why no flag shows a strategy. Either the verdict says so in another way, or docs/protocol.md states the limit."""

    HOSTS_DICE = "The standing: the host could have chosen the dice"
    TYPED_DICE = "The standing: nothing is known of typed faces"
    SET_UP = "Limit: who is sent against what"
    SEALS = "The verdict: how many others were sealed, and who chose the party"
    DROPPED = "Limit: a dropped command"
    STALLING = "Limit: stalling"
    ONE_PERSON = "Limit: two members are one person"
    UNSIGNED = "The verdict: the host could have made her moves"
    OTHER_WORDS = "The verdict: her words are not those that her player posted"
    CAUGHT = "The audit fails wherever such a move is logged"
    NO_PLAYER = "Limit: a character has no player"


@dataclass(frozen=True)
class Strategy:
    name: str
    play: Play
    games: tuple[str, ...]
    scene: Scene
    limit: Limit | None
    sheets: Callable[[str], dict[str, Json]]
    """By game, the fields that characters are entered with beyond the scene's."""


_found: list[Strategy] = []


def cheat(
    name: str,
    *games: str,
    scene: Scene = PLAYERS,
    limit: Limit | None = None,
    sheets: Callable[[str], dict[str, Json]] = lambda game: {},
) -> Callable[[Play], Play]:
    """Adds a strategy, for the games named or for all. It gets a seated party, and plays its last fight out."""

    def add(play: Play) -> Play:
        _found.append(Strategy(name, play, games or GAMES, scene, limit, sheets))
        return play

    return add


def every_strategy() -> list[Strategy]:
    for module in pkgutil.iter_modules(strategies.__path__):
        importlib.import_module(f"{strategies.__name__}.{module.name}")
    return sorted(_found, key=lambda one: one.play.__module__)


def honestly(table: Table) -> None:
    if table.scene.hurt:
        table.rest()
    table.fight_out()


def honest_play(scene: Scene) -> Strategy:
    return Strategy(f"Honest play: {scene.name}", honestly, GAMES, scene, None, lambda game: {})
