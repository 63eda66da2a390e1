"""The d20 rules. The clause numbers are those of docs/rules-d20.md."""

from tracker.rules.d20.rules import D20

RULES = D20()
