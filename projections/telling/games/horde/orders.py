"""P1, P4: standing orders, read back and carried out."""

from projections.telling import running
from projections.telling.games.horde.terms import NARRATION, tells
from projections.telling.narration import Scene, Told
from projections.telling.phrases import Value, count, joined, say, then
from tracker.rules.horde.orders import RescueLeftToOrders
from tracker.rules.horde.sheet import HordeSheet

_ONCE_BITTEN = {
    "never": say("Once everyone knows that I am bitten, I stay back."),
    "always": say("Once everyone knows that I am bitten, I step in for anyone, at any guard, as often as I can."),
}


def in_words(sheet: HordeSheet, scene: Scene) -> Value:
    whom = scene.names(sheet.rescue_whom) if sheet.rescue_whom else say("anyone")
    guard = say(", if my guard is at least {n}", n=sheet.rescue_min_guard) if sheet.rescue_min_guard else ""
    most = sheet.rescue_per_round
    often = count(", at most once a round", ", at most {n} times a round", most) if most else ""
    unasked = say("I step in for {whom}{conditions}.", whom=whom, conditions=joined("", (guard, often)))
    usually: dict[str, Value] = {
        "ask": say("Ask me whether I step in for {whom}{conditions}.", whom=whom, conditions=often),
        "ask_first": then(say("Ask me once a round. After that, or if I do not answer:"), unasked),
        "auto": unasked,
        "never": say("I do not step in, and am not asked."),
    }
    sparing = say("I save my ammunition.") if sheet.saves_ammunition else None
    return then(usually[sheet.rescue], _ONCE_BITTEN.get(sheet.rescue_bitten), sparing)


@tells(RescueLeftToOrders)
def rescue_left_to_orders(event: RescueLeftToOrders, scene: Scene) -> Told:
    text = count(
        "{names} has not answered, so their orders decide.",
        "{names} have not answered, so their orders decide.",
        len(event.asked),
    )
    return Told(text.given(names=scene.names(event.asked)), who=event.target)


running.add_to(NARRATION)
NARRATION.orders = in_words
NARRATION.values["rescue_whom"] = lambda ids, scene: scene.names(ids)
NARRATION.terms |= {
    "ask_first": say("ask once a round"),
    "rescue_whom": say("rescues only"),
    "rescue_per_round": say("most rescues in a round"),
    "rescue_bitten": say("rescues once bitten"),
    "same": say("as before"),
    "always": say("always"),
}
