"""From an uploaded file to the characters in it. The kind of file is told by its content, not by its name."""

from api.spreadsheets.csv_file import read_csv
from api.spreadsheets.faults import Unfit, quoted
from api.spreadsheets.grid import Grid
from api.spreadsheets.headers import Header, Lexicon
from api.spreadsheets.roster import Roster, entry_fields
from api.spreadsheets.vocabulary import key_of
from api.spreadsheets.workbook import read_workbook
from projections.telling.catalogue import Catalogue
from projections.telling.phrases import Series, joined, say
from tracker.rules.campaign.v1.state import Campaign
from tracker.rules.rulebook import Rulebook

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def read_roster(book: Rulebook, campaign: Campaign, data: bytes, worksheet: str | None, language: Catalogue) -> Roster:
    lexicon = Lexicon(entry_fields(book))
    try:
        roster = Roster(book, campaign, lexicon, _header(lexicon, _grids(lexicon, data, worksheet)), language)
        roster.read()
    except Unfit as unfit:
        raise unfit.refusal(language) from None
    return roster


def _grids(lexicon: Lexicon, data: bytes, worksheet: str | None) -> list[Grid]:
    if not data.strip():
        raise Unfit(say("The file is empty."))
    if data.startswith(_OLD_OFFICE):
        raise Unfit(say("This is an old .xls file, or one with a password. Save it as .xlsx or CSV, with none."))
    return _chosen(read_workbook(data), worksheet) if data.startswith(_ZIP) else [read_csv(data, lexicon.score)]


def _chosen(grids: list[Grid], worksheet: str | None) -> list[Grid]:
    if worksheet is None:
        return grids
    named = [grid for grid in grids if grid.name == worksheet]
    if found := named or [grid for grid in grids if key_of(grid.name or "") == key_of(worksheet)]:
        return found
    raise Unfit(say("Must be one of: {names}.", names=_names(grids)), "worksheet")


def _header(lexicon: Lexicon, grids: list[Grid]) -> Header:
    headers = [header for grid in grids if (header := lexicon.header_of(grid))]
    if not headers:
        raise Unfit(say("There is no header row: one of its cells must be “Name”, or “Nom”."))
    # A worksheet that only lists names beside something else, such as players' addresses, is not the party.
    parties = [header for header in headers if header.score > 1] or headers
    if len(parties) > 1:
        names = _names([header.grid for header in parties])
        several = say("Several worksheets hold characters: {names}. Name one, or save it on its own.", names=names)
        raise Unfit(several, "worksheet")
    return parties[0]


def _names(grids: list[Grid]) -> Series:
    return joined(", ", (quoted(grid.name or "") for grid in grids[:20]))
