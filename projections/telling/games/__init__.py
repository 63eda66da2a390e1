"""One module or package for each game, under the game's name, with a `NARRATION`. A game needs none."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from projections.telling import campaign, commands, fields, fights, gear, moving, rolls, seals, witnesses
from projections.telling.narration import Narration


@cache
def narration_of(game: str) -> Narration:
    """The game's own words, over those for the campaign rules."""
    module = f"{__name__}.{game}"
    own: Narration = import_module(module).NARRATION if game.isidentifier() and find_spec(module) else Narration()
    return replace(
        own,
        sentences=campaign.NARRATION.sentences
        | fights.NARRATION.sentences
        | witnesses.NARRATION.sentences
        | moving.NARRATION.sentences
        | fields.NARRATION.sentences
        | gear.NARRATION.sentences
        | rolls.NARRATION.sentences
        | seals.NARRATION.sentences
        | own.sentences,
        commands=commands.COMMANDS
        | fields.NARRATION.commands
        | gear.NARRATION.commands
        | rolls.NARRATION.commands
        | seals.NARRATION.commands
        | own.commands,
        announced=commands.ANNOUNCED | own.announced,
        terms=campaign.NARRATION.terms | gear.NARRATION.terms | own.terms,
        values=gear.NARRATION.values | own.values,
    )
