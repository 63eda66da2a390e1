"""Reads .xlsx files, within limits that a zip bomb cannot get round."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from api.spreadsheets.faults import TooLarge, Unfit, thousands
from api.spreadsheets.grid import MAX_CELLS, Grid
from projections.telling.phrases import say

MAX_UNPACKED = 6 * 1024 * 1024
MAX_PARTS = 1_000
MAX_TAGS = 500_000
"""Parsing costs by the tag, not by the byte. A cell has three or four."""
MAX_VISITS = 1_500_000
"""Rows and cells looked at, empty ones included: one cell far away makes a reader walk all that lies between."""

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})[\"']")
_DAMAGED = say("This .xlsx file is damaged. Open it, and save it again as .xlsx or CSV.")


def read_workbook(data: bytes) -> list[Grid]:
    """Its visible worksheets."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # Of styles and extensions, which we don't read.
            return list(_Reader(_unpacked(data)).grids())
    except Unfit:
        raise
    except Exception as error:  # A damaged file can make zipfile and openpyxl raise nearly anything.
        raise Unfit(_DAMAGED) from error


def _unpacked(data: bytes) -> bytes:
    """The same archive uncompressed and with no pictures. Sizes are counted, since a header can lie."""
    plain, room, tags = io.BytesIO(), MAX_UNPACKED, 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(plain, "w") as copy:
        if "[Content_Types].xml" not in packed.namelist() or "xl/workbook.bin" in packed.namelist():
            raise Unfit(say("This is no .xlsx file. Save it as .xlsx or CSV; .ods, .numbers and .zip are not read."))
        if len(packed.namelist()) > MAX_PARTS:
            raise TooLarge(say("An .xlsx file can have {most} parts at most.", most=thousands(MAX_PARTS)))
        for name in dict.fromkeys(name for name in packed.namelist() if not name.startswith("xl/media/")):
            if packed.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unfit(_DAMAGED)
            with packed.open(name) as part:
                content = part.read(room + 1)
            if (room := room - len(content)) < 0:
                raise TooLarge(
                    say("An .xlsx file can unpack to {most} MB at most, pictures aside.", most=MAX_UNPACKED // 2**20)
                )
            if (tags := tags + content.count(b"<")) > MAX_TAGS:
                raise TooLarge(say("This workbook has too many cells. Copy the characters to a new one."))
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise Unfit(_DAMAGED)
            copy.writestr(name, content)
    return plain.getvalue()


class _Reader:
    def __init__(self, archive: bytes) -> None:
        self._results, self._formulas = (
            openpyxl.load_workbook(io.BytesIO(archive), read_only=True, data_only=results, keep_links=False)
            for results in (True, False)
        )
        self._visits = 0

    def grids(self) -> Iterator[Grid]:
        filled = 0
        for results, formulas in zip(self._results.worksheets, self._formulas.worksheets, strict=True):
            if results.sheet_state == "visible":
                grid = self._grid(results, formulas, filled)
                filled = grid.size
                yield grid

    def _grid(self, results: Any, formulas: Any, filled: int) -> Grid:
        grid = Grid(name=results.title, size=filled)
        with results._get_source() as source:
            xml = source.read()
        # Some programs state a wrong size for a sheet, which would cut it short.
        results.reset_dimensions()
        formulas.reset_dimensions()
        uncomputed = set()
        for cell in self._cells(results):
            if cell.value is not None:
                grid.put(cell.row, cell.column, _text(cell.value))
            elif cell.data_type != "str":
                uncomputed.add((cell.row, cell.column))
        if uncomputed and re.search(rb"<(?:\w+:)?f[ >]", xml):
            for cell in self._cells(formulas):
                if cell.data_type == "f" and (cell.row, cell.column) in uncomputed:
                    grid.put(cell.row, cell.column, cell.value if isinstance(cell.value, str) else "=…")
        for merged in _MERGED.findall(xml):
            _fill_down(grid, merged.decode())
        grid.lines = dict(sorted(grid.lines.items()))
        return grid

    def _cells(self, sheet: Any) -> Iterator[Any]:
        for row in sheet.iter_rows():
            self._visits += 1 + len(row)
            if self._visits > MAX_VISITS:
                raise TooLarge(say("This workbook's cells lie too far apart. Copy the characters to a new one."))
            yield from (cell for cell in row if hasattr(cell, "row"))


def _fill_down(grid: Grid, merged: str) -> None:
    """A value merged over several rows holds for each of them, though only the first one stores it."""
    column, top, _, bottom = (int(bound or 0) for bound in range_boundaries(merged))
    if cell := grid.lines.get(top, {}).get(column):
        for row in range(top + 1, min(bottom, top + MAX_CELLS) + 1):
            if row not in grid.lines:
                break
            grid.put(row, column, cell.text)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as Excel shows, so 11.999999999999998 is 12.
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, timedelta):
        return f"{value / timedelta(hours=1):g} h"
    return unescape(str(value))
