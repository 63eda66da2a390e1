import pytest

from tests.rules.d20.table import Table, armed, foe


def attack(**changes):
    return "attack", {"who": "c1", "target": "e1", "weapon": "knife", **changes}


def start(**changes):
    return "start_fight", {"party": ["c3"], "enemies": [foe()], **changes}


@pytest.mark.parametrize(
    ("given", "code", "field"),
    [
        (attack(who="c3"), "malformed", "who"),
        (attack(who="Ana"), "malformed", "who"),
        (attack(who="e1", target="c1", weapon="teeth"), "not_now", "who"),
        (attack(weapon="axe"), "not_now", "weapon"),
        (attack(weapon="pistol"), "not_now", "weapon"),
        (attack(target="e9"), "malformed", "target"),
        (attack(target="c2"), "malformed", "target"),
        (attack(target="e2"), "not_now", "target"),
        (attack(target="e3"), "not_now", "target"),
        (attack(aim="legs"), "malformed", "aim"),
        (attack(aim="head"), "malformed", "aim"),
        (attack(lure=True), "malformed", "lure"),
        (attack(faces=[21]), "malformed", "faces.0"),
        (attack(faces=[20, 3]), "malformed", "faces"),
        (("approach", {"who": "c1"}), "malformed", "target"),
        (("use", {"who": "c1", "item": "medkit"}), "not_now", "item"),
        (("use", {"who": "c1", "item": "food", "target": "e1"}), "malformed", "target"),
        (("flee", {"who": "c1", "then": "fly"}), "malformed", "then"),
        (("improvise", {"who": "c1", "text": " "}), "malformed", "text"),
        (("improvise", {"who": "c1", "text": "Rests.", "cost": -1}), "malformed", "cost"),
        (("rejoin", {"who": "c1"}), "not_now", "who"),
        (("react", {"who": "c1", "reaction": "dodge"}), "not_now", "who"),
        (("react", {"who": "c1", "reaction": "ask"}), "malformed", "reaction"),
        (("pass", {}), "not_now", None),
        (("place", {"reason": "Nothing.", "place": {}}), "malformed", "place"),
        (("reinforce", {"reason": "Nobody."}), "malformed", "enemies"),
        (("enemy_ruling", {"enemy": "e1", "reason": "Grows.", "set": {"life": 21}}), "malformed", "set.life"),
        (("enemy_ruling", {"enemy": "e1", "reason": "Turns.", "set": {"kind": "brute"}}), "malformed", "set.kind"),
        (("enemy_ruling", {"enemy": "e3", "reason": "Again.", "drive_off": True}), "not_now", "drive_off"),
        (
            ("ruling", {"character": "c1", "reason": "Finds it.", "set": armed("laser")}),
            "malformed",
            "set.weapons.0.name",
        ),
        (start(party=["c1"]), "not_now", "party"),
        (start(party=["c4"]), "not_now", "party"),
        (start(enemies=[]), "malformed", "enemies"),
        (start(enemies=[foe("dragon")]), "malformed", "enemies.0.kind"),
        (start(enemies=[foe(count=0)]), "malformed", "enemies.0.count"),
        (start(enemies=[foe(count=600), foe(count=600)]), "malformed", "enemies"),
        (start(enemies=[foe(), foe(life=21)]), "malformed", "enemies.1.life"),
        (start(enemies=[foe(items={"gold": 1})]), "malformed", "enemies.0.items.gold"),
        (start(place={"dark": True}), "malformed", "place.dark"),
        (("add_character", {"name": "Eve", "life": 101}), "malformed", "life"),
        (("add_character", {"name": "Eve", "endurance": 11}), "malformed", "endurance"),
        (("add_character", {"name": "Eve", "stamina": 10}), "malformed", "stamina"),
        (("add_character", {"name": "Eve", **armed("laser")}), "malformed", "weapons.0.name"),
        (("rest", {}), "malformed", "hours"),
    ],
    ids=str,
)
def test_bad_input_names_its_field_and_costs_nothing(given, code, field):
    table = Table().start([armed("knife", "pistol", items={"food": 1}), {}], foe(), foe(distance=1), foe())
    table.rule("e3", life=0)
    table.add("Idle")
    table.add("Fallen", life=0)
    before = table.book.codec.clone(table.state)
    refusal = table.refusal(given[0], **given[1])
    assert (refusal.code, refusal.field) == (code, field)
    assert table.state == before
