"""Tells the kinds of workbook apart by their content, and reads each with its own reader.

No one library serves for all three: calamine gives `100%` as 1 and a formula's error as an empty cell.
"""

import re

from api.spreadsheets.archive import DAMAGED, counted, unpacked
from api.spreadsheets.faults import Unfit
from api.spreadsheets.grid import Grid
from api.spreadsheets.ods_file import read_ods

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_FLAT_ODS = re.compile(rb"<\?xml[^>]{0,100}>\s{0,10}<office:document\s")


def read_workbook(data: bytes) -> list[Grid] | None:
    """Its worksheets, of which the hidden ones are left empty. None if it is no workbook."""
    if not data.startswith((_ZIP, _OLD_OFFICE)) and not _FLAT_ODS.match(data):
        return None
    # Their libraries take 8 MB, and most servers never read a workbook.
    from api.spreadsheets.xls_file import read_xls
    from api.spreadsheets.xlsx_file import read_xlsx

    try:
        if data.startswith(_ZIP):
            parts = unpacked(data)
            return read_ods(parts["content.xml"]) if "content.xml" in parts else read_xlsx(parts)
        if data.startswith(_OLD_OFFICE):
            return read_xls(data)
        counted(data)
        return read_ods(data)
    except Unfit:
        raise
    except Exception as error:  # A damaged file can make the libraries raise nearly anything.
        raise Unfit(DAMAGED) from error
