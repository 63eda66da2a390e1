"""Tells a proof or an export, for `reckon replay` and for the verifier in a browser."""

from collections.abc import Iterator
from typing import Protocol

from projections.telling.steps import Step
from projections.telling.teller import Chart, Teller
from tracker.audit.walk import walk
from tracker.fairness.logfile import LogFile, parse_line
from tracker.rules.campaign.fight_events import FightRewound

_REWOUND = f'"kind":"{FightRewound.kind}"'.encode()


class Rereadable(Protocol):
    def read(self, size: int, /) -> bytes: ...

    def seek(self, offset: int, /) -> object: ...


def replay(stream: Rereadable, lang: str = "en", fight: int | None = None, *, charted: bool = True) -> Iterator[Step]:
    """Yields only what the rules give. It checks no hash or signature: that takes an audit.

    Raises `Unreadable`, or `Fault` at the first command with a wrong event. The stream is read twice, since
    only the end of a file says which of its events were taken back.
    """
    undone = _undone(LogFile(stream))
    stream.seek(0)

    def is_undone(number: int, n: int) -> bool:
        return any(after < n <= through for after, through in undone.get(number, ()))

    teller: Teller | None = None
    charts: dict[int, Chart] = {}
    for book, record, campaign, board in walk(LogFile(stream)):
        if fight in (None, record.fight):
            teller = teller or Teller(book, lang, is_undone)
            step = teller.tell(record, campaign, board)
            if charted and record.fight:
                step = charts.setdefault(record.fight, Chart(book, teller)).draw(step, campaign, board)
            yield step


def _undone(file: LogFile) -> dict[int, list[tuple[int, int]]]:
    """What each fight's last rewind says. One that is malformed is passed over here, and stops the telling later."""
    undone = {}
    for line in file.lines():
        if _REWOUND in line[-80:]:
            match parse_line(line):
                case {"fight": int(number), "data": {"restored": {"undone": list(spans)}}} if len(spans) <= 1_000:
                    pairs = ((span.get("after"), span.get("through")) for span in spans if isinstance(span, dict))
                    undone[number] = [(a, b) for a, b in pairs if isinstance(a, int) and isinstance(b, int)]
    return undone
