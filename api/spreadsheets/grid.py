"""A file's cells as text, each with its place, whichever kind of file they came from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from api.spreadsheets.cells import plain
from api.spreadsheets.faults import TooLarge, thousands
from tracker.language.phrases import Phrase, Value, say

MAX_CELLS = 100_000
MAX_COLUMNS = 16_384

_BLANKS = " \t\r\n\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


class Cell(NamedTuple):
    row: int
    column: int
    text: str


Line = dict[int, Cell]
"""The cells of a row that hold something, by column; or those of a column, by row."""


@dataclass
class Grid:
    name: str | None = None
    """The worksheet's."""
    lines: dict[int, Line] = field(default_factory=dict)
    widths: dict[int, int] = field(default_factory=dict)
    """For a CSV file: how many fields each row has, empty ones included."""
    turned: bool = False
    size: int = 0
    hidden: bool = False
    hidden_lines: set[int] = field(default_factory=set)
    hidden_places: set[int] = field(default_factory=set)
    banners: set[int] = field(default_factory=set)
    """Rows that have a cell merged across columns."""
    notes: list[Phrase] = field(default_factory=list)
    """What its reader has to say."""

    def put(self, row: int, column: int, text: str) -> None:
        if text := text.strip(_BLANKS):
            self.size += 1
            if self.size > MAX_CELLS or column > MAX_COLUMNS:
                limit = say("A spreadsheet can have {cells} filled cells in {columns} columns at most.")
                raise TooLarge(limit.given(cells=thousands(MAX_CELLS), columns=thousands(MAX_COLUMNS)))
            self.lines.setdefault(row, {})[column] = Cell(row, column, text)

    def merge(self, top: int, left: int, bottom: int, right: int) -> None:
        """A value merged over several rows holds for each of them, though only the first one stores it."""
        if cell := self.lines.get(top, {}).get(left):
            if right > left:
                self.banners.add(top)
            for row in range(top + 1, bottom + 1):
                if row not in self.lines:
                    break
                self.put(row, left, cell.text)

    def turn(self) -> "Grid":
        """For a sheet with one character a column."""
        columns: dict[int, Line] = {}
        for row, line in self.lines.items():
            for column, cell in line.items():
                columns.setdefault(column, {})[row] = cell
        return Grid(
            self.name,
            dict(sorted(columns.items())),
            turned=True,
            size=self.size,
            hidden_lines=self.hidden_places,
            hidden_places=self.hidden_lines,
            notes=self.notes,
        )

    def cell(self, line: int, place: int) -> Cell:
        """An empty one where there is none."""
        row, column = (place, line) if self.turned else (line, place)
        return self.lines[line].get(place) or Cell(row, column, "")

    def text(self, line: int, place: int | None) -> str:
        """Without the marks that keep it from being a formula. Empty if there is no such column."""
        return "" if place is None else plain(self.cell(line, place).text)

    def line_name(self, line: int) -> Value:
        return say("column {letter}", letter=_letters(line)) if self.turned else say("row {row}", row=line)

    def place_name(self, place: int) -> str:
        return str(place) if self.turned else _letters(place)

    def where(self, line: int, place: int) -> Value:
        cell = self.cell(line, place)
        return say("row {row}, column {letter}", row=cell.row, letter=_letters(cell.column))


def _letters(column: int) -> str:
    """A for 1, and AA for 27."""
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before > 0 else "") + chr(ord("A") + last)
