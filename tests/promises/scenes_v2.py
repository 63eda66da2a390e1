"""Short scripts for the commands and events that version 2 brings. Seals and moves are in chronicle.py and past.py."""

from tests.promises.saga import GameWitness, is_blow
from tests.promises.scenes import WHY, let_the_deadline_pass, party_of, typed
from tests.support.party import DIA_FAILS
from tests.support.signing import PlayerKey
from tests.support.skirmish import SHEETS

HOUSE_RULES = {
    "horde": {
        "settings": {"hold_kills": False, "stamina_counts": True, "standoff_chances": 2, "rescue_wear": 2},
        "items": [
            {"name": "Shotgun", "attack": 2, "targets": 3, "ammunition": "Shells"},
            {"name": "Vest", "armour": 1},
        ],
    },
    "d20": {
        "settings": {"detail": "simple"},
        "weapons": [{"name": "scythe", "damage": "1d10", "targets": 2}],
        "enemies": [{"name": "reaper", "weapons": [{"name": "scythe"}]}],
    },
}


def house_rules(saga):
    saga.game.give("adopt_house_rules", format="reckon-house-rules/1", rules=saga.rules, **HOUSE_RULES[saga.rules])


def keys_and_flags(saga):
    """A player acknowledges a ruling, replaces their key, and loses it."""
    give, campaign = saga.game.give, saga.game.moderator.id
    who = saga.newcomers(SHEETS[saga.rules][:1])[0]
    member = give("add_member", name="Rui", characters=[who])[0].member
    old, new = (PlayerKey(campaign, member, device) for device in ("phone", "laptop"))
    give("change_key", by=member, member=member, **old.enrolment())
    saga.game.keys[member] = old
    give("ruling", character=who, **WHY, infection_hours=20_000)
    give("acknowledge", by=member, character=who, through=saga.game.state.size - 1)
    give("change_key", by=member, member=member, **new.enrolment(old.key))
    del saga.game.keys[member]
    give("change_key", member=member, replaces=new.key)


def absent_witness(saga):
    """One of two witnesses falls silent. A throw is abandoned by a rewind, and another by dropping them."""
    give = saga.game.give
    saga.use("witnessed")
    silent = GameWitness(saga.game, "Walt")
    saga.witnesses.append(silent)
    saga.start()
    saga.witnesses.remove(silent)
    start = saga.game.state.size
    saga.push_on(lambda event: event.kind == "dice_awaited")
    give("rewind", to=start, **WHY)
    saga.push_on(lambda event: event.kind == "dice_awaited")
    give("drop_witness", member=silent.member, reason="No answer.")
    saga.push_on(is_blow)
    give("revoke_token", member=silent.member)


def fields_and_rolls(saga):
    give, one = saga.game.give, {"character": "c1"}
    give("define_field", name="Luck", kind="number", player_may=True)
    give("define_field", name="Water", kind="counter", maximum=5)
    give("define_field", name="Past", kind="text")
    give("change_field", field="f1", name="Glück")
    give("set_fields", **one, values={"f1": {"number": 11}, "f2": {"number": 2}, "f3": {"text": "A nurse."}})
    give("roll", by="m2", **one, dice="4d6kh3", against="f1")
    secret = {**one, "dice": "3d6", "target": 10, "needs": "at_least", "secret": True}
    revealed, _ = (saga.game.moderator.post("rolls", secret)["n"] for _ in range(2))
    saga.game.moderator.post(f"rolls/{revealed}/reveal")
    give("ask_roll", characters=["c1", "c2", "c3"], dice="1d20", target=12, needs="at_most", reason="Listen.")
    answered, withdrawn, _ = (f"a{record.n}" for record in saga.game.records[-3:])
    give("answer_ask", by="m2", ask=answered)
    give("withdraw_ask", ask=withdrawn)


def newcomers(saga):
    """Three are submitted, of whom one still waits. Then a spreadsheet brings more than characters."""
    give, sheets = saga.game.give, SHEETS[saga.rules]
    for answer in ("accept_character", "decline_character", None):
        submitted = give("submit_character", by="m2", character=sheets[0], values={"f1": {"number": 9}})
        if answer:
            give(answer, submission=submitted[0].submission.id)
    give(
        "import_characters",
        characters=sheets[:1],
        fields=[{"name": "Nerve", "kind": "number"}],
        updates=[{"character": "c2", "values": {"f1": {"number": 4}}}],
    )


def gear_and_groups(saga):
    give = saga.game.give
    ana, ben, cem, _ = saga.newcomers()
    give("define_item", name="serum", cures=True)
    give("define_item", name="pills", buys_hours=12)
    scouts = give("form_group", name="Scouts", characters=[ana])[0].group
    give("join_group", group=scouts, characters=[ben])
    give("rename_group", group=scouts, name="Späher")
    found = ((ana, "serum"), (ana, "pills"), ("stash", "food"))
    give("loot", group=scouts, shares=[{"to": to, "item": item} for to, item in found])
    give("transfer", **{"from": ana}, to=ben, item="serum")
    give("ruling", character=ben, **WHY, infection_hours=30)
    give("use_item", character=ana, item="pills", target=ben)
    give("rest", group=scouts, hours=8, ration="food")
    give("use_item", character=ben, item="serum")
    give("meet", group="g1", other=scouts)
    lookouts = give("form_group", name="Lookouts", characters=[cem])[0].group
    give("advance_clock", group=lookouts, hours=3)
    give("loot", group=lookouts, shares=[{"to": "stash", "item": "Rope", "count": 2}])


def judged_rescues(saga):
    give = saga.game.give
    saga.use("table", bite_die=1, rescue_by="moderator", bite_hours_by="moderator")

    def cem_steps_in():
        saga.end_fights()
        saga.start()
        give("advance", faces=DIA_FAILS)
        cem = party_of(saga)[2]
        give("rescue", who=cem, text="Hurls the chair.")
        return cem

    cem = cem_steps_in()
    give("judge_rescue", who=cem, saved=False)
    give("pass")
    give("bite_hours", who=cem, hours=48)
    typed(saga, "judge_rescue", who=cem_steps_in())
    give("ruling", character=cem_steps_in(), **WHY, set={"stamina": 0})
    saga.use("table", rescue_by="die", bite_hours_by="formula")


def horde_orders(saga):
    give = saga.game.give
    saga.use("table", bite_die=1)
    saga.start()
    ana, ben, _, dia = party_of(saga)
    give("give_orders", character=ana, rescue="ask_first", rescue_whom=[dia], rescue_per_round=1)
    give("give_orders", character=ben, rescue_bitten="always", saves_ammunition=True)
    give("advance", faces=DIA_FAILS)
    let_the_deadline_pass(saga)


def armed(saga):
    saga.use("sealed")
    ana = {**SHEETS["horde"][0], "speed": 20, "defence": 20, "items": {"Shotgun": 1, "Shells": 1, "Vest": 1}}
    saga.start([ana], zombies=[{"count": 9}])
    saga.push_on(lambda event: event.kind == "zombies_killed")


def by_itself(saga):
    """A fight is held once, and then goes on until it is stopped or over."""
    saga.use("sealed", runs_by_itself=True, bite_die=0)
    sheets = [{**sheet, "rescue": "never"} for sheet in SHEETS["horde"]] if saga.rules == "horde" else None
    saga.start(sheets, name="The barn")
    saga.game.give("name_fight", name="Die Scheune")
    saga.game.give("hold")
    saga.push_on(lambda event: event.kind == "ran_on")
    saga.use("sealed", runs_by_itself=False)


def d20_orders(saga):
    give = saga.game.give
    saga.use("table", bite_die=0)
    saga.start(enemies=[{"kind": "brute"}])
    ana, ben, _, _ = party_of(saga)
    give("plan", who=ana, move={"action": "attack", "weapon": "axe"}, fallback={"action": "protect"})
    give("give_orders", character=ben, if_away={"action": "attack", "target": "weakest", "heal_under": 30})
    let_the_deadline_pass(saga)
    typed(saga, "advance", 19)


def firearms(saga):
    give = saga.game.give
    ana = saga.newcomers([{"name": "Ana", "weapons": [{"name": "pistol"}], "items": {"9 mm": 6}}])[0]
    pistol = {"character": ana, "weapon": "pistol"}
    give("reload", **pistol, item="9 mm", count=4)
    give("unload", **pistol, count=1)
    give("lure", **pistol, text="From the roof.")


def sweeps_and_departures(saga):
    """Ana's counter stuns the reaper in the middle of a sweep. Then Ben is let go, and Cem is taken out."""
    give = saga.game.give
    saga.use("table", bite_die=0)
    party = [{"name": "Ana", "unarmed": True, "reaction": "counter"}, {"name": "Ben"}, {"name": "Cem"}]
    saga.start(party, enemies=[{"kind": "shambler", "weapons": [{"name": "scythe"}]}], first="enemies")
    _, ben, cem = party_of(saga)
    typed(saga, "advance", faces=[1, 1, 2, 1])
    give("judge_flight", who=ben, flight="allowed", cost=1, **WHY)
    typed(saga, "flee", who=ben)
    give("withdraw", who=cem, **WHY)


_BOTH = (house_rules, keys_and_flags, absent_witness, fields_and_rolls, newcomers, by_itself)
SCENES = {
    "horde": (*_BOTH, judged_rescues, horde_orders, armed, gear_and_groups),
    "d20": (*_BOTH, d20_orders, firearms, sweeps_and_departures, gear_and_groups),
}
