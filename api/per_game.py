"""Finds the module that a package has for a game, by the game's name."""

from importlib import import_module
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")


def of_game(package: str, game: str, name: str, otherwise: T) -> T:
    """What that module has under `name`. A game needs no module."""
    module = f"{package}.{game}"
    return getattr(import_module(module), name) if game.isidentifier() and find_spec(module) else otherwise
