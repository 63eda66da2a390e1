"""Once the owner can know a throw, every command in the book is tried, and none may alter what the throw does."""

import pytest

from api.app import resources
from tests.support.http import filled
from tests.support.skirmish import SET_UPS, SHEETS, SeededSite, audited, skirmish, until

WHY = {"reason": "I have seen the dice."}
ANA, ZED = {"who": "c1"}, {"character": "c1"}
BOTH = {
    "settings": {"dice": "sealed", "settings": {"bite_die": 0, "infection_base_hours": 1}},
    "members": {"name": "Sock", "role": "player", "characters": []},
    "members/{member}": {"name": "Paule"},
    "members/{member}/revoke": {},
    "members/{member}/reissue": {},
    "characters/{character}/delegate": {"to": "m2"},
    "characters/{character}/reveal": {},
    "rulings": {**ZED, "fate": "dead", **WHY},
    "rulings/secret": {**ZED, "infection_hours": 3, **WHY},
    "clock/advance": {"hours": 1},
    "rolls": {"dice": "2d6", **WHY},
    "disputes": {"fight": 1, "text": "Hurry up."},
    "disputes/{dispute}/comments": {"text": "Soon."},
    "disputes/{dispute}/decision": {"text": "No.", "upheld": False},
    "fights/{fight}/faces": {"faces": [1]},
    "fights/{fight}/deadline": {"seconds": 60},
    "fights/{fight}/advance": {},
    "fights/{fight}/pass": {},
    "fights/{fight}/hold": {},
    "rest": {"characters": ["c1"], "hours": 8},
    "upgrade": {},
    "close": {"successor": "5a" * 16},
    "members/{member}/key": {},
    "fights/{fight}/resume": {},
    "transfers": {"from": "c1", "to": "stash", "item": "bandage"},
    "loot": {"shares": [{"to": "c1", "item": "medkit"}]},
    "groups": {"name": "Scouts"},
    "groups/{group}": {"name": "Lookouts"},
    "groups/{group}/join": {"characters": ["c1"]},
    "groups/{group}/meet": {"other": "g1"},
    "fields": {"name": "Luck", "kind": "number"},
    "fields/{field}": {"name": "Fate"},
    "characters/{character}/fields": {"values": {"f1": {"number": 3}}},
    "asks": {"characters": ["c1", "c2"], "dice": "1d6"},
    "fights/{fight}/name_fight": {"name": "The barn"},
}
NOT_TRIED = {
    # They open or abandon the throw.
    *(f"fights/{{fight}}/{action}" for action in ("cut", "rewind", "end", "drop_witness")),
    # They are a witness's or a player's own.
    *(f"fights/{{fight}}/{action}" for action in ("anchor", "link", "cosign")),
    *("witnesses", "characters/{character}/acknowledge", "submissions"),
    # They settle something that is in no fight.
    *("submissions/{submission}/accept", "submissions/{submission}/decline", "seals/withdraw"),
    *("rolls/{roll}/reveal", "asks/{ask}/roll", "asks/{ask}/withdraw"),
}
MEDDLING = {
    "horde": {
        "characters/{character}/orders": {"rescue": "auto"},
        "characters/{character}/repair": {},
        "fights/{fight}/reinforce": {"zombies": [{"count": 9}], **WHY},
        "fights/{fight}/withdraw": {**ANA, **WHY},
        "fights/{fight}/rescue": ANA,
        "fights/{fight}/decline": ANA,
        "fights/{fight}/judge_rescue": {**ANA, "saved": False},
        "fights/{fight}/bite_hours": {**ANA, "hours": 1},
        "library/items": {"name": "bandage", "armour": 9},
        "characters/{character}/use": {"item": "bandage"},
        "fights/{fight}/release": {"kill": 1},
        "fights/{fight}/narrate": {**ANA, "text": "Swings the axe."},
    },
    "d20": {
        "characters/{character}/orders": {"reaction": "take"},
        "characters/{character}/effort": {"cost": 3, **WHY},
        "characters/{character}/use": {"item": "bandage"},
        "fights/{fight}/reinforce": {"enemies": [{"kind": "brute"}], **WHY},
        "fights/{fight}/place": {"place": {"noise": True}, **WHY},
        "fights/{fight}/enemy_ruling": {"enemy": "e1", "stun": True, **WHY},
        "fights/{fight}/attack": {**ANA, "target": "e1", "weapon": "axe"},
        "fights/{fight}/plan": {**ANA, "move": {"action": "protect"}},
        "fights/{fight}/approach": {**ANA, "target": "e1"},
        "fights/{fight}/use": {**ANA, "item": "bandage"},
        "fights/{fight}/improvise": {**ANA, "text": "Ducks."},
        "fights/{fight}/react": {**ANA, "reaction": "take"},
        **{f"fights/{{fight}}/{action}": ANA for action in ("protect", "flee", "rejoin")},
        "characters/{character}/reload": {"weapon": "pistol"},
        "characters/{character}/unload": {"weapon": "pistol"},
        "characters/{character}/lure": {"weapon": "pistol"},
        "fights/{fight}/judge_flight": {"flight": "forbidden", **WHY},
        "fights/{fight}/withdraw": {**ANA, **WHY},
        "library/weapons": {"name": "nailgun", "damage": "9d6"},
        "library/items": {"name": "stew", "life": 9},
        "library/enemies": {"name": "spitter", "max_life": 9},
    },
}
OF_THE_LOG = ("size", "receipt", "story", "name")
"""What narration and others' events may change in a fight as it is shown."""


def meddling(rules):
    newcomers = {"characters": SHEETS[rules][0], "fights": SET_UPS[rules]}
    house_rules = {"format": "reckon-house-rules/1", "rules": rules, "settings": {"bite_die": 0}}
    return {**BOTH, **MEDDLING[rules], **newcomers, "house-rules": house_rules, "members/{member}/handover": {}}


def test_every_command_is_tried_here():
    (commands,) = (resource for resource in resources() if resource.name == "commands")
    assert {route.path for route in commands.routes} - NOT_TRIED == {*meddling("horde"), *meddling("d20")}


@pytest.mark.parametrize(("dice", "version"), [("cut", 1), ("cut", 2), ("beacon", 1), ("beacon", 2)])
def test_a_moderator_who_has_seen_the_throw_cannot_steer_it(tmp_path, relay, rules, dice, version):
    def outcome(name, tries):
        with SeededSite(tmp_path / name, beacon_url=relay.url) as site:
            moderator, player = skirmish(site, rules, version=version, dice=dice, settings={"wait_seconds": 600})
            moderator.invite("Quentin", "c2")
            until(moderator, dice)
            waiting = player.get("fights/1")["waiting"]
            for path, body in tries.items():
                address = filled(path, member="m3", group="g2")
                reply = moderator.send("POST", address, body)
                assert reply.status_code in (200, 201, 409) or path.endswith("/faces"), (path, reply.text)
            assert player.get("fights/1")["waiting"] == waiting
            before = player.get()["size"]
            site.now += 6
            site.runtime.scheduler.fetch_rounds() if dice == "beacon" else player.post(
                "fights/1/cut", {"cut": "5a" * 16}
            )
            assert audited(player).ok
            thrown = [(event["kind"], event["data"]) for event in player.items("events", after=before + 1)]
            return thrown, {name: value for name, value in player.get("fights/1").items() if name not in OF_THE_LOG}

    left_alone = outcome("alone", {})
    assert any(kind == "die_rolled" for kind, _ in left_alone[0])
    assert outcome("meddled", meddling(rules)) == left_alone


@pytest.mark.parametrize(("dice", "version"), [("cut", 1), ("cut", 2), ("beacon", 1), ("beacon", 2)])
def test_a_rewind_over_a_waiting_throw_is_named_as_that(site, rules, dice, version):
    moderator, player = skirmish(site, rules, version=version, dice=dice)
    start = moderator.get("fights/1")["size"]
    until(moderator, dice)
    moderator.post("fights/1/rewind", {"to": start, **WHY})

    verdict = player.get("fights/1/audit")
    assert [choice["kind"] for choice in verdict["discretion"] if choice["over_waiting_throw"]] == ["rewind"]
    assert any("fell over a waiting throw" in limit for limit in verdict["limits"])


def test_time_that_passes_while_a_throw_waits_is_not_taken_from_the_bitten(site):
    moderator, player = skirmish(site, dice="cut", settings={"bite_die": 2})
    while not (timers := moderator.items("infections")):
        until(moderator, "cut")
        moderator.post("clock/advance", {"hours": 5})
        player.post("fights/1/cut", {"cut": "5a" * 16})
    bite = next(event["data"] for event in moderator.items("events") if event["n"] == timers[0]["event"])
    assert timers[0]["minutes_left"] == bite["hours"] * 60
