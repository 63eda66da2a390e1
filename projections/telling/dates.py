"""Dates in a game's calendar, which a long infection can take past the last year that `datetime` has."""

from datetime import datetime, timedelta

_CYCLE_YEARS = 400
_CYCLE_MINUTES = 146_097 * 24 * 60
"""The calendar repeats itself exactly after this long."""


def after(start: str, minutes: int) -> tuple[int, datetime]:
    """The year, and a time that is right in all but its year."""
    cycles, rest = divmod(minutes, _CYCLE_MINUTES)
    when = datetime.fromisoformat(start) + timedelta(minutes=rest)
    return when.year + cycles * _CYCLE_YEARS, when


def iso_after(start: str, minutes: int) -> str:
    """A year past 9999 has a sign and six digits, which is the form of ISO 8601 that browsers read."""
    year, when = after(start, minutes)
    return (f"{year:04}" if year <= 9999 else f"{year:+07}") + when.isoformat(timespec="minutes")[4:]
