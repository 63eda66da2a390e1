"""Version 1 of the horde rules. The clause numbers, H1 to H19, are those of docs/rules-horde.md."""

from tracker.rules.horde.rules import HordeRules

RULES = HordeRules()
