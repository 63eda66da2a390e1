"""Unpacks a zipped workbook, within limits that a zip bomb cannot get round."""

import io
import zipfile

from api.spreadsheets.faults import TooLarge, Unfit, thousands
from tracker.language.phrases import say

MAX_UNPACKED = 6 * 1024 * 1024
MAX_PARTS = 1_000
MAX_TAGS = 500_000
"""Parsing costs by the tag, not by the byte. A cell has three or four."""

DAMAGED = say("This workbook is damaged. Open it, and save it again as .xlsx or CSV.")
TOO_MANY_CELLS = say("This workbook has too many cells. Copy the characters to a new one.")
UNREAD = say("This kind of file is not read. Save it as .xlsx, .ods or CSV, with no password.")
_PICTURES = ("xl/media/", "Pictures/", "Thumbnails/")


def unpacked(data: bytes) -> dict[str, bytes]:
    """Its parts by name, with no pictures. Sizes are counted, since a header can lie."""
    parts, room, tags = {}, MAX_UNPACKED, 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        names = packed.namelist()
        if not {"[Content_Types].xml", "content.xml"} & set(names) or "xl/workbook.bin" in names:
            raise Unfit(UNREAD)
        if len(names) > MAX_PARTS:
            raise TooLarge(say("A workbook can have {most} parts at most.", most=thousands(MAX_PARTS)))
        for name in dict.fromkeys(name for name in names if not name.startswith(_PICTURES)):
            if packed.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unfit(DAMAGED)
            with packed.open(name) as part:
                parts[name] = part.read(room + 1)
            if (room := room - len(parts[name])) < 0:
                raise TooLarge(
                    say("A workbook can unpack to {most} MB at most, pictures aside.", most=MAX_UNPACKED // 2**20)
                )
            tags = counted(parts[name], tags)
    return parts


def counted(xml: bytes, tags: int = 0) -> int:
    """Adds its tags to those seen so far, and refuses XML that would be dear to parse."""
    if (tags := tags + xml.count(b"<")) > MAX_TAGS:
        raise TooLarge(TOO_MANY_CELLS)
    if b"<!ENTITY" in xml.replace(b"\0", b""):
        raise Unfit(DAMAGED)
    return tags
