"""What the readers of workbooks share: a stored value as the text that its user sees, and a limit on their work."""

import re
from datetime import date, time, timedelta

from api.spreadsheets.faults import TooLarge
from tracker.language.phrases import say

MAX_VISITS = 1_500_000
"""Rows and cells looked at, empty ones included: one cell far away makes a reader walk all that lies between."""

_LITERAL = re.compile(r'"[^"]*"|[\\_*].')


class Visits:
    def __init__(self) -> None:
        self._count = 0

    def add(self, count: int) -> None:
        self._count += count
        if self._count > MAX_VISITS:
            raise TooLarge(say("This workbook's cells lie too far apart. Copy the characters to a new one."))


def as_seen(value: object, number_format: str = "") -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float) and "%" in _LITERAL.sub("", number_format[:255]):
        return f"{value * 100:.15g}%"
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as Excel shows, so 11.999999999999998 is 12.
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, timedelta):
        return f"{value / timedelta(hours=1):g} h"
    return str(value)
