"""Short scripts that give every command of version 1, and bring about each kind of event that luck might not."""

from tests.support.party import DIA_FAILS
from tests.support.skirmish import SHEETS

WHY = {"reason": "So it goes."}


def paperwork(saga):
    give, sheets = saga.game.give, SHEETS[saga.rules]
    zoe = give("add_member", name="Zoé")[0].member
    give("change_member", member=zoe, name="Zoé 🧟", characters=["c4"])
    give("hand_over", member=zoe)
    give("change_member", by=zoe, member="m1", role="moderator")
    give("reissue_token", member=zoe)
    give("restore_access", by="host", member=zoe, reason="A lost phone.")
    give("revoke_token", member=zoe)
    give("delegate", by="m2", character="c1", to="m3")
    give("import_characters", characters=[{**sheets[0], "name": "Jörg"}, {**sheets[1], "name": "美"}])


def fates(saga):
    give = saga.game.give
    saga.use("sealed", secret_bites=True)
    one = {"character": give("add_character", **SHEETS[saga.rules][0])[0].who}
    give("give_orders", **one, **({"rescue": "auto"} if saga.rules == "horde" else {"reaction": "take"}))
    give("ruling", **one, **WHY, fate="retired")
    give("ruling", **one, **WHY, fate="alive")
    give("ruling", **one, **WHY, name="Ana the Elder", set={"npc": True})
    give("secret_ruling", **one, **WHY, infection_hours=30)
    give("reveal", **one)
    give("ruling", **one, **WHY, infection_hours=1)
    give("advance_clock", hours=2)
    give("rest", hours=8)
    give("secret_ruling", character="c1", **WHY, infection_hours=20_000)


def typed(saga, command, face=2, **args):
    """Every die that the command calls for shows this face, or its highest."""
    saga.game.give(command, **args)
    while (waiting := saga.game.shown()["waiting"]) and waiting["for"] == "faces":
        saga.game.give("faces", faces=[min(face, waiting["sides"])])


def party_of(saga):
    return [one["id"] for one in saga.game.shown()["combatants"] if one["side"] == "party"]


def let_the_deadline_pass(saga):
    saga.game.give("deadline", seconds=60)
    saga.game.now += 60
    typed(saga, "timeout", by="timeout")


def rescues(saga):
    give = saga.game.give
    saga.use("table", bite_die=1)

    def dia_in_trouble():
        saga.end_fights()
        saga.start()
        give("advance", faces=DIA_FAILS)
        return party_of(saga)

    ana, _, cem, _ = dia_in_trouble()
    give("decline", who=ana)
    typed(saga, "rescue", 10, who=cem)
    dia_in_trouble()
    typed(saga, "pass")
    dia_in_trouble()
    let_the_deadline_pass(saga)
    typed(saga, "ruling", character=dia_in_trouble()[3], **WHY, fate="dead")


def comings_and_goings(saga):
    give = saga.game.give
    saga.use("table")
    late = give("add_character", **SHEETS["horde"][0], armour=1, max_armour=3, armour_breaks=True)[0].who
    give("repair", character=late)
    saga.start()
    give("reinforce", party=[late], zombies=[{"count": 2, "name": "Runners"}], **WHY)
    give("release", attack=2, text="Two lurch forward.")
    give("narrate", who=late, text="Swings the axe.", hits=1, kills=1)
    give("withdraw", who=late, **WHY)


def standoff(saga):
    """Neither of two humans can get through the other's guard."""
    saga.use("sealed")
    wall = {"speed": 5, "attack": 1, "defence": 9, "max_stamina": 20}
    ana, ben = (saga.game.give("add_character", name=name, **wall)[0].who for name in ("Ana", "Ben"))
    saga.game.give("start_fight", party=[ana], opponents=[ben])
    saga.push_on(lambda event: event.kind == "standoff_broken")


def own_gear(saga):
    give = saga.game.give
    saga.use("table", bite_die=0)
    for name, args in saga.player.library():
        give(name, **args)
    gear = {"weapons": [{"name": "nailgun", "ammo": 3}, {"name": "axe"}], "items": {"stew": 2}, "life": 50}
    enemies = [{"kind": "spitter"}, {"kind": "brute"}, {"kind": "shambler", "count": 2, "distance": 2}]
    saga.start([{"name": name, **gear} for name in ("Ana", "Ben", "Cem", "Dia", "Eli", "Fay")], enemies=enemies)
    ana, ben, cem, dia, eli, fay = party_of(saga)
    give("place", place={"noise": True}, **WHY)
    give("enemy_ruling", enemy="e2", stun=True, **WHY)
    give("enemy_ruling", enemy="e4", set={"crippled": True}, **WHY)
    typed(saga, "attack", who=ana, target="e2", weapon="nailgun")
    typed(saga, "attack", who=ben, target="e2", weapon="axe", aim="legs")
    give("use", who=cem, item="stew")
    give("protect", who=dia)
    give("approach", who=eli, target="e3")
    typed(saga, "improvise", who=fay, text="Topples a shelf.", cost=1, test=10)
    typed(saga, "advance")
    give("reinforce", enemies=[{"kind": "runner"}], **WHY)
    saga.end_fights()
    give("effort", character=ana, cost=3, **WHY)
    give("use_item", character=ana, item="stew")


def reactions(saga):
    saga.use("table", bite_die=1)

    def ana_is_hit():
        saga.end_fights()
        saga.start(
            [{"name": "Ana", "reaction": "ask", "unarmed": True}], enemies=[{"kind": "shambler"}], first="enemies"
        )
        saga.game.give("enemy_ruling", enemy="e1", set={"life": 1}, **WHY)
        typed(saga, "advance")
        return party_of(saga)[0]

    typed(saga, "react", who=ana_is_hit(), reaction="counter")
    ana_is_hit()
    typed(saga, "pass", 19)
    ana_is_hit()
    let_the_deadline_pass(saga)
    typed(saga, "react", who=ana_is_hit(), reaction="take")


def flights(saga):
    """Ana is brought down by the parting attack, and Ben climbs away, hides and comes back."""
    give = saga.game.give
    saga.use("table", bite_die=0)
    saga.start(
        [{"name": "Ana", "life": 5, "reaction": "take"}, {"name": "Ben"}, {"name": "Cem"}],
        enemies=[{"kind": "shambler"}],
    )
    ana, ben, _ = party_of(saga)
    give("flee", who=ana, faces=[11, 5, 5])
    give("place", place={"climb": True}, **WHY)
    typed(saga, "flee", who=ben, then="hide")
    for _ in ("party", "enemies"):
        typed(saga, "advance", 19)
    give("rejoin", who=ben)


SCENES = {
    "horde": (paperwork, fates, rescues, comings_and_goings, standoff),
    "d20": (paperwork, fates, own_gear, reactions, flights),
}
