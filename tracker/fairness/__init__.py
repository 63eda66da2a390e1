"""The fairness protocol's formulas and formats, as docs/protocol.md states them.

Standard library only, with signature checks passed in, so that the same files run in a browser.
"""
