"""Honest play raises no alarm and moves nothing: each role gives every command that it can, from two devices."""

import pytest

from tests.pages.devices import Device, Person
from tests.pages.forms import lost_receipt
from tests.pages.stage import PHONE
from tests.support.signing import PlayerKey
from tests.support.skirmish import logged
from tests.support.witness import RemoteWitness
from tracker.rules.registry import rulebook

GIVERS = {"moderator": ("moderator", "actor", "member"), "player": ("player", "actor", "member")}
WHY = {"reason": "As agreed."}
PARTY = ["c1", "c2", "c3", "c4"]
"""The player has the first two."""
SHEETS = {
    "horde": {"speed": 5, "attack": 4, "defence": 2, "max_stamina": 400, "armour": 1, "max_armour": 3},
    "d20": {
        "max_life": 900,
        "life": 500,
        "max_endurance": 900,
        "climbing": 18,
        "weapons": [{"name": "axe"}],
        "items": {"bandage": 9},
        "reaction": "ask",
    },
}
FOES = {
    "horde": {"zombies": [{"count": 200}]},
    "d20": {"enemies": [{"kind": "boss", "count": 3}]},
}
BUTTONS = {
    "rescue": "Step in",
    "decline": "Stay back",
    "attack": "Axe",
    "protect": "Protect",
    "approach": "Approach",
    "use": "Bandage",
    "flee": "Flee and hide",
    "rejoin": "Rejoin",
    "react": "Dodge",
}


def possible(rules):
    commands = rulebook(rules).commands.values()
    return {(role, one.command) for one in commands for role, givers in GIVERS.items() if one.giver in givers}


def given(caller):
    return {(one["role"], one["command"]) for one in logged(caller, "command_given") if one.get("role") in GIVERS}


def between_fights(rules, moderator, player):
    moderator.give("characters", name="Eva", **SHEETS[rules])
    moderator.take_up().page.evaluate(
        """(text) => {
            const form = new FormData();
            form.append("file", new File([text], "party.csv"));
            return session.write("characters/import", form);
        }""",
        "name,speed,attack,defence,max_stamina\nFay,5,5,5,20" if rules == "horde" else "name,life\nFay,90",
    )
    moderator.give("members", name="Quinn")
    moderator.give("members/m3", characters=["c5"])
    moderator.give("members/m3/key", **PlayerKey(moderator.caller.id, "m3").enrolment())
    moderator.give("members/m3/reissue")
    moderator.give("members/m3/revoke")
    moderator.give("rulings", character="c6", name="Faye", **WHY)
    moderator.give("clock/advance", minutes=1)
    for person, who in ((moderator, "c3"), (player, "c1")):
        moderator.give("rulings/secret", character=who, infection_hours=900, **WHY)
        person.give(f"characters/{who}/reveal")
        person.give(f"characters/{who}/orders", **({"rescue": "ask"} if rules == "horde" else {"reaction": "ask"}))
        person.give(f"characters/{who}/delegate", to="m1")
        person.give("rolls", dice="2d20kh1", characters=[who], target=9, secret=False)
        person.give("rolls", dice="d20", character=who, secret=True, **WHY)
        person.give(f"rolls/{person.caller.items('rolls/secret')[0]['n']}/reveal")
        for giver, what in ((person, "roll"), (moderator, "withdraw")):
            moderator.give("asks", characters=[who], dice="d20")
            giver.give(f"asks/{person.caller.get()['asked_rolls'][0]['id']}/{what}")
        person.give("rolls", dice="2W6 + 1", reason="  Zoe\u0301's luck ")
        if rules == "d20":
            person.give(f"characters/{who}/use", item="bandage")
    if rules == "horde":
        moderator.give("characters/c5/repair")
        moderator.give("library/items", name="Serum", cures=True)
        moderator.give("loot", shares=[{"to": who, "item": "Serum"} for who in ("c1", "c3")])
        for person, who in ((moderator, "c3"), (player, "c1")):
            person.give(f"characters/{who}/use", item="Serum")
    else:
        moderator.give("characters/c5/effort", cost=1, **WHY)
        moderator.give("library/weapons", name="rake", damage="1d6")
        moderator.give("library/items", name="rope")
        moderator.give("library/enemies", name="boss", max_life=900, combat=18, weapons=[{"name": "rake"}])
    moderator.give("house-rules", **moderator.caller.get("house-rules.json"))
    moderator.give("fields", name="Luck", kind="counter", maximum=5)
    moderator.give("fields/f1", player_may=True)
    for person, who in ((moderator, "c3"), (player, "c1")):
        person.give(f"characters/{who}/fields", values={"f1": {"number": 3}})
    for person, answer in ((moderator, "accept"), (moderator, "decline"), (player, "decline")):
        player.give("submissions", character={"name": "Gus", **SHEETS[rules]})
        person.give(f"submissions/{moderator.caller.get()['open_submissions'][0]}/{answer}")
    player.give("characters/c1/acknowledge", through=1)
    moderator.give("rest", characters=["c5"], hours=8)
    moderator.give(
        "loot", shares=[{"to": who, "item": item} for who in ("c1", "c3") for item in ("pistol", "pistol_ammo")]
    )
    for person, who in ((moderator, "c3"), (player, "c1")):
        if rules == "d20":
            person.give(f"characters/{who}/reload", weapon="pistol")
            person.give(f"characters/{who}/unload", weapon="pistol")
            person.give(f"characters/{who}/reload", weapon="pistol")
            person.give(f"characters/{who}/lure", weapon="pistol", text="By the gate.")
        person.give("transfers", **{"from": who, "to": "stash", "item": "pistol"})
        person.give("transfers", to=who, item="Th\u00e9")
    boss = moderator.caller.post("prepared", {"name": "Boss", "npc": SHEETS[rules]})["id"]
    ambush = moderator.caller.post("prepared", {"name": "Ambush", "fight": {"party": PARTY, **FOES[rules]}})["id"]
    moderator.give(f"prepared/{ambush}/seal")
    moderator.give("seals/withdraw", seal=moderator.caller.get()["seals"][0])
    moderator.give(f"prepared/{boss}/unveil")
    moderator.give("groups", name="Scouts", characters=["c3"])
    moderator.give("groups/g2", name="Lookouts")
    moderator.give("groups/g2/join", characters=["c4"])
    moderator.give("groups/g1/meet", other="g2")


def tap_every_move(rules, moderator, player):
    """Taps each move that a role has yet to make as soon as it is offered, and otherwise moves the fight on."""
    people, api = {"moderator": moderator, "player": player}, moderator.caller
    wanted = {(role, name) for role, name in possible(rules) if name in (*BUTTONS, "pass", "advance")}
    for _ in range(300):
        if not wanted:
            return
        moves = [move for move in api.get("fights/1")["moves"] if not move["refused"]]
        offered = [
            ("player" if move["who"] in PARTY[:2] else "moderator", move)
            for move in moves
            if move["who"] in (None, *PARTY)
        ]
        # Flight is tried until somebody has hidden, and so can rejoin.
        new = [
            (role, move)
            for role, move in offered
            if (role, move["action"]) in wanted or (move["action"] == "flee" and (role, "rejoin") in wanted)
        ]
        if not new:
            api.post(f"fights/1/{next(move['action'] for move in moves if move['action'] in ('pass', 'advance'))}")
            continue
        role, move = min(new, key=lambda one: (not one[1]["who"], one[1]["action"] == "flee"))
        if move["who"]:
            target = move["targets"][0] if move["action"] in ("attack", "approach") else None
            people[role].tap(BUTTONS[move["action"]], move["who"], target)
        else:
            people[role].give(f"fights/1/{move['action']}")
        wanted.discard((role, move["action"]))
    raise AssertionError(f"Never offered: {wanted}")


def in_a_fight(rules, moderator, player):
    first = {"first": "party"} if rules == "d20" else {}
    start = moderator.give("fights", party=PARTY, **FOES[rules], **first)["size"]
    moderator.give("fights/1/deadline", seconds=3600)
    moderator.give("fights/1/name_fight", name="The mill")
    moderator.give("fights/1/rewind", to=start, **WHY)
    moderator.give("fights/1/reinforce", party=["c5"], **WHY)
    moderator.give("fights/1/withdraw", who="c5", **WHY)
    if rules == "d20":
        moderator.give("fights/1/judge_flight", flight="allowed", **WHY)
        moderator.give("fights/1/place", place={"description": "A barn."}, **WHY)
        moderator.give("fights/1/enemy_ruling", enemy="e3", set={"distance": 9}, **WHY)
        player.give("fights/1/improvise", who="c2", text="A shove.")
        moderator.give("fights/1/improvise", who="c4", text="A shout.")
        for person, who in ((player, "c2"), (moderator, "c4")):
            person.give("fights/1/plan", who=who, move={"action": "protect"})
            person.give("fights/1/plan", who=who)
    player.devices[0].slow_down(300)
    tap_every_move(rules, moderator, player)
    player.devices[0].slow_down(60)
    if rules == "horde":
        moderator.give("fights/1/release", attack=1)
        moderator.give("fights/1/narrate", text="Dusk.")
        player.give("fights/1/narrate", who="c1", text=" Zoe\u0301 swings,\ntwice. 🧟")
    moderator.give("fights/1/end", **WHY)
    for number, person in enumerate((player, moderator), 1):
        person.give("disputes", fight=1, text="Was that right?")
        person.give(f"disputes/{number}/comments", text="I wonder.")
    moderator.give("disputes/1/decision", upheld=False, text="It was.")


def with_other_dice(rules, moderator, player):
    api = moderator.caller

    def start(dice, party=("c1",)):
        moderator.give("settings", dice=dice, settings={"secret_bites": False})
        fight = api.post("fights", {"party": party, **FOES[rules]})
        path = f"fights/{fight['number']}"
        while fight["waiting"]["for"] not in ("faces", "cut", "witness"):
            fight = api.post(f"{path}/advance")
        return path

    moderator.give("settings", settings={"runs_by_itself": True})
    path = f"fights/{api.post('fights', {'party': ['c1'], **FOES[rules]})['number']}"
    moderator.give(f"{path}/hold")
    api.post(f"{path}/end", WHY)
    api.post("settings", {"settings": {"runs_by_itself": False}})

    path = start("table")
    moderator.give(f"{path}/faces", faces=[1])
    while (waiting := api.get(path)["waiting"])["for"] != "faces" or waiting["who"] != ["c1"]:
        step = {"faces": "faces", "reaction": "react", "rescue": "pass"}.get(waiting["for"], "advance")
        api.post(f"{path}/{step}", {"faces": {"faces": [1]}, "react": {"who": "c1", "reaction": "dodge"}}.get(step))
    player.give(f"{path}/faces", faces=[1])
    api.post(f"{path}/end", WHY)

    if rules == "horde":
        by_hand = {"rescue_by": "moderator", "bite_hours_by": "moderator", "bite_die": 1}
        api.post("settings", {"settings": by_hand})
        path = start("table", ("c1", "c2"))
        api.post(f"{path}/faces", {"faces": [1, 10]})
        player.give(f"{path}/rescue", who="c2", text="A shove.")
        moderator.give(f"{path}/judge_rescue", who="c2", saved=False)
        moderator.give(f"{path}/bite_hours", who="c2", hours=900)
        api.post(f"{path}/end", WHY)
        api.post("settings", {"settings": {"rescue_by": "die", "bite_hours_by": "formula"}})

    witness = RemoteWitness(api)
    path = start("witnessed", PARTY)  # A whole round is played, which nobody would survive alone.
    moderator.give(f"{path}/drop_witness", member=witness.member, **WHY)
    api.post(f"{path}/end", WHY)

    start("cut")
    for device in player.devices:
        device.show(api.get()["size"])
        device.page.evaluate("until(() => session.fights[0].waiting?.for !== 'cut')")


def restore_and_close(api):
    """Their pages are used in test_moving.py."""
    api.post("settings", {"dice": "sealed"})
    api.post("fights", {"party": ["c6"], **FOES[api.get()["rules"]]})  # For the restore to resume.
    api.post("restores", WHY)
    api.post("restores/loss", {"receipt": lost_receipt(api)})
    for number in api.get()["open_fights"]:
        api.post(f"fights/{number}/end", WHY)
    api.post("close", {"successor": "5a" * 16})


@pytest.mark.parametrize("rules", SHEETS)
def test_every_command_of_every_role_raises_no_alarm_and_moves_nothing(stage, rules):
    api = stage.site.campaign(rules, version=1, settings={"secret_bites": True, "bite_die": 100})
    for name in ("Ana", "Ben", "Cem", "Dia"):
        api.post("characters", {"name": name, **SHEETS[rules]})
    moderator, player = (
        Person(caller, Device(stage, caller, viewport=PHONE), Device(stage, caller))
        for caller in (api, api.invite("Paula", *PARTY[:2]))
    )
    devices = (*moderator.devices, *player.devices)
    player.devices[0].slow_down(60)
    stage.allowed.append("409")  # Both of the player's devices cut, and one is too late.

    moderator.give("upgrade")
    phone, laptop = player.devices
    # Both devices have the saved link from the start, so neither takes the other for a stranger.
    phone.show(api.get()["size"])
    laptop.page.evaluate("(held) => session.signer.keys.add(held)", phone.page.evaluate("session.signer.keys.make()"))
    between_fights(rules, moderator, player)
    in_a_fight(rules, moderator, player)
    with_other_dice(rules, moderator, player)

    moderator.give("members/m2/handover")
    for _ in player.devices:
        player.give("clock/advance", minutes=1)
    player.give("members/m1/handover")
    assert [device.disturbances() for device in devices] == [[]] * 4
    # A signature would give a secret roll's terms away, so the device that did not make the roll asks about it.
    [secret] = (
        one["n"]
        for one in api.items("events")
        if one.get("kind") == "command_given" and one["data"]["by"] == "m2" and one["data"]["args"].get("secret")
    )
    for device in player.devices:
        assert device.questioned() == ([] if secret in player.gave[device] else [secret])

    phone.page.close()
    stage.allowed.append("401")  # A read that was under way still has the old token.
    laptop.write("members/m2/reissue", {})
    assert laptop.disturbances() == []
    restore_and_close(api)
    assert given(api) == possible(rules)
