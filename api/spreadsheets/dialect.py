"""How one game's sheets are written in a spreadsheet. This base class serves a game that has only its rules."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from api.spreadsheets import cells, things
from api.spreadsheets.vocabulary import FIELDS, Words
from tracker.rules.codec import Json
from tracker.rules.shapes import Field, Shape


class Dialect:
    fields: ClassVar[Mapping[str, Words]] = FIELDS
    values: ClassVar[Mapping[str, Words]] = {}
    """The words for its choices."""
    vital: ClassVar[frozenset[str]] = frozenset()
    """The pools whose end is death."""
    extra_numbers: ClassVar[Sequence[str]] = ()
    """Columns that are no fields, and that `complete` takes into the fields."""

    def __init__(self, catalogue: Json, any_gear: bool = False) -> None:
        self.catalogue, self.any_gear = catalogue, any_gear

    def read(self, field: Field, text: str) -> Any:
        """A list or an object is JSON. A list of plain values may also be written `rope, axe`."""
        item = field.shape.item
        if text.startswith(("[", "{")):
            # What is no JSON is left for the rules to refuse.
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        elif item and not field.shape.key:
            return [self.plain_value(item, part.strip()) for part in text.split(",") if part.strip()]
        return text

    def plain_value(self, shape: Shape, text: str) -> Any:
        if shape.form == "int":
            return cells.as_number(text)
        if shape.form == "bool":
            return cells.as_flag(text)
        return cells.as_choice(text, shape.choices, self.values) if shape.choices else cells.as_text(text)

    def complete(self, values: Json) -> None:
        """Changes one row's values in place, once all its cells are read."""

    def stow(self, values: Json, lists: Mapping[str, things.Listing], held: Json) -> None:
        """Puts the gear of one row's cells, by their fields, into its values. `held` is the sheet that it updates.

        A column of no field has some other key.
        """
        found = [things.read_things(one) for one in lists.values()]
        things.put_items(values, found, whole="items" in lists, held=held)

    def for_export(self, sheet: Json) -> Json:
        """A shown sheet, with text for the fields that this game writes in its own way."""
        if "items" not in sheet or not self.any_gear:
            return sheet
        listed = ", ".join(f"{name} ({count})" for name, count in sorted(sheet["items"].items()))
        return sheet | {"items": things.written(sheet["items"], listed, things.read_things)}
