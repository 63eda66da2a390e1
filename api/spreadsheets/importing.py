"""From an uploaded file to the characters in it. The kind of file is told by its content, not by its name."""

from api.spreadsheets.cards import CardReader, as_lines
from api.spreadsheets.columns import Choices
from api.spreadsheets.csv_file import best_score, read_csv
from api.spreadsheets.decoding import decoded
from api.spreadsheets.faults import Unfit, quoted
from api.spreadsheets.games import dialect_of
from api.spreadsheets.grid import Grid
from api.spreadsheets.headers import Header, Lexicon, Meaning
from api.spreadsheets.roster import Roster, entry_fields
from api.spreadsheets.vocabulary import key_of
from api.spreadsheets.whole_sheet import WholeSheet
from api.spreadsheets.workbook import read_workbook
from tracker.language.phrases import Catalogue, Series, joined, say
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState

_NO_HEADER = say("There is no header row: one of its cells must be “Name”, or “Nom”.")
_NAME = Meaning("name")
_SAMPLE = 16 * 1024


def read_roster(
    book: Rulebook, campaign: CampaignState, data: bytes, worksheet: str | None, language: Catalogue, choices: Choices
) -> Roster:
    lexicon = Lexicon(entry_fields(book), dialect_of(book, campaign.library))
    try:
        given = (book, campaign, lexicon, _header(lexicon, data, worksheet), language)
        roster = WholeSheet(*given, choices) if book.version > 1 else Roster(*given)
        roster.read()
    except Unfit as unfit:
        raise unfit.refusal(language) from None
    return roster


def _header(lexicon: Lexicon, data: bytes, worksheet: str | None) -> Header:
    if not data.strip():
        raise Unfit(say("The file is empty."))
    if (grids := read_workbook(data)) is None:
        text, notes = decoded(data)
        header = _in_text(lexicon, text)
    else:
        header, used = _in_workbook(lexicon, _chosen([grid for grid in grids if not grid.hidden], worksheet))
        unused = [grid for grid in grids if (grid.hidden or grid.lines) and grid.name not in used and not worksheet]
        notes = [say("Worksheets that are left out: {names}.", names=_names(unused))] if unused else []
    header.grid.notes[:0] = notes
    return header


def _in_text(lexicon: Lexicon, text: str) -> Header:
    """A table, unless reading it as a forum's post finds more fields."""
    reader, as_table = CardReader(lexicon), best_score(text, lexicon.score)
    post = reader.one_after_another(as_lines(text[:_SAMPLE]), headlines=not as_table)
    # `Nom, âge: Mira, 31` has one field either way.
    labelled = ":" in text.lstrip().partition("\n")[0]
    if post and post.score >= max(as_table, 1 if labelled else 2) and not _has_separators(post):
        header = reader.one_after_another(as_lines(text), headlines=not as_table)
    else:
        header = _in_grid(lexicon, read_csv(text, lexicon.score))
    if header is None:
        raise Unfit(_NO_HEADER)
    return header


def _has_separators(post: Header) -> bool:
    """`Name:;Ana;Ben` is a row of a table."""
    return any(name[0] in ",;|" or "\t" in name for name in post.names.values())


def _in_grid(lexicon: Lexicon, grid: Grid) -> Header | None:
    """A table, unless the cells are labels with their values beside them."""
    table, reader = lexicon.header_of(grid), CardReader(lexicon)
    if table is None:
        cards = reader.one_after_another(grid)
        return cards if cards and cards.score > 1 else None
    alone = table.grid.turned and len(table.names) == 1
    if alone and list(table.meanings.values()).count(_NAME) > 1:
        return reader.one_after_another(grid) or table
    if alone or any(lexicon.meaning(name.partition(":")[0]) not in (None, _NAME) for name in table.names.values()):
        cards = reader.one_after_another(grid)
        return cards if cards and cards.score > table.score else table
    return table


def _in_workbook(lexicon: Lexicon, grids: list[Grid]) -> tuple[Header, list[str | None]]:
    """With the names of the worksheets that it comes from."""
    found = [(grid, _in_grid(lexicon, grid)) for grid in grids]
    # A worksheet that only lists names beside something else, such as players' addresses, is not the party.
    parties = [(grid, header) for grid, header in found if header and header.score > 1]
    if not any(len(header.names) > 1 for _, header in parties):
        reader = CardReader(lexicon)
        cards = reader.a_worksheet_each(found)
        if len(cards) > 1 or (cards and not any(header and header.names for _, header in found)):
            return reader.together(cards), list(cards)
        parties = [(grid, header) for grid, header in parties if header.names] or parties
    parties = parties or [(grid, header) for grid, header in found if header]
    if not parties:
        raise Unfit(_NO_HEADER)
    if len(parties) > 1:
        names = _names([grid for grid, _ in parties])
        several = say("Several worksheets hold characters: {names}. Name one, or save it on its own.", names=names)
        raise Unfit(several, "worksheet")
    return parties[0][1], [parties[0][0].name]


def _chosen(grids: list[Grid], worksheet: str | None) -> list[Grid]:
    if worksheet is None:
        return grids
    named = [grid for grid in grids if grid.name == worksheet]
    if found := named or [grid for grid in grids if key_of(grid.name or "") == key_of(worksheet)]:
        return found
    raise Unfit(say("Must be one of: {names}.", names=_names(grids)), "worksheet")


def _names(grids: list[Grid]) -> Series:
    return joined(", ", (quoted(grid.name or "") for grid in grids[:20]))
