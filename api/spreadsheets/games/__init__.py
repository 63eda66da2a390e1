"""One module for each game, under the game's name, with a `DIALECT`. A game needs none."""

from api.per_game import of_game
from api.spreadsheets.dialect import Dialect
from tracker.rules.board import Library
from tracker.rules.rulebook import Rulebook


def dialect_of(book: Rulebook, library: Library) -> Dialect:
    return of_game(__name__, book.rules.name, "DIALECT", Dialect)(book.rules.catalogue(library), book.version > 1)
