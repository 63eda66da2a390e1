"""Groups: splitting up, changing group and meeting again. Each group has its own clock and stash."""

from dataclasses import dataclass
from typing import Annotated

from tracker.language.phrases import fields, say
from tracker.rules.campaign.characters import MAX_IMPORT
from tracker.rules.campaign.clock import pass_time
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.gear import STASH, insist_on_room
from tracker.rules.campaign.group_events import GroupChanged, GroupFormed, GroupRenamed, GroupsMet
from tracker.rules.commands import Command
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.state import FIRST_GROUP
from tracker.rules.things import folded
from tracker.rules.values import CharacterId, GroupId, Length, Name

MAX_GROUPS = 50


def _insist_on_own_name(context: Context, name: str, group: str | None = None) -> None:
    if any(one.id != group and one.name and folded(one.name) == folded(name) for one in context.campaign.all_groups()):
        raise Malformed(say("Another group has that name."), "name")


def _free_to_go(context: Context, characters: tuple[str, ...]) -> None:
    if len(set(characters)) < len(characters):
        raise Malformed(say("Somebody is named twice."), "characters")
    for who in characters:
        context.at_rest(who, "characters")


def _change(context: Context, characters: tuple[str, ...], group: str) -> None:
    for who in characters:
        if (before := context.campaign.group_of(who)) != group:
            context.emit(GroupChanged(who=who, before=before, after=group))


@dataclass(frozen=True, kw_only=True)
class FormGroup(Command):
    """Form a group with a clock and a stash of its own. Its clock starts at the latest of its characters' clocks."""

    command = "form_group"
    choice = "groups"
    name: Name
    characters: Annotated[tuple[CharacterId, ...], Length(0, MAX_IMPORT)] = ()

    def decide(self, context: Context) -> None:
        campaign = context.campaign
        if len(campaign.all_groups()) >= MAX_GROUPS:
            raise NotNow(say("A campaign has {most} groups at most.", most=MAX_GROUPS))
        _insist_on_own_name(context, self.name)
        _free_to_go(context, self.characters)
        clock = max(map(campaign.clock_of, self.characters), default=campaign.group(campaign.home).clock)
        group = f"g{campaign.groups_formed + 2}"
        context.emit(GroupFormed(group=group, name=self.name, clock=clock))
        _change(context, self.characters, group)


@dataclass(frozen=True, kw_only=True)
class RenameGroup(Command):
    """Give a group another name."""

    command = "rename_group"
    group: GroupId
    name: Name

    def decide(self, context: Context) -> None:
        _insist_on_own_name(context, self.name, context.group(self.group).id)
        context.emit(GroupRenamed(group=self.group, name=self.name))


@dataclass(frozen=True, kw_only=True)
class JoinGroup(Command):
    """Move characters to this group. No time passes for them: an infection keeps its hours left."""

    command = "join_group"
    choice = "groups"
    group: GroupId
    characters: Annotated[tuple[CharacterId, ...], Length(1, MAX_IMPORT)]

    def decide(self, context: Context) -> None:
        context.group(self.group)
        _free_to_go(context, self.characters)
        if all(context.campaign.group_of(who) == self.group for who in self.characters):
            raise NotNow(say("They are in that group already."), "characters")
        _change(context, self.characters, self.group)


@dataclass(frozen=True, kw_only=True)
class Meet(Command):
    """Make one group of this one and `other`, with one stash. The one that is behind first catches up.

    That time passes like any other, and can kill. The group keeps this one's name, and the id `g1` if either had it.
    """

    command = "meet"
    choice = "groups"
    group: GroupId
    other: GroupId

    def validate(self) -> None:
        if self.group == self.other:
            raise Malformed(say("Must differ from {field}.", field=fields("group")), "other")

    def decide(self, context: Context) -> None:
        host, guest = context.group(self.group), context.group(self.other, "other")
        late: list[str] = []
        if host.clock != guest.clock:
            behind = host if host.clock < guest.clock else guest
            pass_time(context, abs(host.clock - guest.clock), [behind.id])
            late = context.campaign.members_of(behind.id)
        kept, gone = (guest, host) if guest.id == FIRST_GROUP else (host, guest)
        context.emit(
            GroupsMet(group=kept.id, other=gone.id, name=host.name, other_name=guest.name, caught_up=tuple(late))
        )
        insist_on_room(context, STASH, kept.id)


COMMANDS = (FormGroup, RenameGroup, JoinGroup, Meet)
