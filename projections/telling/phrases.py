"""The phrases that tell dice, sums and times."""

from datetime import datetime

from projections.telling import dates
from tracker.language.phrases import Phrase, Series, Value, count, joined, listed, one_line, say, then

__all__ = ["Phrase", "Series", "Value", "count", "joined", "listed", "say", "then"]


def paragraphs(text: str) -> str:
    """Typed text with its lines kept, and LF between them."""
    return "\n".join(one_line(line).rstrip() for line in text.strip().splitlines())


def working(*sums: "Value | None") -> Series:
    return joined(say("; "), sums)


def die(sides: int, face: int) -> Phrase:
    return say("d{sides} = {face}", sides=sides, face=face)


def moved(what: Value, before: Value, after: Value) -> Series:
    return then(what, before, "→", after)


def signed(number: int) -> str:
    return f"− {-number}" if number < 0 else f"+ {number}"


def quotient(number: int, by: int) -> Phrase:
    """Cut off after two places, never rounded, so that 1.999 is not shown as the 2 that it falls short of."""
    whole, rest = divmod(number, by)
    if not rest:
        return say("{number} ÷ {by} = {whole}", number=number, by=by, whole=whole)
    hundredths, more = divmod(rest * 100, by)
    places = f"{hundredths:02}…" if more else f"{hundredths:02}".rstrip("0")
    return say("{number} ÷ {by} = {whole}.{places}", number=number, by=by, whole=whole, places=places)


def duration(minutes: int, seconds: int = 0) -> Series:
    """In hours, not days, since that is how the games count."""
    hours, minutes = divmod(minutes, 60)
    parts = [
        count("{n} hour", "{n} hours", hours) if hours else None,
        count("{n} minute", "{n} minutes", minutes) if minutes or not (hours or seconds) else None,
        count("{n} second", "{n} seconds", seconds) if seconds else None,
    ]
    return listed(part for part in parts if part)


def real_time(seconds: int) -> Series:
    return then(_date(*dates.after("1970-01-01", seconds // 60)), "UTC")


def game_time(clock: int, calendar: str | None) -> Phrase:
    if calendar:
        return _date(*dates.after(calendar, clock))
    day, minutes = divmod(clock, 24 * 60)
    return say("day {day}, {time}", day=day + 1, time=f"{minutes // 60:02}:{minutes % 60:02}")


def _date(year: int, when: datetime) -> Phrase:
    day, month, time = f"{when.day:02}", f"{when.month:02}", f"{when.hour:02}:{when.minute:02}"
    return say("{year}-{month}-{day} {time}", year=str(year), month=month, day=day, time=time)
