"""How one game's sheets are written in a spreadsheet. This base class serves a game that has only its rules."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from api.spreadsheets import cells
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

    def __init__(self, catalogue: Json) -> None:
        self.catalogue = catalogue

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

    def for_export(self, sheet: Json) -> Json:
        """A shown sheet, with text for the fields that this game writes in its own way."""
        return sheet
