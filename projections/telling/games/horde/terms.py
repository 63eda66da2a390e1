"""The game's own words, its clauses' marks, its commands and its waits."""

from projections.telling.narration import Narration, Scene
from projections.telling.phrases import Value, count, say
from projections.telling.steps import Mark
from tracker.rules.board import Waiting

# H16 only lists the ways in which a fight ends, and has no mark.
_MARKS: dict[str, Mark] = {
    **{f"H{clause}": "text" for clause in (1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 19)},
    **{f"H{clause}": "house" for clause in (9, 17, 18)},
}


def _bite_sum(hours: int, left: int, scene: Scene) -> Value:
    settings = scene.board.settings
    base, each = settings.infection_base_hours, settings.infection_hours_per_stamina
    return say("{base} + {each} × stamina {left} = {hours}", base=base, each=each, left=left, hours=hours)


def _wait_for_advance(waiting: Waiting, scene: Scene) -> Value:
    return say("The fight goes on when the moderator says so.")


def _wait_for_rescue(waiting: Waiting, scene: Scene) -> Value:
    return count(
        "{names} must answer: rescue {target}, or decline?",
        "{names} must each answer: rescue {target}, or decline?",
        len(waiting.who),
        names=scene.names(waiting.who),
        target=scene.name(waiting.details["target"]),
    )


NARRATION = Narration(
    terms={
        "speed": say("speed"),
        "attack": say("attack"),
        "defence": say("defence"),
        "max_defence": say("full defence"),
        "stamina": say("stamina"),
        "max_stamina": say("full stamina"),
        "armour": say("armour"),
        "max_armour": say("full armour"),
        "armour_breaks": say("armour breaks"),
        "rescue": say("rescue"),
        "rescue_min_guard": say("least guard for a rescue"),
        "ask": say("ask"),
        "auto": say("at once"),
        "never": say("never"),
        "die": say("defence die"),
        "infection_hours_per_stamina": say("hours for each point of stamina"),
        "target_fallen": say("zombies attack the fallen"),
        "defence_recovery": say("defence returns"),
        "after_fight": say("after the fight"),
        "after_rest": say("after a rest"),
        "opponents": say("the opponents"),
        "order": say("who goes first"),
        "attacker": say("attacker"),
        "target": say("target"),
        "bite": say("bite"),
    },
    labels={
        "kill": say("kills"),
        "kills": say("kills"),
        "hits": say("hits"),
        "points": say("points"),
        "zombies": say("zombies"),
        "opponents": say("opponents"),
        "zombie_defence": say("defence of the zombies"),
        "max_defence": say("unworn defence"),
        "max_armour": say("unbroken armour"),
    },
    marks=_MARKS,
    commands={
        "advance": say("{by} moves the fight on."),
        "rescue": say("{by} declares a rescue for {who}."),
        "decline": say("{by} declines for {who}."),
        "pass": say("{by} answers for those who have not."),
        "withdraw": say("{by} takes {who} out of the fight."),
        "release": say("{by} releases enemies."),
        "narrate": say("{by} narrates."),
        "rest": say("{by} calls a night's rest."),
        "repair": say("{by} logs a repair for {who}."),
    },
    announced=frozenset({"rest"}),
    endings={
        ("won", "no_zombies"): say("No zombie is left."),
        ("won", "nobody_able"): say("No enemy is left standing."),
        ("lost", "nobody_able"): say("Nobody in the party is left standing."),
    },
    waits={"advance": _wait_for_advance, "rescue": _wait_for_rescue},
    gauges=(("defence", "max_defence"), ("armour", "max_armour")),
    bite_sum=_bite_sum,
    wounds=frozenset({"stamina_changed"}),
    musters=frozenset({"sides_formed", "sides_reinforced"}),
    phases=frozenset({"pressure_counted", "margin_counted", "standoff_broken"}),
    openings=frozenset({"chance_opened"}),
)
tells = NARRATION.tells
