"""P2 to P4: standing orders and moves given ahead, read back and carried out."""

from typing import Any

from projections.telling import running
from projections.telling.games.d20.terms import NARRATION, tells, used, wielded
from projections.telling.narration import Scene, Told
from projections.telling.phrases import Value, count, say, then
from tracker.language.phrases import in_english
from tracker.rules.codec import Json
from tracker.rules.d20 import order_events as events
from tracker.rules.d20.intents import IfAway, Intent
from tracker.rules.d20.orders import plans, shown
from tracker.rules.d20.sheets import Block

_REACTIONS = {
    "dodge": say("When I am hit, I dodge."),
    "counter": say("When I am hit, I counter if I can, and dodge if not."),
    "take": say("When I am hit, I take it."),
    "ask": say("When I am hit, ask me."),
}
_TARGETS = {
    "nearest": say("the nearest enemy"),
    "weakest": say("the weakest enemy"),
    "strongest": say("the strongest enemy"),
}
_ATTACK = say("I attack {target} {weapon}.")
_PROTECT = say("I protect myself.")


def _if_away(orders: IfAway, scene: Scene) -> Value:
    weapon = wielded(orders.weapon, scene) if orders.weapon else say("with my usual weapon")
    attack = _ATTACK.given(target=_TARGETS[orders.target], weapon=weapon)
    item = used(orders.heal_with, scene) if orders.heal_with else say("something that heals")
    return then(
        say("Do not wait for my turn:") if orders.at_once else say("If I miss my turn:"),
        {"attack": attack, "protect": _PROTECT, "nothing": say("I do nothing.")}[orders.action],
        say("Under {n} life, I use {item} instead.", n=orders.heal_under, item=item) if orders.heal_under else None,
        say("Under {n} life, I run if I can.", n=orders.flee_under) if orders.flee_under else None,
    )


def in_words(sheet: Block, scene: Scene) -> Value:
    return then(_REACTIONS[sheet.reaction], _if_away(sheet.if_away or IfAway(), scene))


def _field(orders: Any, scene: Scene) -> Value:
    return _if_away(orders if isinstance(orders, IfAway) else IfAway(**orders), scene)


def _intent(intent: Intent, scene: Scene) -> Value:
    target = scene.name(intent.target) if intent.target else _TARGETS["nearest"]
    if intent.weapon:
        return then(
            _ATTACK.given(target=target, weapon=wielded(intent.weapon, scene)),
            say("I aim at the legs.") if intent.aim else None,
            say("The shot is a lure.") if intent.lure else None,
        )
    if intent.item:
        text = say("I use {item} on {target}.", target=target) if intent.target else say("I use {item}.")
        return text.given(item=used(intent.item, scene))
    if intent.action == "flee":
        return say("I run and hide.") if intent.hide else say("I run.")
    return say("I close in on {target}.", target=target) if intent.action == "approach" else _PROTECT


def _plan(move: Intent, fallback: Intent | None, scene: Scene) -> Value:
    otherwise = _intent(fallback, scene) if fallback else say("Wait for me.")
    return then(say("Next turn:"), _intent(move, scene), say("If that cannot be done:"), otherwise)


def ahead(who: str, scene: Scene) -> Json | None:
    if (plan := plans(scene.board).get(who)) is None:
        return None
    return {**shown(scene.board)["ahead"][who], "text": in_english(_plan(plan.move, plan.fallback, scene))}


@tells(events.MovePlanned)
def move_planned(event: events.MovePlanned, scene: Scene) -> Told:
    who = scene.name(event.who)
    if event.move is None:
        return Told(say("{who} takes back the move given ahead.", who=who))
    return Told(say("{who} gives a move ahead.", who=who), _plan(event.move, event.fallback, scene))


@tells(events.PlanSettled)
def plan_settled(event: events.PlanSettled, scene: Scene) -> Told:
    text = {
        "move": say("{who} makes the move given ahead."),
        "fallback": say("{who} cannot make the move given ahead, and makes the fallback."),
        "neither": say("{who} cannot make the move given ahead, and still has their action."),
    }[event.made]
    return Told(text.given(who=scene.name(event.who)))


@tells(events.OrdersCalled)
def orders_called(event: events.OrdersCalled, scene: Scene) -> Told:
    text = count(
        "{names} has not answered, so their orders decide.",
        "{names} have not answered, so their orders decide.",
        len(event.ids),
    )
    return Told(text.given(names=scene.names(event.ids)))


@tells(events.OrderFollowed)
def order_followed(event: events.OrderFollowed, scene: Scene) -> Told:
    text = say("{who} follows their standing orders.")
    if event.order == "nothing":
        text = say("{who} has no order that can be followed, and does nothing.")
    why = say("life {life}, under {n}", life=event.life, n=event.under) if event.under else None
    return Told(text.given(who=scene.name(event.who)), why)


running.add_to(NARRATION)
NARRATION.orders, NARRATION.ahead = in_words, ahead
NARRATION.values["if_away"] = _field
NARRATION.commands["plan"] = say("{by} plans the next move of {who}.")
NARRATION.terms["if_away"] = say("when away")
NARRATION.labels |= {
    "heal_under": say("life under which to heal"),
    "heal_with": say("item to heal with"),
    "flee_under": say("life under which to run"),
    "move": say("move"),
    "fallback": say("fallback"),
}
