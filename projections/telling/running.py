"""P5, P6: a fight that runs by itself, for the games that offer it."""

from projections.telling.narration import Narration, Scene, Told, aside
from projections.telling.phrases import say
from tracker.rules.campaign import running

_STOPS = {
    "bite": say("Somebody has been bitten, so the fight waits for the moderator."),
    "bite_check": say("A bite was checked in secret, so the fight waits for the moderator, whatever the die showed."),
    "death": say("Somebody has died, so the fight waits for the moderator."),
    "fall": say("Somebody has gone down, so the fight waits for the moderator."),
    "moderator": say("The fight waits, as the moderator asked."),
    "limit": say("The fight has run by itself for as long as it may, and waits for the moderator."),
}


def ran_on(event: running.RanOn, scene: Scene) -> Told:
    in_a_row = say("{n} of at most {most} in a row", n=event.in_a_row, most=running.MAX_IN_A_ROW)
    return aside(say("Everyone has answered, so the fight goes on by itself."), in_a_row)


def run_stopped(event: running.RunStopped, scene: Scene) -> Told:
    return Told(_STOPS[event.cause])


def run_held(event: running.RunHeld, scene: Scene) -> Told:
    return aside(say("The fight will wait for the moderator."))


def add_to(narration: Narration) -> None:
    narration.sentences |= {running.RanOn: ran_on, running.RunStopped: run_stopped, running.RunHeld: run_held}
    narration.commands["hold"] = say("{by} asks the fight to wait.")
    narration.terms["runs_by_itself"] = say("fights run by themselves")
    narration.marks |= {f"P{clause}": "house" for clause in range(1, 7)}
