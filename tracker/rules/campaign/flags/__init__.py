"""The fold that raises and clears flags, one whole command at a time, under every version of the rules.

Joinings record its counts, so a change to what it counts is a change to the rules. It reads nothing secret.
"""
