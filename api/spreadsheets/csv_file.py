"""Reads CSV as spreadsheets save it: in any usual encoding, with any usual separator."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from api.spreadsheets.faults import Unfit
from api.spreadsheets.grid import Grid
from projections.telling.phrases import say

SEPARATORS = ",;\t|"
_SAMPLE = 64 * 1024

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What Excel writes as "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)" in western Europe.
_LEGACY = ("cp1252", "mac_roman", "cp850")
_USUAL_LETTER = re.compile("[äöüßàâçéèêëîïôùûœáíóúñÄÖÜÉ]")
# These bytes of Windows-1252 are common letters in the other two, so they count only where they would stand.
_IN_ITS_PLACE = re.compile(
    r"(?<=[ODdLlNn])’|’s\b|(?<!\w)[„“«–—…]|[“”»–—…](?!\w)|\xa0(?![a-z])|\b[ŒŠŽ](?=[a-z])|(?<=[aeiou])[šž]|[šž](?=[aeio])"
)
_ODD_CAPITAL = re.compile("[a-z][ÄÖÜÉ]")
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)


def read_csv(data: bytes, score: Callable[[Grid], int]) -> Grid:
    """The separator is the one with which the head of the file gets the best `score`."""
    text = _decoded(data).lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unfit(say("This is neither a CSV nor an .xlsx file: line {line} holds a NUL byte.", line=line))
    if declared := _DECLARED.match(text):
        text = "\n" + text[declared.end() :]
    separator = max(SEPARATORS, key=lambda one: score(_sample(text, one)))
    grid = Grid()
    try:
        _fill(grid, _rows(text, separator, strict=True))
    except csv.Error:
        grid = _forgiving(text, separator, max(grid.widths, default=0) + 1)
    return grid


def _decoded(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    head = data[:200]
    if encoding is None and head.count(0) * 3 > len(head):
        encoding = "utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le"
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        if encoding:
            raise Unfit(say("This is neither a CSV nor an .xlsx file, or it is cut short.")) from None
    # Lines that were added with another program may be UTF-8 among the others.
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    texts = [_as_utf8(line) for line in lines]
    others = b"".join(line for line, text in zip(lines, texts, strict=True) if text is None)[:_SAMPLE]
    legacy = max(_LEGACY, key=lambda name: _plausibility(others.decode(name, "replace")))
    return "".join(text or line.decode(legacy, "replace") for line, text in zip(lines, texts, strict=True))


def _as_utf8(line: bytes) -> str | None:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return None


def _plausibility(text: str) -> int:
    return len(_USUAL_LETTER.findall(text)) + len(_IN_ITS_PLACE.findall(text)) - len(_ODD_CAPITAL.findall(text))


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
