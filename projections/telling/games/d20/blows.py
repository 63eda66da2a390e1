"""D5 to D9: one attack."""

from projections.telling.games.d20.terms import rolled_against, tells, tone, wielded
from projections.telling.narration import Scene, Told, aside
from projections.telling.phrases import Value, count, die, joined, say, signed, then, working
from tracker.rules.d20 import blow_events as events
from tracker.rules.d20.board import side_of
from tracker.rules.d20.odds import SIDES


@tells(events.AttackDeclared)
def attack_declared(event: events.AttackDeclared, scene: Scene) -> Told:
    if event.occasion == "counter":
        text = say("{who} strikes back at {target} {how}.")
    elif event.occasion == "parting":
        text = say("{who} gets in a parting attack on {target} {how}.")
    elif event.occasion == "sweep":
        text = say("The same attack by {who} goes on to {target}.")
    elif event.aim:
        text = say("{who} attacks {target} {how}, aiming at the legs.")
    else:
        text = say("{who} attacks {target} {how}.")
    text = text.given(who=scene.name(event.who), target=scene.name(event.target), how=wielded(event.weapon, scene))
    lure = say("The shot lures the mindless enemies.") if event.lure else None
    why: Value | None = None
    if scene.dice:
        picked = say("attacker: {die}") if event.occasion == "parting" else say("target: {die}")
        why = picked.given(die=die(scene.dice[-1].sides, scene.dice[-1].face))
    elif event.candidates:
        why = say("the only target")
    elif event.occasion == "action" and side_of(event.who) == "enemies":
        why = say("target chosen by the moderator, not rolled")
    return Told(then(text, lure), why, mark="house" if event.occasion == "parting" or event.aim else None)


@tells(events.SweepStopped)
def sweep_stopped(event: events.SweepStopped, scene: Scene) -> Told:
    return Told(say("The attack by {who} goes no further.", who=scene.name(event.who)))


@tells(events.HitRolled)
def hit_rolled(event: events.HitRolled, scene: Scene) -> Told:
    combat = then(scene.term("combat"), event.combat)
    test = rolled_against(event.face, event.number, combat, (say("weapon"), event.modifier), (say("legs"), event.aim))
    special = None
    if event.hit != (event.face <= event.number):
        special = (say("a {n} always hits") if event.hit else say("a {n} always misses")).given(n=event.face)
    text = (say("{who} hits.") if event.hit else say("{who} misses.")).given(who=scene.name(event.who))
    return Told(text, working(test, special), tone=tone(event.who, lucky=event.hit), mark="house")


@tells(events.ReactionAsked)
def reaction_asked(event: events.ReactionAsked, scene: Scene) -> Told:
    return Told(say("{who} can react.", who=scene.name(event.who)))


@tells(events.ReactionChosen)
def reaction_chosen(event: events.ReactionChosen, scene: Scene) -> Told:
    texts = {
        "dodge": say("{who} tries to dodge."),
        "counter": say("{who} tries a counter."),
        "take": say("{who} takes the hit."),
    }
    why = {"standing_order": say("by standing order"), "pass": say("for want of an answer")}
    # The roll that follows says as much.
    routine = event.cause == "standing_order" and event.reaction != "take"
    text = texts[event.reaction].given(who=scene.name(event.who))
    return Told(text, why.get(event.cause), mark="house" if event.cause in why else None, bookkeeping=routine)


@tells(events.DodgeRolled)
def dodge_rolled(event: events.DodgeRolled, scene: Scene) -> Told:
    texts = {
        "avoided": say("{who} dodges."),
        "halved": say("{who} half dodges."),
        "failed": say("{who} fails to dodge."),
    }
    endurance = then(scene.term("endurance"), event.endurance)
    test = rolled_against(event.face, event.number, endurance, (say("protection"), event.bonus))
    note, house = None, False
    if event.face <= event.dodges_up_to:
        note, house = say("a {n} avoids all damage", n=event.face), event.detail == "simple" or event.face > 1
    elif event.fails_from <= event.face <= event.number:
        note, house = say("a {n} always fails", n=event.face), True
    elif event.result != "failed" and event.detail == "precise":
        note = say("5 or more under: no damage") if event.result == "avoided" else say("0 to 4 under: half damage")
    text, lucky = texts[event.result].given(who=scene.name(event.who)), event.result != "failed"
    return Told(text, working(test, note), tone=tone(event.who, lucky=lucky), mark="house" if house else None)


@tells(events.DamageRolled)
def damage_rolled(event: events.DamageRolled, scene: Scene) -> Told:
    added = then(joined(" + ", event.faces), signed(event.bonus) if event.bonus else None)
    total = then(added, "=", event.total) if event.bonus or len(event.faces) > 1 else added
    halvings = {"dodge": say("halved by the dodge"), "protect": say("halved by protection")}
    rounded = None
    if event.total % (1 << len(event.halved)):
        rounded = say("rounded down") if side_of(event.target) == "party" else say("rounded up")
    left = then(joined(", ", (*(halvings[one] for one in event.halved), rounded)), "→", event.damage)
    text = count("{who} deals {n} point of damage.", "{who} deals {n} points of damage.", event.damage)
    sum = working(say("{what}: {value}", what=event.dice, value=total), left if event.halved else None)
    # The chapter has no rule for damage, nor for rounding it.
    return Told(text.given(who=scene.name(event.who)), sum, mark="house")


@tells(events.BlowStopped)
def blow_stopped(event: events.BlowStopped, scene: Scene) -> Told:
    texts = {
        "attacker_fell": say("The blow does not land: {who} falls first."),
        "attacker_stunned": say("The blow does not land: {who} is reeling."),
        "target_gone": say("The blow does not land: {target} is out of the fight."),
    }
    text = texts[event.cause].given(who=scene.name(event.who), target=scene.name(event.target))
    return Told(text, tone=tone(event.who, lucky=False), mark="house" if event.cause == "target_gone" else None)


@tells(events.BlowEnded)
def blow_ended(event: events.BlowEnded, scene: Scene) -> Told:
    return aside(say("This attack is over."))


@tells(events.Stunned)
def stunned(event: events.Stunned, scene: Scene) -> Told:
    text = say("{who} is stunned through round {n}.", who=scene.name(event.who), n=event.through_round)
    why = None
    if event.face and event.stuns:
        why = say("to-hit {die}, and this weapon stuns on 1 to {n}", die=die(SIDES, event.face), n=event.stuns)
    return Told(text, why, tone=tone(event.who, lucky=False), mark="house")


@tells(events.Crippled)
def crippled(event: events.Crippled, scene: Scene) -> Told:
    text = say("{who} is crippled for the rest of the fight.", who=scene.name(event.who))
    return Told(text, tone=tone(event.who, lucky=False), mark="house")
