"""The rows of a whole sheet that are characters, for the readers that take one column at a time."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from api.spreadsheets.faults import Unfit
from api.spreadsheets.headers import Header
from api.spreadsheets.vocabulary import alike
from tracker.language.phrases import Value
from tracker.rules.codec import Json
from tracker.rules.refusal import Refusal

T = TypeVar("T")


@dataclass
class Row:
    line: int
    who: str
    """The character's id, or the one that they will get."""
    update: Json = field(default_factory=dict)
    """The fields of its `Update`, but for the character."""


@dataclass
class Table:
    header: Header
    rows: list[Row]
    problem: Callable[[int, int, Value], None]
    """Records what is wrong with the cell in a line and a place."""

    def column(self, place: int) -> list[tuple[str, Row]]:
        return [(self.header.grid.text(row.line, place), row) for row in self.rows]

    def holds_something(self, place: int) -> bool:
        return any(text for text, _ in self.column(place))

    @contextmanager
    def reading(self, line: int, place: int) -> Iterator[None]:
        """A fault ends the block and is recorded for this cell, so that one reply can name every faulty cell."""
        try:
            yield
        except Unfit as unfit:
            self.problem(line, place, unfit.why)
        except Refusal as refusal:
            self.problem(line, place, refusal.phrase)


def by_name(named: Iterable[tuple[str | None, T]]) -> dict[str, list[T]]:
    """Its keys are made by `alike`."""
    found: dict[str, list[T]] = {}
    for name, one in named:
        found.setdefault(alike(name or ""), []).append(one)
    return found
