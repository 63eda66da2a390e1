"""Finds the header row, and says which field of a new character each column holds."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from api.spreadsheets.grid import Cell, Grid
from api.spreadsheets.vocabulary import CURRENT, FIELDS, FULL, HOURS, key_of, spellings, words_of
from tracker.rules.shapes import Field

HEADER_WITHIN = 50
"""The header is among the first so many filled rows."""
MAX_HEADERS = 200

_ASIDE = re.compile(r"[(\[][^()\[\]]*[)\]]")
_FULL, _CURRENT, _HOURS = FULL.keys(), CURRENT.keys(), HOURS.keys()


class Meaning(NamedTuple):
    """A pool such as stamina has two fields, and a header may or may not say which it means."""

    field: str
    which: Literal["full", "current", "unsaid"] = "unsaid"


@dataclass(frozen=True)
class Header:
    grid: Grid
    line: int
    meanings: dict[int, Meaning]

    @property
    def score(self) -> int:
        return len(set(self.meanings.values()))

    @property
    def cells(self) -> dict[int, Cell]:
        return self.grid.lines[self.line]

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

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self.pools = {name for name in fields if f"max_{name}" in fields}
        names = [name for name in fields if not name.startswith("max_") or name[4:] not in self.pools]
        names += ["status", "bitten", *(["ammo"] if "weapons" in fields else [])]
        self._fields = {key: name for name in names for key in spellings(name, FIELDS)}

    def meaning(self, header: str) -> Meaning | None:
        """An aside such as `(1-10)` is passed over, but never the unit of an infection's time."""
        header = header[:200]
        if found := self._plainly(header):
            return found
        found = self._plainly(_ASIDE.sub(" ", header))
        if found and found.field == "infection_hours" and key_of("".join(_ASIDE.findall(header))) not in _HOURS:
            return None
        return found

    def _plainly(self, header: str) -> Meaning | None:
        words = words_of(header)
        if field := self._fields.get("".join(words)):
            return Meaning(field)
        rest = [word for word in words if word not in _FULL and word not in _CURRENT]
        field = self._fields.get("".join(rest))
        if field in self.pools and field:
            return Meaning(field, "full" if _FULL.intersection(words) else "current")
        glued = self._fields.get("".join(words).removeprefix("max").removesuffix("max"))
        return Meaning(glued, "full") if glued and glued in self.pools else None

    def resembles(self, header: str) -> str | None:
        """The field that an unknown header looks like a slip for."""
        key = key_of(_ASIDE.sub(" ", header[:200]))
        close = difflib.get_close_matches(key, self._fields, n=1, cutoff=0.86) if len(key) > 4 else []
        return self._fields[close[0]] if close else None

    def header_of(self, grid: Grid) -> Header | None:
        """The row, or the column, that names the most fields. It must name the character."""
        headers = (self._read(one, line) for one in (grid, grid.turn()) for line in islice(one.lines, HEADER_WITHIN))
        named = (header for header in headers if Meaning("name") in header.meanings.values())
        return max(named, key=lambda header: header.score, default=None)

    def score(self, grid: Grid) -> int:
        header = self.header_of(grid)
        return header.score if header else 0

    def _read(self, grid: Grid, line: int) -> Header:
        cells = islice(sorted(grid.lines[line].items()), MAX_HEADERS)
        return Header(grid, line, {place: found for place, cell in cells if (found := self.meaning(cell.text))})
