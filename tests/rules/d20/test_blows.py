"""D5 to D11."""

import pytest

from tests.rules.d20.table import MISS, Table, armed, foe

BOXER = {"unarmed": True, "reaction": "counter"}


def ambushed(sheet, *enemies, **settings):
    return Table(**settings).start(sheet, *enemies, first="enemies")


@pytest.mark.parametrize(
    ("combat", "weapon", "face", "hit"),
    [
        (12, "knife", 14, True),
        (12, "knife", 15, False),
        (12, "axe", 10, True),
        (12, "axe", 11, False),
        (0, "axe", 1, True),
        (30, "knife", 20, False),
    ],
)
def test_a_hit_is_at_or_under_combat_and_the_weapons_modifier(combat, weapon, face, hit):
    table = Table().start(armed(weapon, combat=combat))
    assert table.attack("c1", "e1", weapon, face, *[1] * hit)["hit_rolled"].hit == hit


def test_a_shot_spends_a_round_hit_or_miss_and_the_second_pistol_takes_over():
    table = Table().start(armed("pistol", "pistol", ammo=1), foe("crawler", distance=3))
    for left in ([0, 1], [0, 0]):
        table.attack("c1", "e1", "pistol", MISS)
        table.advance()
        assert [weapon["ammo"] for weapon in table["c1"]["weapons"]] == left
    assert "no ammunition" in table.refusal("attack", who="c1", target="e1", weapon="pistol").message


@pytest.mark.parametrize(
    ("detail", "endurance", "face", "taken"),
    [
        ("precise", 10, 5, 0),
        ("precise", 10, 6, 6),
        ("precise", 10, 10, 6),
        ("precise", 10, 11, 13),
        ("precise", 0, 1, 0),
        ("precise", 30, 19, 0),
        ("precise", 30, 20, 13),
        ("simple", 10, 10, 0),
        ("simple", 10, 11, 13),
        ("simple", 0, 1, 0),
        ("simple", 30, 20, 13),
    ],
)
def test_dodging_13_damage(detail, endurance, face, taken):
    table = ambushed({"max_endurance": 30, "endurance": endurance}, detail=detail)
    table.advance(3, face, *[13] * bool(taken))
    assert table["c1"]["life"] == 100 - taken


def test_on_normal_protection_adds_3_to_the_dodge_until_the_sides_next_turn():
    table = Table().start({})
    table.do("protect", "c1")
    assert table.advance(3, 14, 13)["dodge_rolled"].number == 13
    assert (table["c1"]["life"], table["c1"]["protected"]) == (87, False)


def test_on_easy_halvings_multiply_and_round_down_for_a_character():
    table = Table(difficulty="easy").start({})
    table.do("protect", "c1")
    events = table.advance(3, 10, 15)
    assert (events["dodge_rolled"].number, events["damage_rolled"].damage) == (10, 3)


def test_on_easy_halvings_round_up_for_an_enemy():
    table = ambushed({}, foe("raider"), difficulty="easy")
    table.do("protect", "e1")
    assert table.attack("c1", "e1", "fists", 5, 8, 9)["damage_rolled"].damage == 3


@pytest.mark.parametrize(("difficulty", "second", "life"), [("normal", (3, 7), 93), ("easy", (3, 1), 100)])
def test_a_second_hit_in_a_turn_can_be_dodged_only_on_easy(difficulty, second, life):
    table = ambushed({}, foe(count=2), difficulty=difficulty)
    table.advance(3, 1, *second)
    assert table["c1"]["life"] == life


def test_taking_a_hit_keeps_the_reaction_and_a_pass_dodges():
    table = ambushed({"reaction": "ask"}, foe(count=2))
    table.advance(3)
    table.do("react", "c1", 2, 3, reaction="take")
    assert table.waits == ("reaction", ["c1"])
    assert table.do("pass", None, 1)["dodge_rolled"].result == "avoided"
    assert (table["c1"]["life"], table.discretion) == (98, "pass")


def test_a_zombie_does_not_react_whatever_its_order():
    assert "reaction_asked" not in Table().start({}, foe(reaction="ask")).attack("c1", "e1", "fists", 5, 5)


@pytest.mark.parametrize(("sheet", "kind"), [({"reaction": "counter"}, "shambler"), (BOXER, "soldier")])
def test_a_counter_dodges_without_the_skill_or_against_a_bullet(sheet, kind):
    assert ambushed(sheet, foe(kind)).advance(3, 1)["reaction_chosen"].reaction == "dodge"


@pytest.mark.parametrize(
    ("counter", "life", "enemy_life"), [((MISS, 9), 91, 8), ((4, 5, 9), 91, 3), ((3, 5), 100, 3), ((4, 8), 100, 0)]
)
def test_a_counter_stops_the_blow_only_if_it_stuns_or_kills(counter, life, enemy_life):
    table = ambushed(BOXER, foe(life=8))
    table.advance(3, *counter)
    assert (table["c1"]["life"], table["e1"]["life"]) == (life, enemy_life)


def test_nobody_reacts_to_a_counter():
    table = Table().start({**BOXER, "life": 5}, foe("soldier", reaction="counter"), first="party")
    assert table.attack("c1", "e1", "fists", 5, 5, 5)["blow_stopped"].cause == "attacker_fell"
    assert (table.status, table["e1"]["life"]) == ("lost", 70)


def test_a_stun_in_ones_own_turn_lasts_through_the_next():
    table = ambushed(BOXER)
    assert table.advance(3, 3, 1)["stunned"].through_round == 2
    table.advance()
    assert (table.when, table["e1"]["stunned"]) == ((2, "party"), False)


@pytest.mark.parametrize(
    ("weapon", "unarmed", "face", "stuns"),
    [
        ("hammer", False, 6, True),
        ("hammer", False, 7, False),
        ("bat", False, 3, True),
        ("bat", False, 4, False),
        ("fists", True, 3, True),
        ("fists", False, 1, False),
    ],
)
def test_a_stunned_enemy_loses_its_turn_which_ends_as_it_begins(weapon, unarmed, face, stuns):
    table = Table().start(armed(weapon, unarmed=unarmed))
    table.attack("c1", "e1", weapon, face, 1)
    assert table.when == ((2, "party") if stuns else (1, "enemies"))


def test_someone_stunned_cannot_react():
    table = Table(difficulty="easy").start([armed("hammer"), {}], foe("raider"))
    table.attack("c1", "e1", "hammer", 1, 20, 1)
    assert "reaction_chosen" not in table.attack("c2", "e1", "fists", 5, 1)


def test_a_hit_halved_to_nothing_neither_stuns_nor_cripples():
    table = ambushed({}, foe("raider", unarmed=True, weapons=[]))
    assert "stunned" not in table.advance(1, 10, 1)
    assert table.waits == ("action", ["c1"])


def test_aiming_at_the_legs_is_3_harder_and_cripples_for_that_fight_alone():
    table = ambushed({"reaction": "take"}, foe("raider", **armed("machete")))
    assert table.attack("e1", "c1", "machete", 7, 1, aim="legs")["hit_rolled"].number == 7
    assert table.refusal("flee", who="c1").cause == "crippled"
    table.do("end", reason="Truce.")
    table.do("start_fight", party=["c1"], enemies=[foe()])
    assert not table["c1"]["crippled"]


@pytest.mark.parametrize(
    ("item", "life", "endurance"), [("bandage", 85, 8), ("medkit", 100, 8), ("food", 70, 10), ("energy_drink", 70, 10)]
)
def test_an_item_helps_an_ally_up_to_the_maximum(item, life, endurance):
    table = Table().start([{"items": {item: 1}}, {"life": 70, "endurance": 8}])
    table.do("use", "c1", item=item, target="c2")
    assert (table["c2"]["life"], table["c2"]["endurance"], table["c1"]["items"]) == (life, endurance, {item: 0})


@pytest.mark.parametrize(("max_life", "life"), [(100, 20), (12, 12)])
def test_adrenaline_raises_someone_who_acts_from_the_next_turn(max_life, life):
    table = Table().start([{"items": {"adrenaline": 1, "medkit": 1}}, {"life": 0, "max_life": max_life}])
    assert table.refusal("use", who="c1", item="medkit", target="c2").field == "target"
    assert table.refusal("use", who="c1", item="adrenaline").field == "target"
    table.do("use", "c1", item="adrenaline", target="c2")
    assert (table["c2"]["life"], table.when) == (life, (1, "enemies"))
    table.advance(1, MISS)
    assert table.waits == ("action", ["c1", "c2"])


@pytest.mark.parametrize(
    ("life", "faces", "hours"),
    [
        (60, (20, 10), None),
        (60, (20, 11, 1), 31),
        (60, (20, 11, 2), None),
        (40, (10, 11), None),
        (5, (20, 11, 1), 6),
    ],
)
def test_a_bite_is_checked_for_unhalved_damage_that_leaves_less_than_half(life, faces, hours):
    table = ambushed({"life": life})
    table.advance(3, *faces)
    assert [one["minutes_left"] for one in table.infections()] == ([hours * 60] if hours else [])


@pytest.mark.parametrize(
    ("kind", "bite_die", "bitten"), [("shambler", 0, False), ("shambler", 1, True), ("raider", 1, False)]
)
def test_a_bite_die_of_0_or_1_takes_no_die(kind, bite_die, bitten):
    table = ambushed({"life": 30, "reaction": "take"}, foe(kind), bite_die=bite_die)
    table.advance(5, 5)
    assert table.sheet("c1")["bitten"] == bitten


@pytest.mark.parametrize(("who", "cause"), [("c1", "target_gone"), ("e1", "attacker_fell")])
def test_a_ruling_that_fells_either_one_during_the_wait_stops_the_blow(who, cause):
    table = ambushed([{"reaction": "ask"}, {}], foe(count=2))
    table.attack("e1", "c1", "teeth", 3)
    assert table.rule(who, life=0)["blow_stopped"].cause == cause
    assert table.waits == ("action", ["e2"])


def test_a_rewind_shows_the_same_face_whatever_the_weapon_the_target_or_the_order():
    table = Table("sealed").start([armed("axe"), {}], foe("brute", count=2))
    size = table.shown()["size"]
    first = table.attack("c1", "e1", "axe")["hit_rolled"].face
    table.do("rewind", to=size, reason="Wrong target.")
    table.do("protect", "c2")
    again = table.attack("c1", "e2", "fists")
    assert again["hit_rolled"].face == first
    assert [one.event.throw for one in table.records if getattr(one.event, "label", "") == "r1/party/c1/hit"] == [1, 1]
