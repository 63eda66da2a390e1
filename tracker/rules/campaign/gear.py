"""Gear that moves: found, given, stashed, dropped, handed out as loot, and eaten. It moves only between fights."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from tracker.language.phrases import Term, Value, fields, said, say
from tracker.rules.campaign.context import Context
from tracker.rules.campaign.permission import plays
from tracker.rules.carrying import Amount, Carrier, Stash
from tracker.rules.commands import Command
from tracker.rules.events import Event
from tracker.rules.refusal import Malformed, NotNow, Refusal
from tracker.rules.state import CampaignState, Fight
from tracker.rules.things import Thing
from tracker.rules.values import GroupId, Length, Matches, Reason

STASH = "stash"
Place = Annotated[str, Matches("c[1-9][0-9]{0,5}|stash", said("a character's id, or stash"))]
Cause = Literal["transfer", "loot", "ration"]


def carrier_at(campaign: CampaignState, place: str, group: str) -> Carrier:
    carrier = campaign.group(group).stash if place == STASH else campaign.characters[place].sheet
    if not isinstance(carrier, Carrier):
        raise NotNow(say("Nothing is carried in the {name} rules.", name=campaign.rules))
    return carrier


def _keep(campaign: CampaignState, place: str, group: str, carrier: Carrier) -> None:
    if place == STASH:
        campaign.update_group(group, stash=carrier)
    else:
        # No rewind may reach behind this, or it would make or lose what has moved.
        campaign.update(place, sheet=carrier, last_fight=None)


@dataclass(frozen=True, kw_only=True)
class GearMoved(Event):
    """With no `source` it was found, and with no `target` it is gone."""

    kind = "gear_moved"
    source: str | None = None
    target: str | None = None
    group: str
    item: str
    count: int
    loads: tuple[int, ...] | None = None
    wielded: bool
    matters: bool
    """The rules use it, so its moving can be a flag."""
    cause: Cause

    def apply(self, campaign: CampaignState, fight: Fight | None, n: int) -> None:
        if self.source:
            left = carrier_at(campaign, self.source, self.group).without(self.item, self.count)
            _keep(campaign, self.source, self.group, left)
        if self.target:
            taker = carrier_at(campaign, self.target, self.group)
            laden = taker.given(self.item, self.count, self.loads or (), wielded=self.wielded)
            _keep(campaign, self.target, self.group, laden)

    def history(self) -> Iterable[tuple[str, dict[str, Any]]]:
        entry = {"what": "gear", "item": self.item, "count": self.count, "from": self.source, "to": self.target}
        return [(who, entry) for who in (self.source, self.target) if who and who != STASH and self.cause != "ration"]


@dataclass(frozen=True, kw_only=True)
class WentHungry(Event):
    """The rules give it no effect."""

    kind = "went_hungry"
    characters: tuple[str, ...]
    item: str


def _called(context: Context, place: str) -> Value:
    return say("The stash") if place == STASH else context.campaign.characters[place].name


def move(
    context: Context, source: str | None, target: str | None, group: str, item: str, count: int, cause: Cause
) -> None:
    campaign, loads = context.campaign, tuple[int, ...]()
    known = context.rules.known(item, campaign.library)
    name = known.name if known else item
    if source:
        giver = carrier_at(campaign, source, group)
        name = giver.own_name(item) or giver.own_name(name) or name
        if (has := giver.count_of(name)) < count:
            lack = say("{who} has only {n:,} of that: {item}.") if has else say("{who} has none of that: {item}.")
            raise NotNow(
                lack.given(who=_called(context, source), n=has, item=Term("item", name)), "count" if has else "item"
            )
        loads = giver.loads_of(name, count)
    wielded = known is not None and known.wielded and known.name == name
    context.emit(
        GearMoved(
            source=source,
            target=target,
            group=group,
            item=name,
            count=count,
            loads=loads or None,
            wielded=wielded,
            matters=known is not None and known.matters,
            cause=cause,
        )
    )
    if target:
        insist_on_room(context, target, group)


def insist_on_room(context: Context, place: str, group: str) -> None:
    carrier, codec = carrier_at(context.campaign, place, group), context.book.codec
    try:
        codec.load(Stash if place == STASH else context.rules.sheet, codec.dump(carrier))
    except Malformed:
        raise NotNow(say("{who} cannot hold that much.", who=_called(context, place)), "count") from None


def eat(context: Context, sleepers: Iterable[str], ration: str | None) -> None:
    """Each eats one of their own, or else one from their group's stash while it lasts."""
    if ration is None:
        return
    campaign, hungry = context.campaign, []
    known = context.rules.known(ration, campaign.library)
    if known and known.wielded:
        raise Malformed(say("That cannot be eaten."), "ration")
    name = known.name if known else ration
    for who in sleepers:
        group = campaign.group_of(who)
        if source := next((one for one in (who, STASH) if carrier_at(campaign, one, group).count_of(name)), None):
            move(context, source, None, group, name, 1, "ration")
        else:
            hungry.append(who)
    if hungry:
        context.emit(WentHungry(characters=tuple(hungry), item=name))


def _group_of(context: Context, group: str | None, ends: dict[str, str | None]) -> str:
    """The one group that the characters at these ends are in. The dead and retired can still be relieved of gear."""
    campaign = context.campaign
    group = group and context.group(group, "group").id
    for field, who in ends.items():
        if who and who != STASH:
            if field != "from" or not context.character(who, field).out_of_play:
                context.at_rest(who, field)
            group = group or campaign.group_of(who)
            context.insist_on_group(who, group, field)
    if group is None and len(campaign.standing_groups()) > 1:
        raise Malformed(say("There are several groups. Say which one."), "group")
    return group or campaign.home


@dataclass(frozen=True, kw_only=True)
class Transfer(Command):
    """Move gear. Each end is a character's id or `stash`; with one left out, it was found or lost.

    A player gives or drops what their character has, and finds or takes from the stash for them. `group` says whose
    stash it is, where no character does.
    """

    command = "transfer"
    giver = "actor"
    from_: Place | None = None
    to: Place | None = None
    item: Thing
    count: Amount = 1
    group: GroupId | None = None
    reason: Reason | None = None

    def validate(self) -> None:
        if not (self.from_ or self.to):
            raise Malformed(say("Give at least one of: {fields}.", fields=fields("from", "to")), "to")
        if self.from_ == self.to:
            raise Malformed(say("Must differ from {field}.", field=fields("from")), "to")

    @property
    def actor(self) -> str | None:
        return next((one for one in (self.from_, self.to) if one and one != STASH), None)

    def discretion(self, context: Context) -> str | None:
        member = context.campaign.members[context.order.by]
        if member.role == "moderator":
            return "own_gear" if self.from_ and plays(context.campaign, member, self.from_) else "gear"
        return None if self.from_ else "found"

    def decide(self, context: Context) -> None:
        group = _group_of(context, self.group, {"from": self.from_, "to": self.to})
        move(context, self.from_, self.to, group, self.item, self.count, "transfer")


@dataclass(frozen=True, kw_only=True)
class Share:
    to: Place = STASH
    item: Thing
    count: Amount = 1


@dataclass(frozen=True, kw_only=True)
class Loot(Command):
    """Hand out several finds in one step, all or none. Each goes to a character of one group, or to its stash."""

    command = "loot"
    choice = "gear"
    shares: Annotated[tuple[Share, ...], Length(1, 200)]
    group: GroupId | None = None
    reason: Reason | None = None

    def decide(self, context: Context) -> None:
        takers = {f"shares.{index}.to": share.to for index, share in enumerate(self.shares)}
        group = _group_of(context, self.group, {**takers})
        for index, share in enumerate(self.shares):
            try:
                move(context, None, share.to, group, share.item, share.count, "loot")
            except Refusal as refusal:
                raise refusal.within(index).within("shares") from None


COMMANDS = (Transfer, Loot)
EVENTS = (GearMoved, WentHungry)
