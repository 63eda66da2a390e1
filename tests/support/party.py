"""The party of the horde rules' worked example, for tests that need a fight but are about something else."""

from tests.support.game import Game

PARTY = [
    {"name": "Ana", "speed": 6, "attack": 7, "defence": 5, "max_stamina": 16},
    {"name": "Ben", "speed": 4, "attack": 6, "defence": 6, "max_stamina": 24},
    {"name": "Cem", "speed": 5, "attack": 4, "defence": 8, "max_stamina": 20},
    {"name": "Dia", "speed": 7, "attack": 8, "defence": 4, "max_stamina": 12},
]
SET_UP = {"party": ["c1", "c2", "c3", "c4"], "zombies": [{"count": 15}]}
DIA_FAILS = [3, 7, 4, 4]
"""The first round's faces: Cem fends one off, and Dia fails to, so the others are asked."""


def party(**campaign):
    game = Game(**campaign)
    for sheet in PARTY:
        game.add(**sheet)
    return game


def dia_in_trouble(**campaign):
    game = party(dice="table", **campaign)
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS)
    return game


def play_out(game):
    """Nobody rescues."""
    while waiting := game.shown()["waiting"]:
        game.give("pass" if waiting["for"] == "rescue" else "advance")


def seated(moderator):
    """The same party, through HTTP."""
    for sheet in PARTY:
        moderator.post("characters", sheet)
    return moderator
