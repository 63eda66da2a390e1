"""The horde rules, told."""

from projections.telling.games.horde import chances, rounds, sides
from projections.telling.games.horde.terms import NARRATION

__all__ = ["NARRATION", "chances", "rounds", "sides"]
