"""D12 to D16 and D19: running, hiding, and coming back."""

from projections.telling.games.d20.terms import rolled_against, tells, tone
from projections.telling.narration import Scene, Told
from projections.telling.phrases import say, then, working
from tracker.rules.d20 import flight_events as events

_WAYS = {
    "free": say("no test and no cost: every opponent is crippled"),
    "all_stunned": say("no test: every opponent is stunned"),
    "lured": say("no test: the enemies follow the lure"),
    "climb": say("the way out is a climb"),
}


@tells(events.FlightDeclared)
def flight_declared(event: events.FlightDeclared, scene: Scene) -> Told:
    text = say("{who} runs for a hiding place.") if event.then == "hide" else say("{who} tries to flee.")
    way = _WAYS.get(event.way)
    if not event.judged:
        return Told(text.given(who=scene.name(event.who)), way)
    if event.way == "free" and event.cost:
        way = say("no test: every opponent is crippled")
    return Told(text.given(who=scene.name(event.who)), working(say("as the moderator judged (D22)"), way))


@tells(events.ClimbRolled)
def climb_rolled(event: events.ClimbRolled, scene: Scene) -> Told:
    made_it = event.result == "clean"
    text = say("{who} makes the climb.") if made_it else say("{who} slips back down.")
    test = rolled_against(event.face, event.number, then(scene.term("climbing"), event.number))
    return Told(text.given(who=scene.name(event.who)), test, tone=tone(event.who, lucky=made_it))


@tells(events.FlightRolled)
def flight_rolled(event: events.FlightRolled, scene: Scene) -> Told:
    texts = {
        "clean": say("{who} breaks away cleanly."),
        "narrow": say("{who} breaks away, but is open to one attack first."),
        "failed": say("{who} cannot break away."),
    }
    test = rolled_against(
        event.face,
        event.number,
        then(scene.term("endurance"), event.endurance),
        (say("wounded opponents"), event.wounded),
        (scene.term("smoke"), event.smoke),
        (say("place"), event.modifier),
    )
    over = {"narrow": say("1 to 5 over"), "failed": say("6 or more over")}
    text, lucky = texts[event.result].given(who=scene.name(event.who)), event.result != "failed"
    return Told(text, working(test, over.get(event.result)), tone=tone(event.who, lucky=lucky))


@tells(events.Escaped)
def escaped(event: events.Escaped, scene: Scene) -> Told:
    text = say("{who} is in hiding.") if event.status == "hidden" else say("{who} has fled.")
    if event.cause == "ruling":
        text = say("{who} is driven off.")
    why = say("no opponent can strike") if event.cause == "unpursued" else None
    return Told(text.given(who=scene.name(event.who)), why, mark="house" if why else None)


@tells(events.FlightCutShort)
def flight_cut_short(event: events.FlightCutShort, scene: Scene) -> Told:
    text = say("{who} does not get away.", who=scene.name(event.who))
    return Told(text, tone=tone(event.who, lucky=False), mark="house")


@tells(events.Rejoined)
def rejoined(event: events.Rejoined, scene: Scene) -> Told:
    return Told(say("{who} comes out of hiding, and is back in the fight.", who=scene.name(event.who)), mark="house")
