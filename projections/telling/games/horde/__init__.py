"""The horde rules, told."""

from projections.telling.games.horde import chances, gear, judging, orders, rounds, sides
from projections.telling.games.horde.terms import NARRATION

__all__ = ["NARRATION", "chances", "gear", "judging", "orders", "rounds", "sides"]
