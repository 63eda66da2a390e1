"""Tells the rows that are characters from the others: totals, headings, remarks, blank rows and the dead."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from api.spreadsheets import cells
from api.spreadsheets.cards import Cards
from api.spreadsheets.faults import quoted
from api.spreadsheets.headers import Header
from api.spreadsheets.vocabulary import ABLE, FIELDS, GONE, GROUP, HOURS, NO, NPCS, TOTAL, UNITS, YES, key_of, words_of
from tracker.language.phrases import Phrase, say

_ABLE, _GONE, _TOTAL, _NPCS, _YES, _NO = (words.keys() for words in (ABLE, GONE, TOTAL, NPCS, YES, NO))
_BITTEN = FIELDS["bitten"].keys()
_GROUP = GROUP.keys() | _NPCS
_DECORATION = {"", *UNITS.keys(), *HOURS.keys()}
_REMARK = re.compile(r"[#*†(]|//|.{2,30}: |.{60}")
_DRESSED = re.compile(r"[-=–—_~\[<].*|.*:")
_WHOLE = re.compile("[0-9]{1,9}")


class Sifter:
    def __init__(
        self, header: Header, places: Mapping[str, int], note: Callable[[Phrase], None], is_known: Callable[[str], bool]
    ) -> None:
        """`is_known` says whether a row with this name would update a character."""
        self._is_known = is_known
        self._header, self._grid, self._places, self._note = header, header.grid, places, note
        self._rows = {line: self._read(line) for line in header.body}
        self._has_values = any("name" in row and len(row) > 1 for row in self._rows.values())
        self._sums: Counter[str] = Counter()
        for row in self._rows.values():
            self._sums.update(_numbers(row))
        self._of_totals = _TOTAL.union(_GROUP, *(words_of(header.title(place)) for place in places.values()))
        self._heading, self._found = "", 0

    def characters(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each one's line, and the values that the heading above it implies. Notes all else that holds something."""
        for line, row in self._rows.items():
            if self._is_blank(line) or self._is_header(row):
                continue
            if why := self._why_not(line, row):
                self._note(say("Left out {line}: {why}.", line=self._grid.line_name(line), why=why))
                continue
            self._found += 1
            if doubt := self._doubt(row):
                self._note(doubt.given(name=quoted(row.get("name", ""))))
            yield line, {"npc": True} if key_of(self._heading) in _NPCS and "npc" not in row else {}

    def _read(self, line: int) -> dict[str, str]:
        """Its fields' texts. An unticked box says nothing, since whole columns are filled with them."""
        found = self._grid.lines[line]
        row = {field: found[place].text for field, place in self._places.items() if place in found}
        others = {field: text for field, text in row.items() if field not in ("name", "alive")}
        if all(cells.is_unfilled(text) and ("name" not in row or not text.isdigit()) for text in others.values()):
            return {field: text for field, text in row.items() if field not in others}
        return row

    def _is_blank(self, line: int) -> bool:
        return self._rows[line].keys() <= {"alive"} and all(
            cells.is_unfilled(cell.text) for cell in self._grid.lines[line].values()
        )

    def _is_header(self, row: Mapping[str, str]) -> bool:
        titles = (key_of(self._header.title(self._places[field])) for field in row)
        return len(row) > 1 and all(key_of(text) == title for text, title in zip(row.values(), titles, strict=True))

    def _why_not(self, line: int, row: Mapping[str, str]) -> Phrase | None:
        found = self._grid.lines[line]
        name, first = row.get("name", ""), found[min(found)].text
        if all(key_of(cell.text) in _DECORATION for cell in found.values()):
            return say("it holds no character")
        if "status" not in row and self._is_total(name or first, row):
            return say("it is a total")
        # An update may hold nothing but a `no`, a 0 or a dash.
        if not (isinstance(self._grid, Cards) or (len(found) > 1 and self._is_known(name))):
            lone = sum(not cells.is_unfilled(cell.text) for cell in found.values()) == 1
            if lone and self._is_heading(line, first):
                self._heading = first
                return say("{text} is a heading", text=quoted(first))
            if len(found) == 1 and len(self._places) > 1 and self._is_remark(line, first):
                return say("it holds no character")
        if not row:
            return say("it holds no character")
        if status := self._gone(row):
            return say("{name} is {status}", name=quoted(name), status=quoted(status))
        return None

    def _is_total(self, name: str, row: Mapping[str, str]) -> bool:
        """By its words alone, as `Party total`; or by one word and its numbers. `Average Joe` is a character."""
        words = {word for word in words_of(name) if not word.isdigit()}
        if key_of(name) in _TOTAL or (words & _TOTAL and words <= self._of_totals) or name in ("Σ", "∑", "Ø"):
            return len(self._rows) > 1
        return bool(words & (_TOTAL | _GROUP)) and self._adds_up(row)

    def _adds_up(self, row: Mapping[str, str]) -> bool:
        numbers = {field: number for field, number in _numbers(row).items() if number}
        return len(self._rows) > 2 and bool(numbers) and all(2 * n == self._sums[f] for f, n in numbers.items())

    def _is_heading(self, line: int, text: str) -> bool:
        """A lone cell among fuller rows, which names a group, looks like a title, or opens a block of them."""
        if not self._has_values:
            return False
        words = words_of(text)
        if key_of(text) in _GROUP | _GONE | _ABLE or _GROUP.intersection(words) or _DRESSED.fullmatch(text):
            return True
        opens = bool(self._heading) or line - 1 not in self._rows
        return line in self._grid.banners or (opens and len(self._rows.get(line + 1, ())) > 2)

    def _is_remark(self, line: int, text: str) -> bool:
        """A lone cell that reads like a note, or that stands apart below the table."""
        apart = line - 1 not in self._grid.lines and self._found > 0 and " " in text
        return bool(_REMARK.match(text)) or (apart and line == next(reversed(self._rows)))

    def _gone(self, row: Mapping[str, str]) -> str | None:
        """The words that say that this character is out of the game."""
        status = row.get("status", "")
        if key_of(re.split(r"[(,:]| [-–—] ", status)[0]) in _GONE or status.startswith(("†", "✝", "☠", "💀")):
            return status
        if key_of(row.get("dead", "")) in _YES | _GONE or row.get("dead", "").startswith(tuple(cells.TICKS)):
            return self._header.title(self._places["dead"])
        if key_of(row.get("alive", "")) in _NO | _GONE:
            return f"{self._header.title(self._places['alive'])}: {row['alive']}"
        return self._heading if key_of(self._heading) in _GONE and not status else None

    def _doubt(self, row: Mapping[str, str]) -> Phrase | None:
        """What is worth a look about a row that is imported."""
        status = row.get("status", "")
        if _BITTEN.intersection(words_of(status)) and key_of(status) not in _ABLE:
            if "infection_hours" in row and not cells.is_unfilled(row["infection_hours"]):
                return None
            unbitten = say("{name} is {status}, but is entered unbitten. Give the hours left as “Infection hours”.")
            return unbitten.given(status=quoted(status))
        untaken = say("{name} is {status}. That is not taken over: only the numbers count.")
        if status and key_of(status) not in _ABLE and not cells.says_nothing(status):
            return untaken.given(status=quoted(status))
        if (dead := row.get("dead")) and not cells.is_unfilled(dead):
            return untaken.given(status=quoted(f"{self._header.title(self._places['dead'])}: {dead}"))
        if row.keys() == {"name"} and self._has_values and not self._is_known(row["name"]):
            return say("{name} has only a name, and gets the usual values. If that is no character, remove it.")
        if len(_numbers(row)) > 1 and self._adds_up(row):
            return say("{name} has the sum of the others' numbers. If that is no character, remove it.")
        return None


def _numbers(row: Mapping[str, str]) -> dict[str, int]:
    return {field: int(text) for field, text in row.items() if field != "name" and _WHOLE.fullmatch(text)}
