"""Makes one table of sheets of labelled values: one after another as forums keep them, or a worksheet each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from api.spreadsheets.cells import MAX_LIST
from api.spreadsheets.faults import TooLarge, Unfit, quoted, thousands
from api.spreadsheets.grid import Cell, Grid, Line
from api.spreadsheets.headers import MAX_HEADERS, Header, Lexicon, Meaning
from api.spreadsheets.vocabulary import key_of
from tracker.language.phrases import Value, say

MAX_LINES = 20_000
MAX_TEXT = 500_000

_NAME = Meaning("name")
_TAGS = "b|i|u|s|color|size|font|center|left|right|align|quote|code|list|url|spoiler|indent|hr|h[1-6]"
_MARKUP = re.compile(rf"\[/?(?:{_TAGS})(?:=[^\]]{{0,200}})?\]|\[\*\]|\[img\][^\[]{{0,500}}\[/img\]|\*\*|__|`", re.I)
_BULLET = re.compile(r"^(?:[-*+–•·>#]{1,6}\s+|[•·>]){1,5}")
_LABELLED = re.compile(r"([^:=：]{1,60})[:=：](?!//)(.*)", re.DOTALL)
_SPACED = re.compile(r"(.{1,40}?)(?:\s[-–—]\s|\s?\.{2,40}\s?|\s(?=[0-9]))(.+)", re.DOTALL)
_NEXT_LABEL = re.compile(r"(?:[,;|/]|\s[-–—•·]\s|\s)(?=([^\W\d][^,;|/:=]{0,30})[:=])")
_SEVERAL = re.compile(r"[,/&]| (?:and|und|et) ")
_LONGEST_SPLIT = 300


class Entry(NamedTuple):
    label: str
    """Empty for text that has none."""
    cell: Cell


@dataclass
class Cards(Grid):
    """Line 0 holds the labels, and each later line a character, whose cells keep their own places."""

    titles: dict[int, Value] = field(default_factory=dict)

    def line_name(self, line: int) -> Value:
        return self.titles[line or 1]

    def place_name(self, place: int) -> str:
        return str(self.lines[0][place].row)

    def cell(self, line: int, place: int) -> Cell:
        return self.lines[line].get(place) or Cell(0, 0, "")

    def where(self, line: int, place: int) -> Value:
        row = self.cell(line, place).row
        return say("row {row}", row=row) if row and self.name is None else self.line_name(line)


def as_lines(text: str) -> Grid:
    """A post with one cell a line, and without its BBCode or Markdown."""
    if len(text) > MAX_TEXT or len(lines := text.splitlines()) > MAX_LINES:
        limit = say("Sheets as text can have {lines} lines and {most} characters at most.")
        raise TooLarge(limit.given(lines=thousands(MAX_LINES), most=thousands(MAX_TEXT)))
    grid = Grid()
    for row, line in enumerate(lines, 1):
        # A spreadsheet that saves such lines pads them, and quotes those with a comma.
        if line := line.rstrip(",;\t "):
            line = line[1:-1].replace('""', '"') if line[0] == line[-1] == '"' else line
            grid.put(row, 1, _BULLET.sub("", _MARKUP.sub("", line).strip()))
    return grid


def _filled(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.cell.text]


class CardReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def one_after_another(self, grid: Grid, *, headlines: bool = False) -> Header | None:
        """With `headlines`, and where no label says "Name", the line above each sheet is the name."""
        entries = self._entries(grid)
        if headlines and not self._names(entries):
            entries = list(self._headlined(entries))
        if not self._names(_filled(entries)):
            return None
        cards = self._split([entry for entry in entries if entry.label], grid)
        table = self._table([(say("row {row}", row=card[0].cell.row), card) for card in cards], None)
        left_out = say("Left out {line}: {why}.", why=say("it has no label"))
        loose = (entry.cell for entry in entries if not entry.label and key_of(entry.cell.text))
        table.notes = [*grid.notes, *(left_out.given(line=say("row {row}", row=cell.row)) for cell in loose)]
        table.hidden_lines = {n for n, card in enumerate(cards, 1) if card[0].cell.row in grid.hidden_lines}
        return self._lexicon.header_at(table, 0)

    def a_worksheet_each(self, worksheets: list[tuple[Grid, Header | None]]) -> dict[str, list[Entry]]:
        """The one character of each worksheet that has one. If none gives a name, they have their worksheets'."""
        cards = {grid.name or "": self._card_of(grid, header) for grid, header in worksheets}
        cards = {name: card for name, card in cards.items() if self._meanings(_filled(card)) - {_NAME}}
        if named := {name: card for name, card in cards.items() if self._names(_filled(card))}:
            return named
        return {name: [Entry("Name", Cell(1, 1, name)), *card] for name, card in cards.items()}

    def together(self, cards: dict[str, list[Entry]]) -> Header:
        titled: list[tuple[Value, list[Entry]]]
        titled = [(say("worksheet {name}", name=quoted(name)), card) for name, card in cards.items()]
        return self._lexicon.header_at(self._table(titled, ""), 0)

    def _card_of(self, grid: Grid, header: Header | None) -> list[Entry]:
        if not (header and header.score > 1 and header.names):
            return [entry for entry in self._entries(grid) if entry.label]
        row = header.grid.lines[min(header.names)]
        titles = {
            place: "Name" if header.meanings.get(place) == _NAME else header.title(place) for place in header.cells
        }
        return [Entry(title, row[place]) for place, title in titles.items() if place in row]

    def _meanings(self, entries: Iterable[Entry]) -> set[Meaning]:
        return {meaning for entry in entries if (meaning := self._lexicon.meaning(entry.label))}

    def _names(self, entries: Iterable[Entry]) -> bool:
        return _NAME in self._meanings(entries)

    def _key(self, label: str) -> object:
        """The same for `Vie` and `PV`."""
        return self._lexicon.meaning(label, loosely=False) or (self._lexicon.meaning(label) or key_of(label),)

    def _entries(self, grid: Grid) -> list[Entry]:
        """A label with nothing beside it takes the line below it, or all the lines of a list."""
        entries: list[Entry] = []
        waiting, last = "", 0
        for number, row in grid.lines.items():
            waiting, last = waiting if number == last + 1 else "", number
            for entry in self._in_row(row):
                if waiting and len(row) == 1 and not entry.label:
                    if not entries[-1].cell.text:
                        entries.pop()
                    entries.append(Entry(waiting, entry.cell))
                    waiting = waiting if self._lexicon.takes_a_list(waiting) else ""
                else:
                    entries.append(entry)
                    waiting = "" if entry.cell.text else entry.label
        return entries

    def _in_row(self, row: Line) -> Iterator[Entry]:
        cells = [cell for _, cell in sorted(row.items(), reverse=True)]
        while cells:
            cell = cells.pop()
            is_label = cell.text.endswith(":") or self._lexicon.meaning(cell.text)
            if not cell.text.endswith(":") and (found := self._in_text(cell)):
                yield from found
            elif cells and (is_label or len(row) == 2) and not self._lexicon.meaning(cells[-1].text):
                yield Entry(cell.text.rstrip(": \xa0\u202f"), cells.pop())
            elif is_label:
                yield from self._unpacked(cell.text.rstrip(": \xa0\u202f"), "", cell)
            else:
                yield Entry("", cell)

    def _in_text(self, cell: Cell) -> list[Entry]:
        """`Life: 80 | Combat: 12` holds two entries, and `Life 80` one."""
        if not (found := _LABELLED.fullmatch(cell.text)):
            spaced = _SPACED.fullmatch(cell.text)
            known = spaced and self._lexicon.meaning(spaced[1]) not in (None, _NAME)
            return self._unpacked(spaced[1], spaced[2], cell) if spaced and known else []
        entries, label, rest = [], found[1], found[2]
        while following := self._next_label(label, rest):
            entries += self._unpacked(label, rest[: following.start()].rstrip(" ,;|/-–—•·"), cell)
            label, rest = following[1], rest[following.end(1) + 1 :]
        return entries + self._unpacked(label, rest, cell)

    def _next_label(self, label: str, text: str) -> re.Match[str] | None:
        """Any label after a bar. One that we know after a field, a number or a comma, but not within prose."""
        for found in _NEXT_LABEL.finditer(text if len(text) <= _LONGEST_SPLIT else ""):
            if before := text[: found.end()].strip():
                apart = not before[-1].isalpha() or self._lexicon.meaning(label)
                if before.endswith("|") or (apart and self._lexicon.meaning(found[1])):
                    return found
        return None

    def _unpacked(self, label: str, text: str, cell: Cell) -> list[Entry]:
        """`Nom, âge: Mira, 31` holds two entries."""
        labels = _SEVERAL.split(label)
        texts = re.split(r"[,/&]", text, maxsplit=len(labels) - 1) if len(labels) > 1 else [text]
        meanings = [self._lexicon.meaning(one) for one in labels]
        if self._lexicon.meaning(label) or not any(meanings) or (len(texts) < len(labels) and meanings[0] != _NAME):
            labels, texts = [label], [text]
        return [Entry(one.strip(), cell._replace(text=its.strip())) for one, its in zip(labels, texts, strict=False)]

    def _headlined(self, entries: list[Entry]) -> Iterator[Entry]:
        """A line with no label is a name if it is the first above fields, or if those below it were given already."""
        seen: set[Meaning] = set()
        for index, entry in enumerate(entries):
            if not entry.label and key_of(entry.cell.text):
                following = entries[index + 1 : index + MAX_HEADERS]
                below = self._meanings(takewhile(lambda one: one.label or not key_of(one.cell.text), following))
                if below and (not seen or below & seen):
                    entry, seen = Entry("Name", entry.cell), set()
                seen |= below
            yield entry

    def _split(self, entries: list[Entry], grid: Grid) -> list[list[Entry]]:
        """A sheet ends where its first label, or a field that it has already, comes again."""
        cards: list[list[Entry]] = [[]]
        seen: set[object] = set()
        opener = self._key(entries[0].label)
        for entry in entries:
            key, meaning = self._key(entry.label), self._lexicon.meaning(entry.label)
            single = meaning and not self._lexicon.takes_a_list(entry.label)
            if key in seen and (single or key == opener):
                cards.append(self._taken_back(cards[-1], entry, grid))
                seen = {self._key(one.label) for one in cards[-1]}
            cards[-1].append(entry)
            seen.add(key)
        return cards

    def _taken_back(self, card: list[Entry], entry: Entry, grid: Grid) -> list[Entry]:
        """Removes from a sheet the lines that open the next: those since the last gap, unless they hold its name."""
        rows = [one.cell.row for one in (*card, entry)]
        gaps = [index for index in range(1, len(rows)) if rows[index] - 1 not in grid.lines]
        if not gaps or self._names(card[gaps[-1] :]) or self._names(card[:1]):
            return []
        taken, card[gaps[-1] :] = card[gaps[-1] :], []
        return taken

    def _table(self, cards: list[tuple[Value, list[Entry]]], name: str | None) -> Cards:
        table, places = Cards(name=name, lines={0: {}}), dict[object, int]()
        for line, (title, card) in enumerate(cards, 1):
            table.titles[line], row = title, dict[int, Cell]()
            for label, cell in card:
                if not cell.text:
                    continue
                place = places.setdefault(self._key(label), len(places) + 1)
                if place > MAX_HEADERS:
                    raise Unfit(say("The sheets can have {most} different labels at most.", most=MAX_HEADERS))
                table.lines[0].setdefault(place, cell._replace(text=label))
                if place not in row:
                    row[place] = cell
                elif self._lexicon.meaning(label):
                    # A list grows. Anything else is then no number, and is refused.
                    row[place] = row[place]._replace(text=f"{row[place].text}, {cell.text}"[: MAX_LIST + 1])
            if row:
                table.lines[line] = row
        return table
