"""One module for each game, under the game's name, with a `DIALECT`. A game needs none."""

from importlib import import_module
from importlib.util import find_spec

from api.spreadsheets.dialect import Dialect
from tracker.rules.board import Library
from tracker.rules.rulebook import Rulebook


def dialect_of(book: Rulebook, library: Library) -> Dialect:
    game = book.rules.name
    module = f"{__name__}.{game}"
    dialect: type[Dialect] = import_module(module).DIALECT if game.isidentifier() and find_spec(module) else Dialect
    return dialect(book.rules.catalogue(library))
