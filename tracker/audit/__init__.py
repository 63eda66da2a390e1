"""Runs a `reckon-log/1` file through the rules and the protocol, and says what it proves.

Standard library only, with signature checks passed in, so that the same files run in a browser.
"""

from tracker.audit.examination import Examination, audit, examine
from tracker.audit.history import Live
from tracker.audit.verdict import Verdict
from tracker.fairness.lines import Unreadable

__all__ = ["Examination", "Live", "Unreadable", "Verdict", "audit", "examine"]
