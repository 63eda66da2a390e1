"""A campaign's own fields, what a character has in them, and the characters that players have submitted."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from tracker.language.phrases import said
from tracker.rules.board import Sheet
from tracker.rules.values import Between, Length, Matches, Typed

MAX_FIELDS = 100
MAX_AMOUNT = 1_000_000_000
MAX_TEXT = 2_000

FieldId = Annotated[str, Matches("f[1-9][0-9]{0,2}", said("a field's id, such as f1"))]
FieldKind = Literal["number", "counter", "text"]
FieldName = Annotated[str, Typed(60)]
Maximum = Annotated[int, Between(0, MAX_AMOUNT)]


@dataclass(frozen=True, kw_only=True)
class OwnField:
    id: str
    name: str
    kind: FieldKind
    maximum: int | None = None
    """A counter's, for those who have none of their own."""
    player_may: bool = False
    removed: bool = False


@dataclass(frozen=True, kw_only=True)
class FieldValue:
    """With nothing in it, the field is blank."""

    number: Annotated[int, Between(-MAX_AMOUNT, MAX_AMOUNT)] | None = None
    maximum: Maximum | None = None
    text: Annotated[str, Typed(MAX_TEXT, lines=True)] | None = None


BLANK_VALUE = FieldValue()
FieldValues = Annotated[dict[FieldId, FieldValue], Length(0, MAX_FIELDS)]


@dataclass(frozen=True, kw_only=True)
class Submission:
    """A character that waits for a moderator's answer."""

    id: str
    member: str
    name: str
    sheet: Sheet
    infection_hours: int | None = None
    fields: dict[str, FieldValue] = field(default_factory=dict)
