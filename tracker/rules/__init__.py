"""The rules: pure, with no clock, no randomness and no I/O, on the standard library alone.

`registry.rulebook(name)` gives a game's `Rulebook`, whose `execute` is the one implementation of the rules.
`ruleset.RuleSet` is what a game implements.
"""
