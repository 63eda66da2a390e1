"""Small fights for tests that need to know what happened."""

from tests.audit.stories import bring_dice
from tests.support.game import Game
from tests.support.relay import check_our_beacon

SHEET = {"speed": 3, "attack": 3, "defence": 3, "max_stamina": 40, "rescue": "never"}


def table(**campaign):
    """Ana (c1, played by m2) and Ben (c2, played by m3), before any fight."""
    game = Game("horde", beacon_check=check_our_beacon, **campaign)
    for name in ("Ana", "Ben"):
        game.give("add_member", name=f"{name}'s player", characters=[game.add(name, **SHEET)])
    return game


def begun(**campaign):
    game = table(**campaign)
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    return game


def play_round(game):
    game.give("advance")
    while pause := game.fight().pause:
        game.give("faces", faces=[pause.sides]) if pause.source == "faces" else bring_dice(game)


def fought(rounds=2, **campaign):
    game = begun(**campaign)
    for _ in range(rounds):
        play_round(game)
    game.give("end", reason="Dawn.")
    return game


def failure(verdict):
    (problem,) = verdict.problems
    assert not verdict.ok
    assert verdict.checks[problem.check] == "failed"
    return problem
