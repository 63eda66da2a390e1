"""The rows under a header as `add_character` commands, or every cell that stands in the way."""

import re
from collections import Counter
from typing import Any, NamedTuple

from openpyxl.utils import get_column_letter

from api.responses import ApiError
from api.spreadsheets import cells
from api.spreadsheets.grid import too_large
from api.spreadsheets.headers import MAX_HEADERS, Header, Lexicon
from api.spreadsheets.vocabulary import FIELDS, GONE, HOURS, TOTAL, UNITS, key_of
from tracker.rules.campaign.v1.characters import MAX_IMPORT, AddCharacter
from tracker.rules.campaign.v1.state import Campaign
from tracker.rules.refusal import Malformed, Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import Field, fields_of

MAX_PROBLEMS = 50
MAX_NOTES = 50
_TOTAL, _GONE = TOTAL.keys(), GONE.keys()
_DECORATION = {"", *UNITS.keys(), *HOURS.keys()}
_REMARK = re.compile(r"[#*†(]|//|.{2,30}: |.{60}")


class Column(NamedTuple):
    column: str
    header: str
    field: str | None


def entry_fields(book: Rulebook) -> dict[str, Field]:
    """What a new character of this game is entered with."""
    command: type = book.commands["add_character"]
    return {field.name: field for field in fields_of(command)}


class Roster:
    def __init__(self, book: Rulebook, campaign: Campaign, lexicon: Lexicon, header: Header) -> None:
        self._book, self._campaign, self._lexicon, self._header = book, campaign, lexicon, header
        self._grid, self._fields = header.grid, entry_fields(book)
        self._gear = {part: cells.Gear(found) for part, found in book.rules.catalogue(campaign.library).items()}
        self._problems: dict[str, list[str]] = {}
        self._lines: list[int] = []
        self.places: dict[str, int] = {}
        """The column of each field."""
        self.characters: list[AddCharacter] = []
        self.notes: list[str] = []

    def read(self) -> None:
        """Raises a 422 that names each faulty cell."""
        self._place_columns()
        self._insist_on_no_problem()
        for line in (line for line in self._grid.lines if line > self._header.line):
            if len(self._problems) >= MAX_PROBLEMS:
                break
            if not self._passes_over(line):
                self._read_character(line)
            if len(self.characters) > MAX_IMPORT:
                raise too_large(f"At most {MAX_IMPORT:,} characters can be imported at once.")
        self._insist_on_no_problem()
        if not self.characters:
            raise Malformed(f"There is no character after the header, in {self._line(self._header.line)}.", "file")

    def located(self, refusal: Refusal) -> Exception:
        """A refusal of the whole import, which names `characters.3.stamina`, in terms of the file."""
        _, index, field = [*(refusal.field or "").split("."), "", ""][:3]
        if not (isinstance(refusal, Malformed) and index.isdigit()):
            return refusal
        self._fault(self._lines[int(index)], field, refusal.message)
        return self._error()

    def columns(self) -> list[Column]:
        """Each that has a header or a value, with what it was read as."""
        fields = {place: field for field, place in self.places.items()}
        rows = (self._grid.lines[line] for line in (self._header.line, *self._lines))
        return [
            Column(str(place) if self._grid.turned else get_column_letter(place), self._title(place), fields.get(place))
            for place in sorted({place for row in rows for place in row})
        ]

    def _place_columns(self) -> None:
        header = self._header
        for place, cell in sorted(header.cells.items())[:MAX_HEADERS]:
            if place not in header.meanings:
                if (field := self._lexicon.resembles(cell.text)) and field not in dict(header.meanings.values()):
                    self._problem(
                        header.line, place, f"Is this {_titles(field)}? Correct it, or rename it to have it left out."
                    )
            elif (field := header.field_at(place)) in self.places:
                self._problem(header.line, place, f"{cells.quoted(self._title(self.places[field]))} is {field} too.")
            else:
                self.places[field] = place
        for name, field in self._fields.items():
            if field.required and not self._gives(name):
                message = f"There is no column for {name}, such as {_titles(name.removeprefix('max_'))}."
                self._problems.setdefault(self._line(header.line), []).append(message)
        for pool in sorted(self._lexicon.pools):
            if self._holds_both(pool) and not self._fields[f"max_{pool}"].required and not self._fields[pool].required:
                title = cells.quoted(self._title(self.places[pool]))
                self._note(
                    f"{title} is taken as the maximum too. For wounds, write 60/100, or add a column max_{pool}."
                )

    def _holds_both(self, pool: str) -> bool:
        return pool in self._lexicon.pools and pool in self.places and self._header.stands_alone(self.places[pool])

    def _gives(self, field: str) -> bool:
        return field in self.places or f"max_{field}" in self.places or self._holds_both(field.removeprefix("max_"))

    def _passes_over(self, line: int) -> bool:
        """Rows that are no character: the header again, a rule or units, a total, a remark, and the dead."""
        row = self._grid.lines[line]
        read = {field: row[place].text for field, place in self.places.items() if place in row}
        name, first = read.get("name"), row[min(row)].text
        if len(read) > 1 and all(key_of(text) == key_of(self._title(self.places[f])) for f, text in read.items()):
            return True
        if all(key_of(cell.text) in _DECORATION for cell in row.values()):
            why = "it holds no character"
        elif key_of(name or first) in _TOTAL and self._lines and "status" not in read:
            why = "it is a total"
        elif not read or (len(row) == 1 and len(self.places) > 1 and self._is_remark(line, first)):
            why = "it holds no character"
        elif key_of(read.get("status", "")) in _GONE:
            why = f"{cells.quoted(name or '')} is {cells.quoted(read['status'])}"
        else:
            return False
        self._note(f"Left out {self._line(line)}: {why}.")
        return True

    def _is_remark(self, line: int, text: str) -> bool:
        """A lone cell that reads like a note, or that stands apart below the table."""
        apart = line - 1 not in self._grid.lines and bool(self._lines) and " " in text
        return bool(_REMARK.match(text)) or (apart and line == next(reversed(self._grid.lines)))

    def _read_character(self, line: int) -> None:
        known = len(self._problems)
        width = self._grid.widths.get(self._header.line)
        if width and (last := max(self._grid.lines[line])) > width:
            self._problem(line, last, "This row has more cells than the header. Is a separator outside quotes?")
            return
        values: dict[str, Any] = {}
        for field, place in self.places.items():
            text = cells.plain(self._grid.cell(line, place).text)
            try:
                if text and (field == "name" or not cells.says_nothing(text)):
                    values |= self._values(field, text)
            except Malformed as refusal:
                self._problem(line, place, refusal.message)
        if len(self._problems) == known:
            try:
                self.characters.append(self._command(values))
                self._lines.append(line)
            except Refusal as refusal:
                self._fault(line, (refusal.field or "name").split(".")[0], refusal.message)

    def _values(self, field: str, text: str) -> dict[str, Any]:
        if self._holds_both(field):
            current, *full = (cells.as_number(part.strip()) for part in _current_and_full(text))
            return {field: current, f"max_{field}": full[0] if full else current}
        if field == "status":
            return {}
        if field == "infection_hours":
            return {field: cells.as_hours(text)} if key_of(text) not in ("no", "nein", "non") else {}
        return {field: self._value(field, text)}

    def _value(self, field: str, text: str) -> Any:
        form = {"bitten": "bool", "ammo": "int"}.get(field) or self._fields[field].shape.form
        if form == "int":
            return cells.as_number(text)
        if form == "bool":
            return cells.as_flag(text)
        if form == "choice":
            return cells.as_choice(text, self._fields[field].shape.choices)
        if form == "tuple":
            return [{"name": name, "ammo": ammo or 0} for name, ammo in self._gear[field].listed(text, times=False)]
        if form == "dict":
            counts: Counter[str] = Counter()
            for name, count in self._gear[field].listed(text, times=True):
                counts[name] += 1 if count is None else count
            return dict(counts)
        return cells.as_text(text)

    def _command(self, values: dict[str, Any]) -> AddCharacter:
        bitten = values.pop("bitten", None)
        if values.get("infection_hours") == 0 and not bitten:
            del values["infection_hours"]
        if bitten is not None and bitten != ("infection_hours" in values):
            raise Malformed("The bitten, and only they, need their hours left in a column infection_hours.", "bitten")
        if ammo := values.pop("ammo", 0):
            ranged = [one for one in values.get("weapons", ()) if self._gear["weapons"].entries[one["name"]]["ranged"]]
            if len(ranged) != 1 or ranged[0]["ammo"] not in (0, ammo):
                raise Malformed("Which weapon is it for? Write it beside the weapon, as in “pistol (6)”.", "ammo")
            ranged[0]["ammo"] = ammo
        for pool in self._lexicon.pools:
            if self._fields[pool].required and f"max_{pool}" in values:
                values.setdefault(pool, values[f"max_{pool}"])
        command = self._book.codec.load(self._book.commands["add_character"], values)
        assert isinstance(command, AddCharacter)
        self._book.checked(command.sheet(), self._campaign)
        return command

    def _title(self, place: int) -> str:
        return " ".join(self._grid.cell(self._header.line, place).text.split())[:60]

    def _line(self, line: int) -> str:
        return f"column {get_column_letter(line)}" if self._grid.turned else f"row {line}"

    def _note(self, note: str) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(note)

    def _fault(self, line: int, field: str, message: str) -> None:
        """For a field that the rules refuse. It may have come from the other column of its pool."""
        related = (field, field.removeprefix("max_"), f"max_{field}", "name")
        self._problem(line, next(self.places[one] for one in related if one in self.places), message)

    def _problem(self, line: int, place: int, message: str) -> None:
        cell, title = self._grid.cell(line, place), self._title(place)
        where = f"row {cell.row}, column {cell.letter}" + (f" ({title})" if title else "")
        self._problems.setdefault(where, []).append(message)

    def _insist_on_no_problem(self) -> None:
        if self._problems:
            raise self._error()

    def _error(self) -> ApiError:
        told = [f"{where}: {message}" for where, messages in self._problems.items() for message in messages]
        more = f" And {len(told) - 3} more." if len(told) > 3 else ""
        return ApiError(422, "malformed", f"Nothing was imported. In {' In '.join(told[:3])}{more}", self._problems)


def _current_and_full(text: str) -> list[str]:
    """`12/16` is 12 left of 16."""
    return text.split("/") if text.count("/") == 1 and not text.startswith(("=", "#")) else [text]


def _titles(field: str) -> str:
    words = FIELDS.get(field)
    titles = dict.fromkeys((words.first("en"), words.first("de"), words.first("fr")) if words else (field,))
    return " or ".join(map(cells.quoted, titles))
