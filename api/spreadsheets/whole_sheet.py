"""Reads a whole sheet, from version 2 of the rules on: every column has a use, and a known name is an update."""

import json
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from api.spreadsheets import cells, columns
from api.spreadsheets.columns import alike
from api.spreadsheets.faults import TooLarge, Unfit, quoted
from api.spreadsheets.headers import MAX_HEADERS, Header, Lexicon
from api.spreadsheets.roster import Column, Roster
from api.spreadsheets.things import Listing, listing
from api.spreadsheets.vocabulary import NPCS, key_of
from projections.telling.catalogue import Catalogue
from projections.telling.phrases import joined, say
from tracker.rules.campaign.fields import DefineField, fitted
from tracker.rules.campaign.importing import MAX_VALUES, Grouping, ImportCharacters, Seating, Update
from tracker.rules.codec import Json
from tracker.rules.own_fields import BLANK_VALUE, MAX_FIELDS, FieldValue, OwnField
from tracker.rules.refusal import Refusal
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import fields_of
from tracker.rules.state import CampaignState, Character
from tracker.rules.values import Typed

T = TypeVar("T")
_MAX_BYTES = 4_000_000
_GEAR = ("gear", "arms")
_NAME = Typed(100)
_NPCS = NPCS.keys()


class Choices(NamedTuple):
    """The moderator's word on columns, each named as in the reply's `columns`."""

    publish: Collection[str] = ()
    leave_out: Collection[str] = ()


class OptionalColumn(NamedTuple):
    column: str
    header: str
    taken: bool
    private: bool
    """Unless it is asked for, it goes to the moderator's notes."""


@dataclass
class Row:
    line: int
    who: str
    update: Json = field(default_factory=dict)
    """The fields of its `Update`, but for the character."""


def _by_name(named: Iterable[tuple[str | None, T]]) -> dict[str, list[T]]:
    found: dict[str, list[T]] = {}
    for name, one in named:
        found.setdefault(alike(name or ""), []).append(one)
    return found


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
        self._choices = choices
        self._known = _by_name((one.name, one) for one in campaign.characters.values())
        self._own = _by_name((one.name, one) for one in campaign.fields if not one.removed)
        self._roles: dict[int, columns.Role] = {}
        self._spare: list[int] = []
        self._filled: dict[int, OwnField] = {}
        self._lacking: list[str] = []
        self._new_fields: list[DefineField] = []
        self._groups: list[Grouping] = []
        self._players: list[Seating] = []
        self.rows: list[Row] = []
        self._held_back: list[int] = []
        self._private: set[int] = set()

    @property
    def changes_nothing(self) -> bool:
        return self.command().is_empty

    def command(self) -> ImportCharacters:
        return ImportCharacters(
            characters=tuple(self.characters),
            fields=tuple(self._new_fields),
            updates=tuple(Update(character=row.who, **row.update) for row in self.rows if row.update),
            groups=tuple(self._groups),
            players=tuple(self._players),
        )

    def read(self) -> None:
        super().read()
        for place in self._spare:
            self._read_field(place)
        self._read_groups()
        self._read_players()
        self._insist_on_size()
        if noted := [place for place in self._noted() if any(self._text(row.line, place) for row in self.rows)]:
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

    def _noted(self) -> list[int]:
        return [place for place in self._held_back if self._grid.place_name(place) not in self._choices.leave_out]

    def private_notes(self) -> dict[str, list[str]]:
        noted, found = self._noted(), dict[str, list[str]]()
        for row in self.rows:
            for place in noted:
                if (text := self._text(row.line, place)) and not cells.says_nothing(text):
                    found.setdefault(row.who, []).append("\n".join(f"{self._title(place)}: {text}".splitlines()))
        return found

    def columns(self) -> list[Column]:
        uses: dict[int, str] = {place: "items" if role in _GEAR else role for place, role in self._roles.items()}
        uses |= {place: one.id for place, one in self._filled.items()} | dict.fromkeys(self._noted(), "notes")
        by_name = {self._grid.place_name(place): use for place, use in uses.items()}
        return [one._replace(field=one.field or by_name.get(one.column)) for one in super().columns()]

    def optional_columns(self) -> list[OptionalColumn]:
        """Those that hold something, and that are no field of the game's."""
        taken = {*self._filled, *(place for place, role in self._roles.items() if role != "id")}
        left = (place for place in self._held_back if any(self._text(row.line, place) for row in self.rows))
        places = sorted({*taken, *left})
        return [
            OptionalColumn(self._grid.place_name(one), self._title(one), one in taken, one in self._private)
            for one in places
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

    def _text(self, line: int, place: int | None) -> str:
        return "" if place is None else cells.plain(self._grid.cell(line, place).text)

    def _place_of(self, role: str) -> int | None:
        return next((place for place, one in self._roles.items() if one == role), None)

    def _may_be_a_slip(self, place: int) -> bool:
        return place in self._spare and not (self._is_known_field(place) or place in self._asked_for())

    def _asked_for(self) -> list[int]:
        return [place for place in self._header.cells if self._grid.place_name(place) in self._choices.publish]

    def _is_known_field(self, place: int) -> bool:
        kind, name = columns.declared(self._text(self._header.line, place))
        return kind is not None or alike(name) in self._own

    def _place_columns(self) -> None:
        header = self._header
        for place in sorted(header.cells)[:MAX_HEADERS]:
            text = header.cells[place].text
            if place in header.meanings or not key_of(text):
                continue
            role = columns.role_of(text)
            if role in _GEAR and ("items" not in self._fields or self._is_known_field(place)):
                role = None
            if role == "id" and not any(re.fullmatch("c[0-9]+", self._text(line, place)) for line in header.body):
                role = None
            if place in self._grid.hidden_places or (columns.looks_private(text) and not self._is_known_field(place)):
                self._private.add(place)
            unasked = place in self._private and place not in self._asked_for()
            if unasked or self._grid.place_name(place) in self._choices.leave_out:
                self._held_back.append(place)
            elif role in _GEAR or (role and role not in self._roles.values()):
                self._roles[place] = role
            else:
                self._spare.append(place)
        super()._place_columns()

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
        return listing(self._title(place), text, arms=columns.role_of(self._title(place)) == "arms")

    def _take(self, line: int, values: dict[str, Any]) -> None:
        character = self._character_in(line, values.get("name", ""))
        if character and self._campaign.status(character.id) in ("dead", "retired"):
            why = say("{name} is dead or retired in this campaign", name=quoted(character.name))
            self._note(say("Left out {line}: {why}.", line=self._line(line), why=why))
            self._passed_over = True
            return
        held = self._book.codec.show(self._campaign.sheet(character.id)) if character else {}
        self._stow(line, values, held)
        if key_of(self._text(line, self._place_of("player"))) in _NPCS:
            values.setdefault("npc", True)
        if character:
            self.rows.append(Row(line, character.id, self._update(line, character, values)))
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
        found = [one for one in namesakes if one.id == self._text(line, self._place_of("id"))]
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
        for place, role in self._roles.items():
            if role in _GEAR and (text := self._text(line, place)):
                try:
                    lists[str(place)] = self._listing(place, text)
                except Unfit as unfit:
                    self._problem(line, place, unfit.why)
        if lists:
            self._dialect.stow(values, lists, held)

    def _update(self, line: int, character: Character, values: dict[str, Any]) -> Json:
        codec, before = self._book.codec, self._campaign.sheet(character.id)
        bitten, hours = values.pop("bitten", None), values.pop("infection_hours", None)
        names = [one.name for one in fields_of(type(before)) if not one.shape.internal]
        given = codec.load(Update, {"character": character.id, "set": {k: values[k] for k in names if k in values}})
        after = self._book.checked(before.amended(given.set), self._campaign)
        differing = {name: getattr(after, name) for name in names if getattr(after, name) != getattr(before, name)}
        update: Json = {"set": differing} if differing else {}
        mark = character.infection(secrets=True)
        left = mark and mark.deadline and -((self._campaign.clock_of(character.id) - mark.deadline) // 60)
        if hours and hours != left and mark and mark.secret:
            secret = say("The bite of {name} is secret, so its hours stay as they are. Use a secret ruling.")
            self._note(secret.given(name=quoted(character.name)))
        elif hours and hours != left:
            codec.load(Update, {"character": character.id, "infection_hours": hours})
            update["infection_hours"] = hours
        elif bitten is False and not hours and character.infection(secrets=False):
            update["cure"] = True
        return update

    def _read_field(self, place: int) -> None:
        texts = [self._text(row.line, place) for row in self.rows]
        try:
            own, exact = self._field_at(place, texts)
        except (Unfit, Refusal) as fault:
            return self._problem(self._header.line, place, fault.why if isinstance(fault, Unfit) else fault.phrase)
        if own is None:
            return None
        self._filled[place] = own
        for row, text in zip(self.rows, texts, strict=True):
            character = self._campaign.characters.get(row.who)
            before = character.fields.get(own.id, BLANK_VALUE) if character else BLANK_VALUE
            try:
                # A spreadsheet drops the blanks around a text, which is no change.
                if text and text != (before.text or "").strip():
                    given = self._book.codec.load(FieldValue, vars(columns.value_in(own.kind, text, exact=exact)))
                    if fitted(own, before, given) != before:
                        row.update.setdefault("values", {})[own.id] = given
            except (Unfit, Refusal) as fault:
                self._problem(row.line, place, fault.why if isinstance(fault, Unfit) else fault.phrase)
        return None

    def _field_at(self, place: int, texts: list[str]) -> tuple[OwnField | None, bool]:
        """The campaign's field of that name, or a new one; and whether its header declares its kind."""
        declared, name = columns.declared(self._text(self._header.line, place))
        name = " ".join(cells.as_text(name).split())[:60].strip()
        found = self._own.get(alike(name), [])
        found = [one for one in found if one.name == name] or found
        if len(found) > 1 or (found and found[0] in self._filled.values()):
            raise Unfit(say("There is more than one {name}.", name=quoted(name)))
        if found or not (kind := declared or columns.kind_of(texts)):
            return (found[0] if found else None), declared is not None
        maximum = None
        if kind == "counter":
            maximum = columns.usual_maximum([columns.value_in(kind, one, exact=False) for one in texts if one]) or 0
        if (count := len(self._campaign.fields) + len(self._new_fields)) >= MAX_FIELDS:
            raise Unfit(say("A campaign has {most:,} fields of its own at most.", most=MAX_FIELDS))
        self._new_fields.append(self._book.codec.load(DefineField, {"name": name, "kind": kind, "maximum": maximum}))
        own = OwnField(id=f"f{count + 1}", name=name, kind=kind, maximum=maximum)
        self._own[alike(name)] = [own]
        return own, declared is not None

    def _named_in(self, role: str, known: dict[str, list[T]]) -> Iterable[tuple[str, T | None, list[Row]]]:
        """Each name in a column, with what it stands for already, and its rows."""
        if (place := self._place_of(role)) is None:
            return
        texts = ((self._text(row.line, place), row) for row in self.rows)
        for key, rows in _by_name((text, row) for text, row in texts if text and not cells.says_nothing(text)).items():
            try:
                name = " ".join(cells.as_text(self._text(rows[0].line, place)).split())
                _NAME.check(name)
                if len(found := known.get(key, [])) > 1:
                    raise Unfit(say("There is more than one {name}.", name=quoted(name)))
            except (Unfit, Refusal) as fault:
                self._problem(rows[0].line, place, fault.why if isinstance(fault, Unfit) else fault.phrase)
            else:
                yield name, found[0] if found else None, rows

    def _read_groups(self) -> None:
        campaign = self._campaign
        named = list(self._named_in("group", _by_name((one.name, one) for one in campaign.all_groups())))
        placed = {row.who for _, _, rows in named for row in rows}
        at_home = [*campaign.members_of(campaign.home), *(r.who for r in self.rows if r.who not in campaign.characters)]
        # If the file gives everybody there a group, the first one takes the unnamed group's place and its stash.
        vacant = campaign.group(campaign.home).name is None and placed.issuperset(at_home)
        for name, group, rows in named:
            target, whom = group.id if group else None, tuple(row.who for row in rows)
            if group is None and vacant:
                target, vacant = campaign.home, False
            coming = tuple(who for who in whom if who not in campaign.characters or campaign.group_of(who) != target)
            if group is None or coming:
                self._groups.append(Grouping(group=target, name=None if group else name, characters=coming))

    def _read_players(self) -> None:
        members = _by_name((one.name, one) for one in self._campaign.members.values() if one.role != "witness")
        for name, member, rows in self._named_in("player", members):
            if key_of(name) in _NPCS | columns.NO_PLAYER and not (member and member.role == "player"):
                continue
            if whom := tuple(row.who for row in rows if not (member and row.who in member.characters)):
                self._players.append(
                    Seating(member=member.id if member else None, name=None if member else name, characters=whom)
                )
