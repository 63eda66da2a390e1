"""The game's own words, its clauses' marks, its commands and its waits."""

from projections.telling.games.horde.holding_back import held, in_a_post
from projections.telling.narration import Narration, Scene
from projections.telling.phrases import Value, count, say
from projections.telling.steps import Mark
from tracker.rules.board import Waiting

# H16 only lists the ways in which a fight ends, and has no mark.
_MARKS: dict[str, Mark] = {
    **{f"H{clause}": "text" for clause in (1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 14, 15, 19, 20, 21)},
    **{f"H{clause}": "house" for clause in (9, 17, 18, 22, 23, 24, 25)},
}


def _bite_sum(hours: int, left: int, scene: Scene) -> Value:
    settings = scene.board.settings
    base, each = settings.infection_base_hours, settings.infection_hours_per_stamina
    formula = say("{base} + {each} × stamina {left} = {hours}", base=base, each=each, left=left)
    if hours == (suggested := base + each * left):
        return formula.given(hours=hours)
    return say("decided by the moderator, in place of {sum}", sum=formula.given(hours=suggested))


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


def _wait_for_verdict(waiting: Waiting, scene: Scene) -> Value:
    who, target = (scene.name(waiting.details[role]) for role in ("rescuer", "target"))
    return say("The moderator decides whether {who} rescues {target}.", who=who, target=target)


def _wait_for_hours(waiting: Waiting, scene: Scene) -> Value:
    text = say("The moderator decides how long {who} has to live.")
    if not waiting.details["bitten"]:
        text = say("Before the secret check, the moderator decides how long a bite would leave {who}.")
    return text.given(who=scene.name(waiting.details["target"]))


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
        "rescue_by": say("who decides a rescue"),
        "bite_hours_by": say("who sets a bite's hours"),
        "moderator": say("moderator"),
        "formula": say("the formula"),
        "hold_kills": say("posts hold back the kills"),
        "stamina_counts": say("the zombies' stamina counts"),
        "tie_die": say("die for a tie in speed"),
        "standoff_chances": say("chances after a standoff"),
        "rescue_wear": say("wear of a rescue"),
        "night_hours": say("hours of a night"),
        "rest_heals": say("percent of stamina that a night heals"),
        "saves_ammunition": say("saves ammunition"),
        "ammunition": say("ammunition"),
        "targets": say("enemies reached"),
        "opponents": say("the opponents"),
        "order": say("who goes first"),
        "attacker": say("attacker"),
        "target": say("target"),
        "bite": say("bite"),
    },
    labels={
        "saved": say("rescued"),
        "judged_rescue": say("rescue decided"),
        "rolled_rescue": say("rescue left to the die"),
        "own_hours": say("hours of a bite set"),
        "suggested_hours": say("suggested hours accepted"),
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
    values={"rescue_by": lambda by, scene: say("the die") if by == "die" else say("moderator")},
    marks=_MARKS,
    commands={
        "advance": say("{by} moves the fight on."),
        "rescue": say("{by} declares a rescue for {who}."),
        "decline": say("{by} declines for {who}."),
        "pass": say("{by} answers for those who have not."),
        "judge_rescue": say("{by} decides on a rescue."),
        "bite_hours": say("{by} sets the hours of a bite."),
        "define_item": say("{by} defines an item."),
        "use_item": say("{by} picks an item for {who}."),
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
    waits={
        "advance": _wait_for_advance,
        "rescue": _wait_for_rescue,
        "judge_rescue": _wait_for_verdict,
        "bite_hours": _wait_for_hours,
    },
    gauges=(("defence", "max_defence"), ("armour", "max_armour")),
    bite_sum=_bite_sum,
    in_a_post=in_a_post,
    held=held,
    wounds=frozenset({"stamina_changed"}),
    musters=frozenset({"sides_formed", "sides_reinforced"}),
    phases=frozenset({"pressure_counted", "margin_counted", "standoff_broken"}),
    openings=frozenset({"chance_opened"}),
)
tells = NARRATION.tells
