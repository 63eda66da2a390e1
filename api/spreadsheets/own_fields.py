"""Reads columns as the campaign's own fields, and writes such a field's value as a cell."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from api.spreadsheets import cells
from api.spreadsheets.columns import declared
from api.spreadsheets.faults import Unfit, more_than_one
from api.spreadsheets.rows import Row, Table, by_name
from api.spreadsheets.vocabulary import alike
from tracker.language.phrases import say
from tracker.rules.campaign.fields import DefineField, fitted
from tracker.rules.own_fields import BLANK_VALUE, MAX_AMOUNT, MAX_FIELDS, FieldKind, FieldValue, OwnField
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import CampaignState


class FieldReader:
    def __init__(self, book: Rulebook, campaign: CampaignState, table: Table) -> None:
        self._codec, self._campaign, self._table = book.codec, campaign, table
        self._known = by_name((one.name, one) for one in campaign.fields if not one.removed)
        self.new: list[DefineField] = []
        self.filled: dict[int, OwnField] = {}
        """The field of each column that was read."""

    def read(self, place: int) -> None:
        """Adds the values that differ to the rows' updates."""
        table, column = self._table, self._table.column(place)
        kind, name = declared(table.header.lowest_title(place))
        with table.reading(table.header.line, place):
            if own := self._field(name, kind, [text for text, _ in column]):
                self.filled[place] = own
        for text, row in column if place in self.filled else ():
            with table.reading(row.line, place):
                self._fill_in(row, self.filled[place], text, exact=kind is not None)

    def _field(self, title: str, kind: FieldKind | None, texts: list[str]) -> OwnField | None:
        """The campaign's field of that name, or a new one. An empty column of no declared kind has none."""
        name = " ".join(cells.as_text(title).split())[:60].strip()
        found = self._known.get(alike(name), [])
        found = [one for one in found if one.name == name] or found
        if len(found) > 1 or (found and found[0] in self.filled.values()):
            raise Unfit(more_than_one(name))
        if found:
            return found[0]
        kind = kind or kind_of(texts)
        return self._define(name, kind, texts) if kind else None

    def _define(self, name: str, kind: FieldKind, texts: list[str]) -> OwnField:
        maximum = None
        if kind == "counter":
            maximum = _usual_maximum([_value_in(kind, one, exact=False) for one in texts if one]) or 0
        if (count := len(self._campaign.fields) + len(self.new)) >= MAX_FIELDS:
            raise Unfit(say("A campaign has {most:,} fields of its own at most.", most=MAX_FIELDS))
        self.new.append(self._codec.load(DefineField, {"name": name, "kind": kind, "maximum": maximum}))
        own = OwnField(id=f"f{count + 1}", name=name, kind=kind, maximum=maximum)
        self._known[alike(name)] = [own]
        return own

    def _fill_in(self, row: Row, own: OwnField, text: str, *, exact: bool) -> None:
        character = self._campaign.characters.get(row.who)
        before = character.fields.get(own.id, BLANK_VALUE) if character else BLANK_VALUE
        # A spreadsheet drops the blanks around a text, which is no change.
        if text and text != (before.text or "").strip():
            given = self._codec.load(FieldValue, vars(_value_in(own.kind, text, exact=exact)))
            if fitted(own, before, given) != before:
                row.update.setdefault("values", {})[own.id] = given


def is_plain_text(text: str) -> bool:
    with suppress(Unfit):
        return _value_in("text", text, exact=False).text == text
    return False


def kind_of(texts: Sequence[str]) -> FieldKind | None:
    """By what all of a column's cells hold. None if they hold nothing."""
    filled = [text for text in texts if text and not cells.says_nothing(text)]
    try:
        values = [_amount(text) for text in filled]
    except Unfit:
        return "text"
    if any(re.match("0[0-9]", text) for text in filled) or any(abs(one.number or 0) > MAX_AMOUNT for one in values):
        return "text"
    if (maximum := _usual_maximum(values)) is None:
        return "number" if values else None
    limits = ((one.number or 0, maximum if one.maximum is None else one.maximum) for one in values)
    return "counter" if all(0 <= number <= most <= MAX_AMOUNT for number, most in limits) else "text"


def _usual_maximum(values: Sequence[FieldValue]) -> int | None:
    counted = Counter(one.maximum for one in values if one.maximum is not None)
    return counted.most_common(1)[0][0] if counted else None


def _amount(text: str) -> FieldValue:
    number, *maximum = map(cells.as_number, cells.current_and_full(text))
    return FieldValue(number=number, maximum=maximum[0] if maximum else None)


def _value_in(kind: FieldKind, text: str, *, exact: bool) -> FieldValue:
    """A dash makes a field blank, unless its text is to be taken `exact`ly."""
    if kind == "text" and exact:
        return FieldValue(text=text.replace("\r\n", "\n"))
    if cells.says_nothing(text):
        return BLANK_VALUE
    if kind == "text":
        return FieldValue(text="\n".join(map(cells.as_text, text.splitlines())))
    if (value := _amount(text)).maximum is not None and kind == "number":
        raise Unfit(say("Only a counter has a maximum."))
    return value


def cell_of(field: OwnField, value: FieldValue) -> str | int | None:
    """`3 of 5`, since a spreadsheet would make a date of `3/5`."""
    if field.kind == "counter" and value.number is not None:
        return f"{value.number} of {field.maximum if value.maximum is None else value.maximum}"
    return value.text if field.kind == "text" else value.number
