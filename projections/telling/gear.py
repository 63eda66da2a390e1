"""The sentences for gear that moves, and for groups."""

from collections.abc import Mapping

from projections.telling.narration import Narration, Scene, Told
from projections.telling.phrases import Value, game_time, joined, say, then
from tracker.rules.campaign.gear import STASH, GearMoved, WentHungry
from tracker.rules.campaign.group_events import GroupChanged, GroupFormed, GroupRenamed, GroupsMet
from tracker.rules.state import FIRST_GROUP
from tracker.rules.things import unescaped

NARRATION = Narration(
    commands={
        "transfer": say("{by} moves gear."),
        "loot": say("{by} hands out loot."),
        "form_group": say("{by} forms a group."),
        "rename_group": say("{by} renames a group."),
        "join_group": say("{by} moves characters to another group."),
        "meet": say("{by} brings two groups together."),
    },
    terms={
        "items": say("items"),
        "item": say("item"),
        "from": say("from"),
        "group": say("group"),
        "groups": say("groups"),
        "other": say("other group"),
        "shares": say("loot"),
        "ration": say("ration"),
        "gear": say("gear moved"),
        "own_gear": say("own gear moved"),
        "found": say("gear found"),
    },
)
tells = NARRATION.tells

# By what is at each end: a character, the stash, or nothing.
_MOVES = {
    ("c", "c"): say("{giver} gives {taker} {things}."),
    ("c", "s"): say("{giver} puts {things} into the stash."),
    ("c", ""): say("{giver} parts with {things}."),
    ("s", "c"): say("{taker} takes {things} from the stash."),
    ("s", ""): say("The stash loses {things}."),
    ("", "c"): say("{taker} finds {things}."),
    ("", "s"): say("The stash gains {things}."),
}
_MEALS = {"c": say("{giver} eats {things}."), "s": say("The group eats {things} from the stash.")}


def thing(name: str, scene: Scene) -> Value:
    named = scene.narration.gear.get("item")
    return named(name, scene) if named else name


def amount(name: str, count: int, scene: Scene) -> Value:
    return say("{n:,} × {item}", n=count, item=thing(name, scene))


def amounts(held: Mapping[str, int], scene: Scene) -> Value:
    return joined(", ", (amount(name, count, scene) for name, count in sorted(unescaped({**held}).items()) if count))


NARRATION.values["items"] = amounts


def group_name(name: str | None) -> Value:
    return name or say("Main group")


def group_called(group: str, scene: Scene) -> Value:
    """A group that has met another since is gone, and has only its number."""
    if group == FIRST_GROUP or group in scene.campaign.groups:
        return group_name(scene.campaign.group(group).name)
    return say("Group {n}", n=group[1:])


def _by_hand(scene: Scene) -> "Value | None":
    given = scene.command
    return say("by the moderator") if given and given.command == "transfer" and given.role == "moderator" else None


@tells(GearMoved)
def gear_moved(event: GearMoved, scene: Scene) -> Told:
    source, target = event.source or "", event.target or ""
    text = _MEALS[source[0]] if event.cause == "ration" else _MOVES[source[:1], target[:1]]
    people = [one for one in (source, target) if one and one != STASH]
    notes = (
        say("rounds loaded: {n:,}", n=sum(event.loads)) if event.loads else None,
        group_called(event.group, scene) if not people and len(scene.campaign.all_groups()) > 1 else None,
        _by_hand(scene),
    )
    return Told(
        text.given(
            giver=scene.name(source) if source in people else "",
            taker=scene.name(target) if target in people else "",
            things=amount(event.item, event.count, scene),
        ),
        joined(" · ", notes),
        who=next(iter(people), None),
    )


@tells(WentHungry)
def went_hungry(event: WentHungry, scene: Scene) -> Told:
    return Told(say("There is no ration left for {who}.", who=scene.names(event.characters)), thing(event.item, scene))


@tells(GroupFormed)
def group_formed(event: GroupFormed, scene: Scene) -> Told:
    text = say("The group “{name}” forms, with a clock of its own.", name=event.name)
    return Told(text, game_time(event.clock, scene.campaign.calendar))


@tells(GroupRenamed)
def group_renamed(event: GroupRenamed, scene: Scene) -> Told:
    return Told(say("A group is now called “{name}”.", name=event.name))


@tells(GroupChanged)
def group_changed(event: GroupChanged, scene: Scene) -> Told:
    return Told(say("{who} goes with “{name}”.", who=scene.name(event.who), name=group_called(event.after, scene)))


@tells(GroupsMet)
def groups_met(event: GroupsMet, scene: Scene) -> Told:
    met = say("“{other}” meets “{name}”.", other=group_name(event.other_name), name=group_name(event.name))
    return Told(then(met, say("They go on as one group, with one stash.")))
