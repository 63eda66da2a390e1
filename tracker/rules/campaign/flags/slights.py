"""Whom gear, a rest and passing time single out between fights. It is part of the flags' fold.

A fight's proof knows only that fight's characters, but also holds commands that name others.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from tracker.rules.campaign.flags.given import Given
from tracker.rules.carrying import Carrier
from tracker.rules.slates import Kind
from tracker.rules.state import FIRST_GROUP

_GEAR = frozenset({"gear_moved", "ammunition_chosen"})
_STAPLE = "food"


def may_slight(given: Given) -> bool:
    command, kinds = given.command, given.kinds
    if command.discretion == "gear" or not _GEAR.isdisjoint(kinds):
        return True
    return (command.command == "rest" or "clock_advanced" in kinds) and not _is_the_same_for_all(given)


def _is_the_same_for_all(given: Given) -> bool:
    """As most rests are: one group, nobody named, and nobody away in a fight."""
    campaign, args = given.campaign, given.command.args
    apart = campaign.groups or campaign.fights or "groups_met" in given.kinds
    return not (apart or args.get("characters") or args.get("group") or given.conduct.redefined)


def slights(given: Given, at_hand: Sequence[str]) -> Iterator[tuple[Kind, list[str]]]:
    """`at_hand` are all in play, but for the moderator's own NPCs: those are no company."""
    campaign, command = given.campaign, given.command
    group_of = {who: campaign.group_of(who) for who in at_hand}
    sizes = Counter(group_of.values())
    alone = [who for who in at_hand if sizes[group_of[who]] == 1] if len(sizes) > 1 else []
    moved = [one for one in _moves(given) if one["cause"] != "ration"]

    left_out: list[str] = []
    if command.discretion in ("gear", "own_gear"):
        # What goes into a stash is for its whole group. What else the moderator moves favours whoever gets it.
        handed = [one for one in moved if one["matters"] and one["target"] != "stash"]
        handed = [one for one in handed if one["target"] or one["source"] == "stash"]
        groups, ends = {one["group"] for one in handed}, {one[end] for one in handed for end in ("source", "target")}
        left_out += [who for who in at_hand if handed and who not in ends and (group_of[who] in groups or who in alone)]
        stocked = {one["group"] for one in moved if one["matters"] and one["target"] == "stash"}
        left_out += [who for who in alone if stocked and group_of[who] not in stocked]
    if command.command == "rest":
        named = set(command.args.get("characters") or ())
        groups = {campaign.group_of(who) for who in named if who in campaign.characters} or {command.args.get("group")}
        for who in at_hand:
            if groups.isdisjoint((None, group_of[who])):
                left_out += [who] * (who in alone)
            elif who not in named if named else campaign.characters[who].fight:
                left_out.append(who)
    yield "ruling", list(_changed_by_hand(given, some_left_out=bool(set(left_out) - set(alone))))
    left_out += _robbed_of_their_stash(given, group_of)
    yield "steered", left_out + _passed_alone(given, group_of) + list(_carrying_redefined(given, at_hand))


def _robbed_of_their_stash(given: Given, group_of: dict[str, str]) -> list[str]:
    """A night must be no way to throw a medicine out of a stash."""
    eaten = (one for one in _moves(given) if one["cause"] == "ration" and one["source"] == "stash")
    groups = {one["group"] for one in eaten if one["matters"] and one["item"] != _STAPLE}
    return [who for who, group in group_of.items() if group in groups]


def _carrying_redefined(given: Given, at_hand: Sequence[str]) -> Iterator[str]:
    """The others who carry a thing that the moderator's move has changed for all, as by naming its ammunition."""
    if given.command.role != "moderator":
        return
    for name in given.conduct.redefined:
        for who in at_hand:
            sheet = given.campaign.sheet(who)
            if who != given.command.actor and isinstance(sheet, Carrier) and sheet.count_of(name):
                yield who


def _moves(given: Given) -> list[dict[str, Any]]:
    return [{"source": None, "target": None, **one} for one in given.each("gear_moved")]


def _changed_by_hand(given: Given, *, some_left_out: bool) -> Iterator[str]:
    """Those whom the moderator took anything from, and those whose player found something that the rules use."""
    choice = given.command.discretion
    yield from (one["who"] for one in given.each("ammunition_chosen"))
    if choice == "gear" and "gear_moved" not in given.kinds and given.command.actor:
        yield given.command.actor  # By a game's own command.
    for one in _moves(given):
        if one["cause"] == "ration":
            # A night must be no way to take a medicine away, or to make some eat and not others.
            taken = one["matters"] and (one["item"] != _STAPLE or some_left_out)
        else:
            taken = choice == "gear"
        source = one["source"] not in (None, "stash") and given.campaign.characters.get(one["source"])
        if taken and source and not source.out_of_play:
            yield source.id
        if choice == "found" and one["matters"]:
            yield one["target"]


def _passed_alone(given: Given, group_of: dict[str, str]) -> list[str]:
    """Whoever time passed for, if it passed for nobody else. It may have killed them."""
    campaign = given.campaign
    clocks = {one.get("group") or FIRST_GROUP for one in given.each("clock_advanced")}
    if not clocks or not (campaign.groups or "groups_met" in given.kinds):
        return []
    dead = [one["who"] for one in given.each("character_died") if not given.is_npc(one["who"])]
    if met := given.each("groups_met"):
        living = [who for who in met[0]["caught_up"] if who in group_of]
    else:
        living = [who for who, group in group_of.items() if group in clocks]
    aged = living + dead
    return aged if len(aged) == 1 and len(group_of) > len(living) else []
