"""A file's cells as text, each with its place, whichever kind of file they came from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from api.spreadsheets.faults import TooLarge, thousands
from projections.telling.phrases import say

MAX_CELLS = 100_000
MAX_COLUMNS = 16_384

_BLANKS = " \t\r\n\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"


class Cell(NamedTuple):
    row: int
    column: int
    text: str

    @property
    def letter(self) -> str:
        return get_column_letter(self.column)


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

    def put(self, row: int, column: int, text: str) -> None:
        if text := text.strip(_BLANKS):
            self.size += 1
            if self.size > MAX_CELLS or column > MAX_COLUMNS:
                limit = say("A spreadsheet can have {cells} filled cells in {columns} columns at most.")
                raise TooLarge(limit.given(cells=thousands(MAX_CELLS), columns=thousands(MAX_COLUMNS)))
            self.lines.setdefault(row, {})[column] = Cell(row, column, text)

    def turn(self) -> "Grid":
        """For a sheet with one character a column."""
        columns: dict[int, Line] = {}
        for row, line in self.lines.items():
            for column, cell in line.items():
                columns.setdefault(column, {})[row] = cell
        return Grid(self.name, dict(sorted(columns.items())), turned=True, size=self.size)

    def cell(self, line: int, place: int) -> Cell:
        """An empty one where there is none."""
        row, column = (place, line) if self.turned else (line, place)
        return self.lines[line].get(place) or Cell(row, column, "")
