"""Reads .xls files, as Excel 97 to 2003 saves them."""

import io
from collections.abc import Iterator
from datetime import timedelta

import olefile
import xlrd
from xlrd.biffh import XLRDError
from xlrd.sheet import Cell, Sheet

from api.spreadsheets.archive import DAMAGED, UNREAD
from api.spreadsheets.faults import Unfit
from api.spreadsheets.grid import Grid
from api.spreadsheets.stored import Visits, as_seen

_MORE_TABLES = slice(72, 76)
"""The header's count of further sector tables. No file under 6 MB needs one, and olefile would follow any number."""


def read_xls(data: bytes) -> list[Grid]:
    if any(data[_MORE_TABLES]):
        raise Unfit(DAMAGED)
    # xlrd can open the container too, but never returns from one whose sectors form a loop.
    with olefile.OleFileIO(raise_defects=olefile.DEFECT_INCORRECT) as container:
        container.open(io.BytesIO(data))
        name = next((name for name in ("Workbook", "Book") if container.exists(name)), None)
        records = container.openstream(name).read() if name else b""
    if not records.startswith(b"\x09"):
        raise Unfit(UNREAD)
    try:
        with xlrd.open_workbook(
            file_contents=records, formatting_info=True, on_demand=True, ragged_rows=True, logfile=io.StringIO()
        ) as book:
            return list(_grids(book))
    except XLRDError as error:
        raise Unfit(UNREAD) from error


def _grids(book: xlrd.Book) -> Iterator[Grid]:
    filled, visits = 0, Visits()
    for index in range(book.nsheets):
        sheet = book.sheet_by_index(index)
        visits.add(1_000 + sum(1 + sheet.row_len(row) for row in range(sheet.nrows)))
        grid = Grid(name=sheet.name, size=filled, hidden=bool(sheet.visibility))
        if not grid.hidden:
            _fill(grid, book, sheet)
        book.unload_sheet(index)
        filled = grid.size
        yield grid


def _fill(grid: Grid, book: xlrd.Book, sheet: Sheet) -> None:
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                grid.put(row + 1, column + 1, _text(book, sheet.cell(row, column)))
    grid.hidden_lines = {row + 1 for row, info in sheet.rowinfo_map.items() if info.hidden}
    grid.hidden_places = {column + 1 for column, info in sheet.colinfo_map.items() if info.hidden}
    for above, bottom, before, right in sheet.merged_cells:
        grid.merge(above + 1, before + 1, bottom, right)


def _text(book: xlrd.Book, cell: Cell) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[int(cell.value)]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return as_seen(bool(cell.value))
    known = book.format_map.get(book.xf_list[cell.xf_index or 0].format_key)
    number_format = (known.format_str if known else None) or ""
    if cell.ctype != xlrd.XL_CELL_DATE:
        return as_seen(cell.value, number_format)
    if "[h" in number_format.lower():
        return as_seen(timedelta(days=float(cell.value)))
    return as_seen(xlrd.xldate_as_datetime(float(cell.value), book.datemode))
