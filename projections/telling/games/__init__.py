"""One module or package for each game, under the game's name, with a `NARRATION`. A game needs none."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from projections.telling import campaign, commands, fields, fights, gear, moving, rolls, seals, witnesses
from projections.telling.narration import Narration

_SHARED = (campaign, fights, witnesses, moving, fields, gear, rolls, seals)


@cache
def narration_of(game: str) -> Narration:
    """The game's own words, over those for the campaign rules."""
    module = f"{__name__}.{game}"
    own: Narration = import_module(module).NARRATION if game.isidentifier() and find_spec(module) else Narration()
    every = [*(one.NARRATION for one in _SHARED), own]
    return replace(
        own,
        sentences={kind: told for one in every for kind, told in one.sentences.items()},
        commands=commands.COMMANDS | {name: told for one in every for name, told in one.commands.items()},
        announced=commands.ANNOUNCED | own.announced,
        terms={name: told for one in every for name, told in one.terms.items()},
        values={name: told for one in every for name, told in one.values.items()},
    )
