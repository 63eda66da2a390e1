"""Reads .xlsx files, in the usual form and as Strict Open XML."""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from api.spreadsheets.grid import MAX_COLUMNS, Grid
from api.spreadsheets.stored import Visits, as_seen

# The strict form has the same elements under other namespaces.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument|drawingml)/")
_RELATIONS = re.compile(r"(.*)_rels/([^/]+)\.rels")
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def read_xlsx(parts: dict[str, bytes]) -> list[Grid]:
    parts = {name: _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml) for name, xml in parts.items()}
    with zipfile.ZipFile(plain := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # Of styles and extensions, which we don't read.
        return list(_Reader(plain.getvalue()).grids(dict(_worksheets(parts))))


def _worksheets(parts: dict[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """Each one's name and XML, which openpyxl keeps to itself."""
    for name, listing in parts.items():
        if (of := _RELATIONS.fullmatch(name)) and b"/worksheet" in listing and of[1] + of[2] in parts:
            paths = {
                one.get("Id"): posixpath.normpath(posixpath.join("/", of[1], one.get("Target", "")))[1:]
                for one in ElementTree.fromstring(listing)
            }
            for sheet in ElementTree.fromstring(parts[of[1] + of[2]]).iterfind("{*}sheets/{*}sheet"):
                yield sheet.get("name", ""), parts.get(paths.get(sheet.get(_ID), ""), b"")


class _Reader:
    def __init__(self, archive: bytes) -> None:
        self._results, self._formulas = (
            openpyxl.load_workbook(io.BytesIO(archive), read_only=True, data_only=results, keep_links=False)
            for results in (True, False)
        )
        self._visits = Visits()

    def grids(self, sources: dict[str, bytes]) -> Iterator[Grid]:
        filled = 0
        for results, formulas in zip(self._results.worksheets, self._formulas.worksheets, strict=True):
            grid = Grid(name=results.title, size=filled, hidden=results.sheet_state != "visible")
            if not grid.hidden:
                self._fill(grid, results, formulas, sources[results.title])
            filled = grid.size
            yield grid

    def _fill(self, grid: Grid, results: Any, formulas: Any, xml: bytes) -> None:
        # Some programs state a wrong size for a sheet, which would cut it short.
        results.reset_dimensions()
        formulas.reset_dimensions()
        uncomputed = set()
        for cell in self._cells(results):
            if isinstance(cell.value, str):
                grid.put(cell.row, cell.column, unescape(cell.value))
            elif cell.value is not None:
                grid.put(cell.row, cell.column, as_seen(cell.value, cell.number_format or ""))
            elif cell.data_type != "str":
                uncomputed.add((cell.row, cell.column))
        if uncomputed and re.search(rb"<(?:\w+:)?f[ >]", xml):
            for cell in self._cells(formulas):
                if cell.data_type == "f" and (cell.row, cell.column) in uncomputed:
                    grid.put(cell.row, cell.column, cell.value if isinstance(cell.value, str) else "=…")
        if b"mergeCell" in xml or b"hidden" in xml:
            self._lay_out(grid, ElementTree.fromstring(xml))
        grid.lines = dict(sorted(grid.lines.items()))

    def _cells(self, sheet: Any) -> Iterator[Any]:
        for row in sheet.iter_rows():
            self._visits.add(1 + len(row))
            yield from (cell for cell in row if hasattr(cell, "row"))

    def _lay_out(self, grid: Grid, sheet: ElementTree.Element) -> None:
        """openpyxl tells what is merged or hidden only in the mode that makes an object of every merged cell."""
        number = 0
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            if row.get("hidden") in ("1", "true"):
                grid.hidden_lines.add(number)
        for columns in sheet.iterfind("{*}cols/{*}col"):
            if columns.get("hidden") in ("1", "true"):
                hidden = range(int(columns.attrib["min"]), min(int(columns.attrib["max"]), MAX_COLUMNS) + 1)
                self._visits.add(len(hidden))
                grid.hidden_places.update(hidden)
        for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
            left, top, right, bottom = (int(bound or 0) for bound in range_boundaries(merged.attrib["ref"]))
            grid.merge(top, left, bottom, right)
