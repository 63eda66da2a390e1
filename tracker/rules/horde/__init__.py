"""The horde rules. The clause numbers are those of docs/rules-horde.md."""

from tracker.rules.horde.rules import HordeRules

RULES = HordeRules()
