"""Reads CSV as spreadsheets save it: with any usual separator."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from api.spreadsheets.faults import Unfit
from api.spreadsheets.grid import Grid
from tracker.language.phrases import say

SEPARATORS = ",;\t|"
_SAMPLE = 64 * 1024

_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)


def read_csv(text: str, score: Callable[[Grid], int]) -> Grid:
    """The separator is the one with which the head of the file gets the best `score`."""
    if declared := _DECLARED.match(text):
        text = "\n" + text[declared.end() :]
    separator = max(SEPARATORS, key=lambda one: score(_sample(text, one)))
    grid = Grid()
    try:
        _fill(grid, _rows(text, separator, strict=True))
    except csv.Error:
        grid = _forgiving(text, separator, max(grid.widths, default=0) + 1)
    return grid


def best_score(text: str, score: Callable[[Grid], int]) -> int:
    return max(score(_sample(text, separator)) for separator in SEPARATORS)


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _fill(grid: Grid, rows: Iterator[list[str]]) -> None:
    for number, row in enumerate(rows, 1):
        if any(row):
            grid.widths[number] = len(row)
            for column, text in enumerate(row, 1):
                grid.put(number, column, text)


def _sample(text: str, separator: str) -> Grid:
    grid = Grid()
    with suppress(csv.Error):
        _fill(grid, (row[:200] for row in islice(_rows(text[:_SAMPLE], separator, strict=False), 200)))
    return grid


def _forgiving(text: str, separator: str, row: int) -> Grid:
    """Takes stray quotation marks, such as `"Doc" Miller`, unless one of them swallows the rows after it."""
    grid = Grid()
    with suppress(csv.Error):
        rows = list(_rows(text, separator, strict=False))
        if not any("\n" in cell or "\r" in cell for cells in rows for cell in cells):
            _fill(grid, iter(rows))
            return grid
    raise Unfit(say("From row {row} on, a quotation mark is not closed, or a cell is far too long.", row=row))
