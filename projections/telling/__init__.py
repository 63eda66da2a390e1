"""Events as sentences that a player can read, in English, German and French.

Standard library and `tracker.rules`, `fairness` and `audit` only, so that the same files run in a browser.
"""
