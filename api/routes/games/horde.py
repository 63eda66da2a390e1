"""Where the horde game's commands between fights are posted, and the fields that it adds to replies."""

from marshmallow import fields

from api.http.game_schemas import Part, Shown, by_name, like
from api.http.reply_fields import flag, one, several, text, whole
from api.routes.addresses import Address
from tracker.rules.horde.library import Gear

ADDRESSES = {
    "rest": Address("rest"),
    "repair": Address("characters/{character}/repair", "sheet"),
    "use_item": Address("characters/{character}/use", "sheet"),
    "define_item": Address("library/items", "library", creates=True),
}


class Totals(Part):
    speed = whole()
    attack = whole("What their next phase would have.")
    guard = whole()
    stamina = whole()


class Story(Part):
    may_hit = whole("The zombies that have been released for the players to hit in their story.")
    may_kill = whole("Those released for them to kill.")
    told_dead = whole("Those whose death has been told.")
    can_release_attack = whole("The most that `release` takes as `attack`.")
    can_release_kill = whole("The most that it takes as `kill`.")


class Phase(Part):
    side = text("Who attacks.")
    chance = whole("How many of its chances have been opened.")
    chances = whole()


class Zombies(Part):
    name = text(allow_none=True)
    count = whole()
    attack = whole()
    stamina = whole()


class Library(Part):
    items = several(like(Gear, custom=flag(required=False)), "Since version 2 of the rules.", required=False)


class Fight(Part):
    against = text("`zombies` or `opponents`.", required=False)
    standoff = flag(required=False)
    totals = by_name("By side.", Totals)
    story = by_name("By side.", Story)
    warnings = several(fields.String, "About the set-up, in sentences.", required=False)
    phase = one(Phase, "While a side's attacks are under way.", required=False)
    zombies = whole("How many are left.", required=False)
    groups = several(Zombies, required=False)
    zombie_defence = whole(required=False)
    killed = whole(required=False)
    wound = whole("The stamina that the first zombie has lost, if any.", required=False)
    library = one(Library, "The campaign's own gear, as this fight keeps it. Left out if it has none.", required=False)


class Combatant(Part):
    guard = whole("Defence and armour together.")


class Waiting(Part):
    resumes = flag("For `advance`: it goes on with a round that has begun.", required=False)
    target = text("Who is attacked, or was bitten.", required=False)
    attack = whole("The attack's strength.", required=False)
    eligible = several(fields.String, "For `rescue`: all who could step in.", required=False)
    rescuer = text("For `judge_rescue`: who steps in.", required=False)
    attempt = text("For `judge_rescue`: what they try.", required=False, allow_none=True, data_key="text")
    suggested = whole("For `bite_hours`: what the formula gives.", required=False)
    bitten = flag(
        "For `bite_hours`: false with secret bites, where it is asked whatever the check gave.", required=False
    )


SHOWN = Shown(fight=Fight, combatant=Combatant, waiting=Waiting, library=Library)
