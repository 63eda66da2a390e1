"""Finds the header row, and says which field of a new character each column holds."""

import difflib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from api.spreadsheets.cells import plain
from api.spreadsheets.dialect import Dialect
from api.spreadsheets.grid import Grid, Line
from api.spreadsheets.vocabulary import CORNER, CURRENT, FULL, HEALTH, HOURS, LOOSE, key_of, spellings, words_of
from tracker.rules.shapes import Field

HEADER_WITHIN = 50
"""The header is among the first so many filled rows."""
MAX_HEADERS = 200

_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_FULL, _CURRENT, _HOURS = FULL.keys(), CURRENT.keys(), HOURS.keys()
_CORNER = CORNER.keys()
_WHICH = _FULL | _CURRENT
ABOUT = {"status": "text", "bitten": "bool", "dead": "bool", "alive": "bool"}
"""Columns that are no fields of a new character, but say something about them."""


class Meaning(NamedTuple):
    """A pool such as stamina has two fields, and a header may or may not say which it means."""

    field: str
    which: Literal["full", "current", "unsaid"] = "unsaid"


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    """Of a header in two rows, the lower."""
    cells: Line
    meanings: dict[int, Meaning]

    @property
    def score(self) -> int:
        return len(set(self.meanings.values()))

    @property
    def body(self) -> list[int]:
        return [line for line in self.grid.lines if line > self.line]

    @property
    def has_names(self) -> bool:
        return Meaning("name") in self.meanings.values()

    @property
    def names(self) -> dict[int, str]:
        """What stands under "Name", by line."""
        place = next(place for place, meaning in self.meanings.items() if meaning.field == "name")
        return {line: cell.text for line in self.body if (cell := self.grid.lines[line].get(place))}

    def title(self, place: int) -> str:
        return " ".join(self.cells[place].text.split())[:60] if place in self.cells else ""

    def lowest_title(self, place: int) -> str:
        """In full. Of a header in two rows, the lower one's, unless that is empty."""
        return self.grid.text(self.line, place) or (plain(self.cells[place].text) if place in self.cells else "")

    def field_at(self, place: int) -> str:
        """With `Stamina` beside `Current stamina`, the first is the maximum."""
        field, which = self.meanings[place]
        full = which == "full" or (which == "unsaid" and Meaning(field, "current") in self.meanings.values())
        return f"max_{field}" if full else field

    def stands_alone(self, place: int) -> bool:
        """A pool's only column, with no word on which value it holds, holds both."""
        meaning = self.meanings[place]
        return meaning.which == "unsaid" and [one.field for one in self.meanings.values()].count(meaning.field) == 1


class Lexicon:
    """The headers that one game's `add_character` gives a meaning to."""

    def __init__(self, fields: Mapping[str, Field], dialect: Dialect) -> None:
        self.dialect = dialect
        self.pools = {name for name in fields if f"max_{name}" in fields}
        names = [name for name in fields if not name.startswith("max_") or name[4:] not in self.pools]
        names += [*ABOUT, *dialect.extra_numbers]
        self._lists = {name for name, field in fields.items() if field.shape.form in ("tuple", "dict")}
        self._fields = {key: name for name in names for key in spellings(name, dialect.fields)}
        loose = LOOSE | dict.fromkeys(dialect.vital, HEALTH)
        self._loose = {key: name for name in names if name in loose for key in spellings(name, loose)} | self._fields
        self.meaning = lru_cache(maxsize=4_096)(self._meaning)

    def _meaning(self, header: str, *, loosely: bool = True) -> Meaning | None:
        """An aside such as `(1-10)` is passed over, but never the unit of an infection's time."""
        header, known = header[:200], self._loose if loosely else self._fields
        if found := self._plainly(header, known):
            return found
        found = self._plainly(_ASIDE.sub(" ", header), known)
        if found and found.field == "infection_hours" and key_of("".join(_ASIDE.findall(header))) not in _HOURS:
            return None
        return found

    def _plainly(self, header: str, known: Mapping[str, str]) -> Meaning | None:
        words = words_of(header)
        if field := known.get(key := "".join(words)):
            return Meaning(field)
        field = known.get("".join(word for word in words if word not in _WHICH))
        if field in self.pools and field:
            full, current = _FULL.intersection(words), _CURRENT.intersection(words)
            return Meaning(field, "unsaid" if full and current else "full" if full else "current")
        for word in ("max", "current", "cur"):
            if (glued := known.get(key.removeprefix(word).removesuffix(word))) and glued in self.pools:
                return Meaning(glued, "full" if word in _FULL else "current")
        return None

    def takes_a_list(self, header: str) -> bool:
        return (found := self.meaning(header)) is not None and found.field in self._lists

    def resembles(self, header: str) -> str | None:
        """The field that an unknown header looks like a slip for."""
        key = key_of(_ASIDE.sub(" ", header[:200]))
        close = difflib.get_close_matches(key, self._fields, n=1, cutoff=0.86) if len(key) > 4 else []
        return self._fields[close[0]] if close else None

    def header_of(self, grid: Grid) -> Header | None:
        """The row, or the column, that names the most fields. It must head the names, or leave a corner for them."""
        headers = [header for one in (grid, grid.turn()) for header in self._candidates(one)]
        named = [header for header in headers if header.has_names]
        if not any(header.score > 1 for header in named):
            named += filter(None, map(_cornered, headers))
        return max(named, key=lambda header: header.score, default=None)

    def score(self, grid: Grid) -> int:
        header = self.header_of(grid)
        return header.score if header else 0

    def header_at(self, grid: Grid, line: int, cells: Line | None = None) -> Header:
        cells = dict(grid.lines[line] if cells is None else cells)
        texts = {place: cells[place].text for place in sorted(cells)[:MAX_HEADERS]}
        for place, text in texts.items():
            # In `Life, Max` the second is the first's maximum.
            before = texts.get(place - 1, "")
            if key_of(text) in _FULL and (pool := self.meaning(before)) and pool.field in self.pools:
                cells[place] = cells[place]._replace(
                    text=f"{before} {text}" if pool.which == "unsaid" else f"{pool.field} {text}"
                )
        meanings = {place: found for place in texts if (found := self.meaning(cells[place].text, loosely=False))}
        own = set(meanings.values())
        for place in texts.keys() - meanings.keys():
            found = self.meaning(cells[place].text)
            if found and found not in own and (found.which != "unsaid" or found.field not in dict(own)):
                meanings[place] = found
        return Header(grid, line, cells, meanings)

    def _candidates(self, grid: Grid) -> Iterator[Header]:
        above = None
        for line in islice(grid.lines, HEADER_WITHIN):
            yield (header := self.header_at(grid, line))
            if above and above.line == line - 1 and (above.meanings or _qualifies(above)) and _continues(above, header):
                yield self.header_at(grid, line, self._stacked(grid.lines[above.line], grid.lines[line]))
            above = header

    def _stacked(self, upper: Line, lower: Line) -> Line:
        """Two rows as one: `HP` over `Current` and `Max`, or `Skills` over `Combat` and `Climbing`."""
        cells, over = {}, ""
        for place in sorted(upper | lower)[:MAX_HEADERS]:
            over = upper[place].text if place in upper else over
            cell = lower.get(place) or upper[place]
            if place in lower and (key_of(cell.text) in _WHICH or key_of(over) in _WHICH):
                cell = cell._replace(text=f"{over} {cell.text}")
            elif not self.meaning(cell.text) and place in upper:
                cell = upper[place]
            cells[place] = cell
        return cells


def _continues(upper: Header, lower: Header) -> bool:
    """Whether the lower row is more of the header, and no character."""
    if any(cell.text[0].isdigit() for cell in lower.cells.values()):
        return False
    for place, meaning in upper.meanings.items():
        if meaning.field == "name" and place in lower.cells and lower.meanings.get(place) != meaning:
            return False
    return bool(lower.meanings) or _qualifies(lower)


def _qualifies(header: Header) -> bool:
    return any(key_of(cell.text) in _WHICH for cell in islice(header.cells.values(), MAX_HEADERS))


def _cornered(header: Header) -> Header | None:
    """The names stand before the first field, under an empty corner."""
    if header.has_names or not header.meanings:
        return None
    below = header.grid.lines.get(next((line for line in header.grid.lines if line > header.line), 0), {})
    for place in sorted((place for place in below if place < min(header.meanings)), reverse=True):
        empty = place not in header.cells or key_of(header.cells[place].text) in _CORNER
        if empty and any(letter.isalpha() for letter in below[place].text[:100]):
            cells = {place: below[place]._replace(text="")} | header.cells
            return replace(header, cells=cells, meanings={place: Meaning("name"), **header.meanings})
    return None
