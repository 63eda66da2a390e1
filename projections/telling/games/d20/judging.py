"""D22 to D24: a flight that is judged, leaving a fight, and a lure outside one."""

from projections.telling.games.d20.terms import NARRATION, tells, wielded
from projections.telling.narration import Scene, Told
from projections.telling.phrases import count, say, then
from tracker.rules.d20.judging import FlightJudged
from tracker.rules.d20.leaving import Departed
from tracker.rules.d20.luring import LureFired

NARRATION.commands |= {
    "judge_flight": say("{by} judges a flight."),
    "withdraw": say("{by} takes {who} out of the fight."),
    "lure": say("{by} has {who} fire a lure."),
}


@tells(FlightJudged)
def flight_judged(event: FlightJudged, scene: Scene) -> Told:
    texts = {
        "allowed": count("{names} may try to flee.", "{names} may try to flee.", len(event.ids)),
        "forbidden": count("{names} cannot flee.", "{names} cannot flee.", len(event.ids)),
        "by_the_rules": say("The rules decide on a flight for {names}."),
    }
    cost = None if event.cost is None else say("It costs {n} endurance.", n=event.cost)
    return Told(then(texts[event.flight].given(names=scene.names(event.ids)), cost))


@tells(Departed)
def departed(event: Departed, scene: Scene) -> Told:
    if event.cause == "withdrawn":
        return Told(say("{who} is taken out of the fight.", who=scene.name(event.who)), mark="house")
    return Told(say("For {who} the fight is over.", who=scene.name(event.who)))


@tells(LureFired)
def lure_fired(event: LureFired, scene: Scene) -> Told:
    text = say("{who} fires a shot {how}. The zombies follow the noise, and the others can slip past.")
    return Told(text.given(who=scene.name(event.who), how=wielded(event.weapon, scene)), quote=event.text)
