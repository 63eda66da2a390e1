"""Reads a whole sheet, from version 2 of the rules on: every column has a use, and a known name is an update."""

import json
from typing import Any, NamedTuple

from api.spreadsheets import cells
from api.spreadsheets.columns import GEAR, Choices, ColumnUses, role_of
from api.spreadsheets.faults import TooLarge, Unfit, quoted
from api.spreadsheets.groups_and_players import read_groups, read_players
from api.spreadsheets.headers import Header, Lexicon
from api.spreadsheets.own_fields import FieldReader
from api.spreadsheets.roster import Column, Roster
from api.spreadsheets.rows import Row, Table, by_name
from api.spreadsheets.things import Listing, listing
from api.spreadsheets.updates import update_of
from api.spreadsheets.vocabulary import NPCS, alike, key_of
from tracker.language.phrases import Catalogue, joined, say
from tracker.rules.campaign.importing import MAX_VALUES, Grouping, ImportCharacters, Seating, Update
from tracker.rules.codec import Json
from tracker.rules.refusal import Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState, Character

_MAX_BYTES = 4_000_000
_NPCS = NPCS.keys()


class OptionalColumn(NamedTuple):
    column: str
    header: str
    taken: bool
    private: bool
    """Unless it is asked for, it goes to the moderator's notes."""


class WholeSheet(Roster):
    def __init__(
        self,
        book: Rulebook,
        campaign: CampaignState,
        lexicon: Lexicon,
        header: Header,
        language: Catalogue,
        choices: Choices,
    ) -> None:
        super().__init__(book, campaign, lexicon, header, language)
        self.rows: list[Row] = []
        self._table = Table(header, self.rows, self._problem)
        self._uses = ColumnUses(header, campaign, choices, has_items="items" in self._fields)
        self._own = FieldReader(book, campaign, self._table)
        self._known = by_name((one.name, one) for one in campaign.characters.values())
        self._lacking: list[str] = []
        self._groups: tuple[Grouping, ...] = ()
        self._players: tuple[Seating, ...] = ()

    @property
    def changes_nothing(self) -> bool:
        return self.command().is_empty

    def command(self) -> ImportCharacters:
        return ImportCharacters(
            characters=tuple(self.characters),
            fields=tuple(self._own.new),
            updates=tuple(Update(character=row.who, **row.update) for row in self.rows if row.update),
            groups=self._groups,
            players=self._players,
        )

    def read(self) -> None:
        super().read()
        table, uses = self._table, self._uses
        for place in uses.own_fields:
            self._own.read(place)
        self._groups = tuple(read_groups(self._campaign, table, uses.place_of("group")))
        self._players = tuple(read_players(self._campaign, table, uses.place_of("player")))
        self._insist_on_size()
        if noted := [place for place in uses.for_notes if table.holds_something(place)]:
            private = say("Kept in the moderator's notes, out of the public log: {names}.")
            self._note(private.given(names=joined(", ", (quoted(self._title(place)) for place in noted))))
        self._insist_on_no_problem()

    def _insist_on_size(self) -> None:
        """All of it is one command, and each value an event."""
        command = self.command()
        if sum(len(one.values) for one in command.updates) > MAX_VALUES or (
            len(json.dumps(self._book.codec.dump(command))) > _MAX_BYTES
        ):
            raise TooLarge(say("This is too much for one import. Split the file."))

    def private_notes(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for place in self._uses.for_notes:
            for text, row in self._table.column(place):
                if text and not cells.says_nothing(text):
                    found.setdefault(row.who, []).append("\n".join(f"{self._title(place)}: {text}".splitlines()))
        return found

    def columns(self) -> list[Column]:
        uses: dict[int, str] = {place: "items" if role in GEAR else role for place, role in self._uses.roles.items()}
        uses |= {place: one.id for place, one in self._own.filled.items()}
        uses |= dict.fromkeys(self._uses.for_notes, "notes")
        named = {self._grid.place_name(place): use for place, use in uses.items()}
        return [one._replace(field=one.field or named.get(one.column)) for one in super().columns()]

    def optional_columns(self) -> list[OptionalColumn]:
        """Those that hold something, and that are no field of the game's."""
        uses = self._uses
        taken = {*self._own.filled, *(place for place, role in uses.roles.items() if role != "id")}
        return [
            OptionalColumn(self._grid.place_name(one), self._title(one), one in taken, one in uses.private)
            for one in sorted({*taken, *filter(self._table.holds_something, uses.held_back)})
        ]

    def located(self, refusal: Refusal) -> Exception:
        part, index, name = [*(refusal.field or "").split("."), "", ""][:3]
        rows = {
            "characters": [row for row in self.rows if row.who not in self._campaign.characters],
            "updates": [row for row in self.rows if row.update],
        }
        if part not in rows or not index.isdigit():
            refusal.field = "file"
            return refusal
        self._fault(rows[part][int(index)].line, name, refusal.phrase)
        return self._error()

    def _is_known(self, name: str) -> bool:
        return alike(cells.plain(name)) in self._known

    def _may_be_misspelt(self, place: int) -> bool:
        return self._uses.may_be_misspelt(place)

    def _lacks(self, name: str) -> None:
        """Only a new character needs every column."""
        self._lacking.append(name)

    def _is_gear(self, name: str) -> bool:
        listed = name in self._fields and self._fields[name].shape.form in ("tuple", "dict")
        return "items" in self._fields and (listed or name in self._dialect.extra_numbers)

    def _reads_a_dash(self, name: str) -> bool:
        """It empties a list, where a blank cell leaves it as it is."""
        return self._is_gear(name) or super()._reads_a_dash(name)

    def _value(self, name: str, text: str) -> Any:
        return self._listing(self.places[name], text) if self._is_gear(name) else super()._value(name, text)

    def _listing(self, place: int, text: str) -> Listing:
        return listing(self._title(place), text, arms=role_of(self._title(place)) == "arms")

    def _take(self, line: int, values: dict[str, Any]) -> None:
        character = self._character_in(line, values.get("name", ""))
        if character and self._campaign.status(character.id) in ("dead", "retired"):
            why = say("{name} is dead or retired in this campaign", name=quoted(character.name))
            self._note(say("Left out {line}: {why}.", line=self._line(line), why=why))
            self._passed_over = True
            return
        held = self._book.codec.show(self._campaign.sheet(character.id)) if character else {}
        self._stow(line, values, held)
        if key_of(self._grid.text(line, self._uses.place_of("player"))) in _NPCS:
            values.setdefault("npc", True)
        if character:
            update = update_of(self._book, self._campaign, character, values, self._note)
            self.rows.append(Row(line, character.id, update))
            self._lines.append(line)
        elif self._lacking:
            while self._lacking:
                super()._lacks(self._lacking.pop(0))
            self._insist_on_no_problem()
        else:
            super()._take(line, values)
            self.rows.append(Row(line, f"c{len(self._campaign.characters) + len(self.characters)}"))

    def _character_in(self, line: int, name: str) -> Character | None:
        """Of namesakes, the one with the row's id; or else the only one who is in play."""
        namesakes = self._known.get(alike(name), [])
        found = [one for one in namesakes if one.id == self._grid.text(line, self._uses.place_of("id"))]
        found = found or [one for one in namesakes if not one.out_of_play] or namesakes[:1]
        if len(found) > 1:
            several = say("Several characters are called {name}. Rename one, or give its id in a column “id”.")
            raise Unfit(several.given(name=quoted(name)), "name")
        if found and (earlier := next((row for row in self.rows if row.who == found[0].id), None)):
            raise Unfit(say("{name} is in {line} too.", name=quoted(name), line=self._line(earlier.line)), "name")
        return found[0] if found else None

    def _stow(self, line: int, values: dict[str, Any], held: Json) -> None:
        """Gear from further columns, such as a weapon in a game that has none, is carried among the items."""
        lists = {name: values.pop(name) for name in list(values) if self._is_gear(name)}
        for place, role in self._uses.roles.items():
            if role in GEAR and (text := self._grid.text(line, place)):
                with self._table.reading(line, place):
                    lists[str(place)] = self._listing(place, text)
        if lists:
            self._dialect.stow(values, lists, held)
