"""An import of whole sheets: new characters, changes to others, and the fields, groups and players that they need."""

from dataclasses import dataclass, field
from typing import Annotated

from tracker.language.phrases import fields as named_fields
from tracker.language.phrases import say
from tracker.rules.board import SheetFields
from tracker.rules.campaign import characters
from tracker.rules.campaign.characters import MAX_IMPORT, AddCharacter
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.fields import DefineField, fill_in
from tracker.rules.campaign.groups import MAX_GROUPS, FormGroup, JoinGroup, RenameGroup
from tracker.rules.campaign.infection_events import InfectionRuled
from tracker.rules.campaign.members import AddMember, Played, give_characters
from tracker.rules.own_fields import MAX_FIELDS, FieldValues
from tracker.rules.refusal import Malformed, for_each
from tracker.rules.shapes import changed
from tracker.rules.values import CharacterId, GroupId, Hours, Length, MemberId, Name

MAX_VALUES = 10_000


@dataclass(frozen=True, kw_only=True)
class Update:
    """For a character who is there already, or whom this import has just entered."""

    character: CharacterId
    set: SheetFields = field(default_factory=dict)
    values: FieldValues = field(default_factory=dict)
    infection_hours: Hours | None = None
    cure: bool = False

    def apply(self, context: Context) -> None:
        who = context.living(self.character, "character").id
        if self.set or self.infection_hours or self.cure:
            before = context.at_rest(who, "character").sheet
            after = context.book.checked(changed(before, **self.set), context.campaign)
            if after.status == "dead":
                raise Malformed(say("Must be high enough to live on."), after.pool.name)
            for event in context.rules.rewrite(who, before, after, "ruling"):
                context.emit(event)
        if self.infection_hours or self.cure:
            context.emit(InfectionRuled(who=who, hours=self.infection_hours))
        fill_in(context, who, self.values)


@dataclass(frozen=True, kw_only=True)
class Grouping:
    """With no `group`, a new one is formed. With both, that group is given the name."""

    group: GroupId | None = None
    name: Name | None = None
    characters: Annotated[tuple[CharacterId, ...], Length(0, MAX_IMPORT)] = ()

    def apply(self, context: Context) -> None:
        if self.group and self.name:
            RenameGroup(group=self.group, name=self.name).decide(context)
        if self.group:
            campaign, known = context.campaign, (context.character(who, "characters").id for who in self.characters)
            if coming := tuple(who for who in known if campaign.group_of(who) != self.group):
                JoinGroup(group=self.group, characters=coming).decide(context)
        elif self.name:
            FormGroup(name=self.name, characters=self.characters).decide(context)
        else:
            raise Malformed(say("Give at least one of: {fields}.", fields=named_fields("group", "name")))


@dataclass(frozen=True, kw_only=True)
class Seating:
    """With no `member`, a new player of this name is invited."""

    member: MemberId | None = None
    name: Name | None = None
    characters: Played

    def apply(self, context: Context) -> None:
        if self.member:
            give_characters(context, context.member(self.member, "member"), self.characters)
        elif self.name:
            AddMember(name=self.name, characters=self.characters).decide(context)
        else:
            raise Malformed(say("Give at least one of: {fields}.", fields=named_fields("member", "name")))


@dataclass(frozen=True, kw_only=True)
class ImportCharacters(characters.ImportCharacters):
    """Enter and update several characters, all or none. A change to one who was there already is a ruling."""

    characters: Annotated[tuple[AddCharacter, ...], Length(0, MAX_IMPORT)] = ()
    fields: Annotated[tuple[DefineField, ...], Length(0, MAX_FIELDS)] = ()
    updates: Annotated[tuple[Update, ...], Length(0, MAX_IMPORT)] = ()
    groups: Annotated[tuple[Grouping, ...], Length(0, MAX_GROUPS)] = ()
    players: Annotated[tuple[Seating, ...], Length(0, MAX_IMPORT)] = ()

    @property
    def is_empty(self) -> bool:
        return not (self.characters or self.fields or self.updates or self.groups or self.players)

    def discretion(self, context: Context) -> str | None:
        touched = [one.character for one in self.updates] + [who for one in self.groups for who in one.characters]
        return "ruling" if any(who in context.campaign.characters for who in touched) else None

    def decide(self, context: Context) -> None:
        if self.is_empty:
            raise Malformed(say("Must not be empty."), "characters")
        if sum(len(one.values) for one in self.updates) > MAX_VALUES:
            raise Malformed(say("Must hold at most {high:,}.", high=MAX_VALUES), "updates")
        for_each("fields", self.fields, lambda one: one.decide(context))
        super().decide(context)
        for_each("updates", self.updates, lambda one: one.apply(context))
        for_each("groups", self.groups, lambda one: one.apply(context))
        for_each("players", self.players, lambda one: one.apply(context))
