"""The d20 rules, told."""

from projections.telling.games.d20 import blows, flights, judging, orders, reloading, sheets, turns
from projections.telling.games.d20.terms import NARRATION

__all__ = ["NARRATION", "blows", "flights", "judging", "orders", "reloading", "sheets", "turns"]
