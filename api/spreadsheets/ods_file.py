"""Reads the XML of .ods and .fods files, as LibreOffice saves them."""

import re
from collections.abc import Iterator
from datetime import timedelta
from xml.etree.ElementTree import Element, fromstring

from api.spreadsheets.archive import MAX_UNPACKED, TOO_MANY_CELLS
from api.spreadsheets.faults import TooLarge
from api.spreadsheets.grid import MAX_COLUMNS, Grid
from api.spreadsheets.stored import Visits, as_seen

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_DURATION = re.compile(r"PT([0-9]{1,6})H([0-9]{1,2})M.*")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}


def read_ods(xml: bytes) -> list[Grid]:
    return list(_Reader().grids(fromstring(xml)))


class _Reader:
    def __init__(self) -> None:
        self._visits, self._letters = Visits(), 0

    def grids(self, document: Element) -> Iterator[Grid]:
        hidden = {
            style.get(f"{_STYLE}name")
            for style in document.iterfind(f"*/{_STYLE}style")
            if style.find(f"*[@{_TABLE}display='false']") is not None
        }
        filled = 0
        for table in document.iterfind(f"{_OFFICE}body/*/{_TABLE}table"):
            grid = Grid(name=table.get(f"{_TABLE}name", ""), size=filled)
            grid.hidden = table.get(f"{_TABLE}style-name", "") in hidden
            if not grid.hidden:
                self._fill(grid, table)
            filled = grid.size
            yield grid

    def _fill(self, grid: Grid, table: Element) -> None:
        merged = []
        for columns, column in _numbered(table.iter(f"{_TABLE}table-column"), "columns"):
            if _is_hidden(column):
                self._visits.add(len(columns[:MAX_COLUMNS]))
                grid.hidden_places.update(columns[:MAX_COLUMNS])
        for rows, row in _numbered(table.iter(f"{_TABLE}table-row"), "rows"):
            self._visits.add(1 + len(row))
            for columns, cell in _numbered(iter(row), "columns"):
                if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell).strip()):
                    self._repeat(grid, rows, columns, text)
                    if _is_hidden(row):
                        grid.hidden_lines.update(rows)
                    down, across = (_count(cell, f"{what}-spanned") - 1 for what in ("rows", "columns"))
                    merged.append((rows[0], columns[0], rows[0] + down, columns[0] + across))
        for bounds in merged:
            grid.merge(*bounds)

    def _repeat(self, grid: Grid, rows: range, columns: range, text: str) -> None:
        """Equal neighbours are stored once, so a small file can claim any number of them."""
        self._visits.add(len(rows) * len(columns))
        self._letters += len(rows) * len(columns) * len(text)
        if self._letters > MAX_UNPACKED:
            raise TooLarge(TOO_MANY_CELLS)
        for row in rows:
            for column in columns:
                grid.put(row, column, text)


def _numbered(elements: Iterator[Element], what: str) -> Iterator[tuple[range, Element]]:
    """Each with the numbers of the rows, or the columns, that it stands for."""
    start = 1
    for element in elements:
        stop = start + _count(element, f"{what}-repeated")
        yield range(start, stop), element
        start = stop


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"


def _text(cell: Element) -> str:
    kind = cell.get(f"{_OFFICE}value-type")
    if kind in ("float", "currency", "percentage"):
        return as_seen(float(cell.attrib[f"{_OFFICE}value"]), "%" if kind == "percentage" else "")
    if kind in ("boolean", "date"):
        return cell.attrib[f"{_OFFICE}{kind}-value"]
    if kind == "time" and (found := _DURATION.fullmatch(cell.get(f"{_OFFICE}time-value", ""))):
        return as_seen(timedelta(hours=int(found[1]), minutes=int(found[2])))
    # A comment's paragraphs lie deeper, and are not the cell's.
    paragraphs = cell.findall(f"{_TEXT}p")
    text = "\n".join(map(_words, paragraphs))
    if cell.get(f"{_CALC}value-type") == "error" and not text.startswith("#"):
        return "#VALUE!"
    return "=…" if kind is None and not paragraphs and cell.get(f"{_TABLE}formula") else text


def _words(element: Element) -> str:
    inner = "".join((_SPACES.get(child.tag) or _words(child)) + (child.tail or "") for child in element)
    return (element.text or "") + inner
