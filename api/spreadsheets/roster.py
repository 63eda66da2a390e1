"""The rows under a header as `add_character` commands, or every cell that stands in the way."""

from typing import Any, NamedTuple

from api.http.responses import ApiError
from api.spreadsheets import cells
from api.spreadsheets.faults import TooLarge, Unfit, quoted, thousands
from api.spreadsheets.headers import ABOUT, MAX_HEADERS, Header, Lexicon
from api.spreadsheets.sifting import Sifter
from api.spreadsheets.vocabulary import UNITS, key_of
from tracker.language.phrases import Catalogue, Phrase, Series, Value, joined, say
from tracker.rules.campaign.characters import MAX_IMPORT, AddCharacter, ImportCharacters
from tracker.rules.refusal import Malformed, Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import Field, fields_of
from tracker.rules.state import CampaignState

MAX_PROBLEMS = 50
MAX_NOTES = 50
HOURS_WANTED = say("The bitten, and only they, need their hours left in a column “Infection hours”.")
_UNITS = UNITS.keys()
_DAYS = range(36_526, 54_789)
"""The numbers by which spreadsheets store the dates from 2000 to 2049."""


class Column(NamedTuple):
    column: str
    header: str
    field: str | None


def entry_fields(book: Rulebook) -> dict[str, Field]:
    """What a new character of this game is entered with."""
    command: type = book.commands["add_character"]
    # A sheet names a group by its name, where the command takes its id.
    known = (one for one in fields_of(command) if one.shape.since <= book.version)
    return {one.name: one for one in known if one.name != "group" or book.version == 1}


class Roster:
    def __init__(
        self, book: Rulebook, campaign: CampaignState, lexicon: Lexicon, header: Header, language: Catalogue
    ) -> None:
        self._book, self._campaign, self._lexicon, self._header = book, campaign, lexicon, header
        self._words = language.words
        self._grid, self._fields = header.grid, entry_fields(book)
        self._dialect = lexicon.dialect
        self._problems: dict[str, list[str]] = {}
        self._lines: list[int] = []
        self._given: dict[int, dict[str, Any]] = {}
        self._passed_over = False
        self.places: dict[str, int] = {}
        """The column of each field."""
        self.characters: list[AddCharacter] = []
        self.notes: list[str] = []

    def read(self) -> None:
        """Raises a 422 that names each faulty cell."""
        self._place_columns()
        self._insist_on_no_problem()
        for note in self._grid.notes:
            self._note(note)
        for line, implied in Sifter(self._header, self.places, self._note, self._is_known).characters():
            if len(self._problems) >= MAX_PROBLEMS:
                break
            self._read_character(line, implied)
            if len(self._lines) > MAX_IMPORT:
                raise TooLarge(say("At most {most} characters can be imported at once.", most=thousands(MAX_IMPORT)))
        self._insist_on_no_problem()
        if not (self._lines or self._passed_over):
            raise Unfit(say("There is no character after the header, in {line}.", line=self._line(self._header.line)))
        self._note_lone_pools()
        self._note_dates()
        self._note_hidden()

    @property
    def changes_nothing(self) -> bool:
        return False

    def command(self) -> ImportCharacters:
        return ImportCharacters(characters=tuple(self.characters))

    def private_notes(self) -> dict[str, list[str]]:
        """By character, the paragraphs for the moderator's note."""
        return {}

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
        rows = (self._header.cells, *(self._grid.lines[line] for line in self._lines))
        return [
            Column(self._grid.place_name(place), self._title(place), fields.get(place))
            for place in sorted({place for row in rows for place in row})
        ]

    def _place_columns(self) -> None:
        header = self._header
        for place, cell in sorted(header.cells.items())[:MAX_HEADERS]:
            if place not in header.meanings:
                field = self._lexicon.resembles(cell.text) if self._may_be_misspelt(place) else None
                if field and field not in dict(header.meanings.values()):
                    slip = say(
                        "Is this {titles}? Correct it, or rename it to have it left out.", titles=self._titles(field)
                    )
                    self._problem(header.line, place, slip)
            elif (field := header.field_at(place)) in self.places:
                title = quoted(self._title(self.places[field]))
                self._problem(header.line, place, say("{title} is {field} too.", title=title, field=field))
            else:
                self.places[field] = place
        for name, declared in self._fields.items():
            if declared.required and not self._gives(name):
                self._lacks(name)

    def _is_known(self, name: str) -> bool:
        return False

    def _may_be_misspelt(self, place: int) -> bool:
        return True

    def _lacks(self, name: str) -> None:
        titles = self._titles(name.removeprefix("max_"))
        missing = say("There is no column for {field}, such as {titles}.", field=name, titles=titles)
        self._problem_at(self._line(self._header.line), missing)

    def _note_lone_pools(self) -> None:
        """A wounded character's life, written with no maximum, would become the maximum for good."""
        for pool in sorted(self._lexicon.pools & self._dialect.vital):
            if self._holds_both(pool):
                place = self.places[pool]
                if not any(cells.current_and_full(self._grid.cell(line, place).text)[1:] for line in self._lines):
                    note = say("{title} is taken as the maximum too. For someone who is hurt, write “12 of 16”.")
                    self._note(note.given(title=quoted(self._title(place))))

    def _note_dates(self) -> None:
        """A date whose format was cleared shows as its number."""
        note = say("{number} in {line} may be a date that a spreadsheet made of 12/16. If so, write “12 of 16”.")
        for line in self._lines:
            for pool in sorted(self._lexicon.pools):
                if (number := self._given[line].get(pool)) and number in _DAYS:
                    self._note(note.given(number=quoted(str(number)), line=self._line(line)))

    def _note_hidden(self) -> None:
        hidden = [self._line(line) for line in self._lines if line in self._grid.hidden_lines]
        hidden += [quoted(self._title(place)) for place in self.places.values() if place in self._grid.hidden_places]
        if hidden:
            self._note(say("Hidden in the file, but read all the same: {what}.", what=joined(", ", hidden[:MAX_NOTES])))

    def _holds_both(self, pool: str) -> bool:
        return pool in self._lexicon.pools and pool in self.places and self._header.stands_alone(self.places[pool])

    def _gives(self, field: str) -> bool:
        return field in self.places or f"max_{field}" in self.places or self._holds_both(field.removeprefix("max_"))

    def _read_character(self, line: int, implied: dict[str, Any]) -> None:
        known = len(self._problems)
        width = self._grid.widths.get(self._header.line)
        if width and (last := max(self._grid.lines[line])) > width:
            self._problem(line, last, say("This row has more cells than the header. Is a separator outside quotes?"))
            return
        values = dict(implied)
        for field, place in self.places.items():
            text = self._grid.text(line, place)
            try:
                if text and (self._reads_a_dash(field) or not cells.says_nothing(text)):
                    self._add(values, self._values(field, text))
            except Unfit as unfit:
                self._problem(line, place, unfit.why)
        if len(self._problems) == known:
            self._fill_maxima(values)
            try:
                self._take(line, values)
                self._given[line] = values
            except Unfit as unfit:
                self._fault(line, unfit.field, unfit.why)
            except Refusal as refusal:
                self._fault(line, (refusal.field or "name").split(".")[0], refusal.message)

    def _reads_a_dash(self, field: str) -> bool:
        return field == "name"

    def _take(self, line: int, values: dict[str, Any]) -> None:
        self.characters.append(self._command(values))
        self._lines.append(line)

    def _add(self, values: dict[str, Any], more: dict[str, Any]) -> None:
        for field, value in more.items():
            if values.setdefault(field, value) != value:
                raise Unfit(say("Another column gives {field} as {value}.", field=field, value=values[field]))

    def _fill_maxima(self, values: dict[str, Any]) -> None:
        """A lone number is the maximum too, unless its header calls it the current one."""
        for pool in self._lexicon.pools & values.keys():
            if pool in self.places and self._header.meanings[self.places[pool]].which == "unsaid":
                values.setdefault(f"max_{pool}", values[pool])

    def _values(self, field: str, text: str) -> dict[str, Any]:
        if (pool := field.removeprefix("max_")) in self._lexicon.pools:
            numbers = [self._number(pool, part) for part in cells.current_and_full(text)]
            return dict(zip((pool, f"max_{pool}") if numbers[1:] else (field,), numbers, strict=True))
        if field in ABOUT and field != "bitten":
            return {}
        if field == "infection_hours":
            return {field: cells.as_hours(text)} if key_of(text) not in ("no", "nein", "non") else {}
        return {field: self._value(field, text)}

    def _number(self, field: str, text: str) -> int:
        """Its unit may be `points`, or a word for the field itself, as in `80 HP`."""
        number, unit = cells.number_and_unit(text)
        meaning = self._lexicon.meaning(unit)
        return cells.as_number(number if key_of(unit) in _UNITS or (meaning and meaning.field == field) else text)

    def _value(self, field: str, text: str) -> Any:
        if field == "bitten":
            return cells.as_flag(text)
        if field in self._dialect.extra_numbers or self._fields[field].shape.form == "int":
            return self._number(field, text)
        declared = self._fields[field]
        if declared.shape.form in ("bool", "choice", "str"):
            return self._dialect.plain_value(declared.shape, text)
        return self._dialect.read(declared, text)

    def _command(self, values: dict[str, Any]) -> AddCharacter:
        bitten = values.pop("bitten", None)
        if values.get("infection_hours") == 0 and not bitten:
            del values["infection_hours"]
        if bitten is not None and bitten != ("infection_hours" in values):
            raise Unfit(HOURS_WANTED, "bitten")
        self._dialect.complete(values)
        for pool in self._lexicon.pools:
            if self._fields[pool].required and f"max_{pool}" in values:
                values.setdefault(pool, values[f"max_{pool}"])
        command = self._book.codec.load(self._book.commands["add_character"], values)
        assert isinstance(command, AddCharacter)
        self._book.checked(command.sheet(), self._campaign)
        return command

    def _title(self, place: int) -> str:
        return self._header.title(place)

    def _titles(self, field: str) -> Series:
        words = self._dialect.fields.get(field)
        titles = dict.fromkeys((words.first("en"), words.first("de"), words.first("fr")) if words else (field,))
        return joined(say(" or "), map(quoted, titles))

    def _line(self, line: int) -> Value:
        return self._grid.line_name(line)

    def _note(self, note: Phrase) -> None:
        if len(self.notes) < MAX_NOTES:
            self.notes.append(self._words(note))

    def _fault(self, line: int, field: str, message: Value) -> None:
        """For a field that the rules refuse. It may have come from the other column of its pool."""
        related = (field, field.removeprefix("max_"), f"max_{field}", "name")
        self._problem(line, next(self.places[one] for one in related if one in self.places), message)

    def _problem(self, line: int, place: int, message: Value) -> None:
        where, title = self._grid.where(line, place), self._title(place)
        self._problem_at(joined(" ", (where, f"({title})" if title else None)), message)

    def _problem_at(self, where: Value, message: Value) -> None:
        self._problems.setdefault(self._words(where), []).append(self._words(message))

    def _insist_on_no_problem(self) -> None:
        if self._problems:
            raise self._error()

    def _error(self) -> ApiError:
        told = [say("In {where}: {what}", where=at, what=one) for at, found in self._problems.items() for one in found]
        more = say("And {n} more.", n=len(told) - 3) if len(told) > 3 else None
        message = joined(" ", (say("Nothing was imported."), *told[:3], more))
        return ApiError(422, "malformed", self._words(message), self._problems)
