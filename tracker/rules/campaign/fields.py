"""Defining a campaign's own fields, and filling them in. No fight reads them, so they may change during one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import say
from tracker.rules.campaign.context import Context
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.own_fields import (
    BLANK_VALUE,
    MAX_FIELDS,
    FieldId,
    FieldKind,
    FieldName,
    FieldValue,
    FieldValues,
    Maximum,
    OwnField,
)
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours, Refusal
from tracker.rules.shapes import changed
from tracker.rules.state import CampaignState, Fight
from tracker.rules.values import CharacterId, Length, Reason

_ONLY_COUNTERS = say("Only a counter has a maximum.")


@dataclass(frozen=True, kw_only=True)
class FieldDefined(Event):
    kind = "field_defined"
    field: OwnField

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.fields = (*campaign.fields, self.field)


@dataclass(frozen=True, kw_only=True)
class FieldRedefined(Event):
    kind = "field_redefined"
    field: OwnField

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        campaign.fields = tuple(self.field if one.id == self.field.id else one for one in campaign.fields)


@dataclass(frozen=True, kw_only=True)
class FieldChanged(Event):
    """Of a number or a counter."""

    kind = "field_changed"
    who: str
    field: str
    name: str
    before: FieldValue
    after: FieldValue

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        values = {**campaign.characters[self.who].fields, self.field: self.after}
        campaign.update(self.who, fields={key: one for key, one in values.items() if one != BLANK_VALUE})


@dataclass(frozen=True, kw_only=True)
class FieldWritten(FieldChanged):
    """Of a text. No die is rolled against one, so it raises no flag."""

    kind = "field_written"


def field_of(campaign: CampaignState, field: str) -> OwnField | None:
    """Unless it has been removed."""
    return next((one for one in campaign.fields if one.id == field and not one.removed), None)


def value_of(campaign: CampaignState, who: str, field: str) -> FieldValue:
    return campaign.characters[who].fields.get(field, BLANK_VALUE)


def fitted(field: OwnField, before: FieldValue, given: FieldValue) -> FieldValue:
    """The value as it is kept. A counter keeps the maximum that it had, unless it is given one."""
    if field.kind == "text" and given.number is not None:
        raise Malformed(say("{name} holds text.", name=field.name), "number")
    if field.kind != "text" and given.text is not None:
        raise Malformed(say("{name} holds a number.", name=field.name), "text")
    if field.kind != "counter" and given.maximum is not None:
        raise Malformed(_ONLY_COUNTERS, "maximum")
    if field.maximum is None or given == BLANK_VALUE:
        return given
    if given.number is None:
        raise Malformed(say("Is required."), "number")
    maximum = next(one for one in (given.maximum, before.maximum, field.maximum) if one is not None)
    if not 0 <= given.number <= maximum:
        raise Malformed(say("Must be from {low:,} to {high:,}.", low=0, high=maximum), "number")
    return FieldValue(number=given.number, maximum=None if maximum == field.maximum else maximum)


def checked_values(
    campaign: CampaignState, before: Mapping[str, FieldValue], given: Mapping[str, FieldValue]
) -> list[tuple[OwnField, FieldValue]]:
    """Those that differ from `before`, in the order of the campaign's fields."""
    for key in sorted(given):
        if not field_of(campaign, key):
            raise Malformed(say("The campaign has no such field."), key)
    found = []
    for field in (one for one in campaign.fields if one.id in given):
        try:
            value = fitted(field, old := before.get(field.id, BLANK_VALUE), given[field.id])
        except Refusal as refusal:
            raise refusal.within(field.id) from None
        if value != old:
            found.append((field, value))
    return found


def fill_in(context: Context, who: str, given: Mapping[str, FieldValue]) -> None:
    before = context.campaign.characters[who].fields
    for field, value in checked_values(context.campaign, before, given):
        event = FieldWritten if field.kind == "text" else FieldChanged
        context.emit(
            event(who=who, field=field.id, name=field.name, before=before.get(field.id, BLANK_VALUE), after=value)
        )


def _insist_on_own_name(campaign: CampaignState, field: OwnField) -> None:
    """Only ASCII letters are folded: Python's Unicode tables differ between its versions, and a replay must not."""
    others = (one.name for one in campaign.fields if one.id != field.id and not one.removed)
    if not field.removed and field.name.encode().strip().lower() in (one.encode().strip().lower() for one in others):
        raise NotNow(say("There is a field called {name} already.", name=field.name), "name")


@dataclass(frozen=True, kw_only=True)
class DefineField(Command):
    """Add a field to every sheet: a number, a counter with a `maximum`, or a text. Every reader sees it.

    With `player_may`, players change it for their own characters.
    """

    command = "define_field"
    name: FieldName
    kind: FieldKind
    maximum: Maximum | None = None
    player_may: bool = False

    def validate(self) -> None:
        if (self.kind == "counter") != (self.maximum is not None):
            raise Malformed(say("Is required.") if self.maximum is None else _ONLY_COUNTERS, "maximum")

    def decide(self, context: Context) -> None:
        count = len(context.campaign.fields)
        if count >= MAX_FIELDS:
            raise NotNow(say("A campaign has {most:,} fields of its own at most.", most=MAX_FIELDS))
        field = OwnField(
            id=f"f{count + 1}", name=self.name, kind=self.kind, maximum=self.maximum, player_may=self.player_may
        )
        _insist_on_own_name(context.campaign, field)
        context.emit(FieldDefined(field=field))


@dataclass(frozen=True, kw_only=True)
class ChangeField(Command):
    """Change one of the campaign's own fields. One that is `removed` keeps its values, and can be brought back."""

    command = "change_field"
    field: FieldId
    name: FieldName | None = None
    maximum: Maximum | None = None
    player_may: bool | None = None
    removed: bool | None = None

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        before = next((one for one in campaign.fields if one.id == self.field), None)
        if before is None:
            raise NoSuch(say("The campaign has no such field."))
        given = {"name": self.name, "maximum": self.maximum, "player_may": self.player_may, "removed": self.removed}
        after = changed(before, **{name: value for name, value in given.items() if value is not None})
        if self.maximum is not None and before.kind != "counter":
            raise Malformed(_ONLY_COUNTERS, "maximum")
        _insist_on_own_name(campaign, after)
        if self.maximum is not None and self.maximum < (before.maximum or 0):
            self._insist_on_nobody_above(campaign, self.maximum)
        context.emit(FieldRedefined(field=after))

    def _insist_on_nobody_above(self, campaign: CampaignState, maximum: int) -> None:
        for character in campaign.characters.values():
            value = character.fields.get(self.field, BLANK_VALUE)
            if value.maximum is None and (value.number or 0) > maximum:
                raise NotNow(say("{who} has more than that.", who=character.name), "maximum")


@dataclass(frozen=True, kw_only=True)
class SetFields(Command):
    """Fill in a character's fields. `values` maps a field's id to its `number` or `text`; `{}` makes it blank.

    A moderator can give a counter a `maximum` of its own. A moderator's change to a number is listed as a ruling.
    """

    command = "set_fields"
    giver = "actor"
    character: CharacterId
    values: Annotated[FieldValues, Length(1, MAX_FIELDS)]
    reason: Reason | None = None

    @property
    def actor(self) -> str:
        return self.character

    def _by_a_moderator(self, context: Context) -> bool:
        member = context.campaign.members.get(context.order.by)
        return member is not None and member.role == "moderator"

    def _has_numbers(self, context: Context) -> bool:
        return any(one.kind != "text" for one in context.campaign.fields if one.id in self.values)

    def acts_for(self, context: Context) -> str | None:
        """A moderator who writes a text makes no move in the player's place."""
        return None if self._by_a_moderator(context) and not self._has_numbers(context) else self.character

    def discretion(self, context: Context) -> str | None:
        return "ruling" if self._by_a_moderator(context) and self._has_numbers(context) else None

    def decide(self, context: Context) -> None:
        character = context.character(self.character)
        try:
            if not self._by_a_moderator(context):
                self._insist_on_leave(context.campaign, context.living(character.id).fields)
            fill_in(context, character.id, self.values)
        except (Malformed, NotYours) as refusal:
            raise refusal.within("values") from None

    def _insist_on_leave(self, campaign: CampaignState, before: Mapping[str, FieldValue]) -> None:
        for field, value in checked_values(campaign, before, self.values):
            if not field.player_may:
                raise NotYours(say("Only a moderator can change {name}.", name=field.name), field.id)
            if value.maximum != before.get(field.id, BLANK_VALUE).maximum:
                raise NotYours(say("Only a moderator can change a maximum."), field.id)


COMMANDS = (DefineField, ChangeField, SetFields)
EVENTS = (FieldDefined, FieldRedefined, FieldChanged, FieldWritten)
