"""Every number of the weapons, items and enemies, as the rules give them."""

import pytest

from tests.rules.d20.table import Table, foe
from tracker.rules.d20.gear import ITEMS, WEAPONS

TRAITS = ("intelligent", "agile", "unarmed", "bites", "crippled", "acts_first")


def test_the_weapons():
    assert {
        name: (one.to_hit, one.damage, one.stuns, *(t for t in ("cripples", "ranged", "firearm") if getattr(one, t)))
        for name, one in WEAPONS.items()
    } == {
        "fists": (0, "1d10", 3),
        "knife": (2, "1d10+5", 0),
        "hammer": (0, "1d20+2", 6),
        "bat": (0, "1d20+4", 3),
        "machete": (0, "1d20+6", 0, "cripples"),
        "axe": (-2, "1d20+12", 0, "cripples"),
        "crossbow": (0, "1d20+10", 0, "ranged"),
        "pistol": (2, "1d20+10", 0, "ranged", "firearm"),
        "shotgun": (2, "2d20+10", 0, "ranged", "firearm"),
        "teeth": (0, "1d20", 0),
        "claws": (0, "1d10", 0),
        "maul": (0, "2d20", 0),
    }


def test_the_items():
    assert {name: (one.life, one.endurance, one.revives, one.smoke) for name, one in ITEMS.items()} == {
        "bandage": (15, 0, 0, 0),
        "medkit": (40, 0, 0, 0),
        "food": (0, 2, 0, 0),
        "energy_drink": (0, 3, 0, 0),
        "adrenaline": (0, 0, 20, 0),
        "smoke": (0, 0, 0, 1),
    }


@pytest.mark.parametrize(
    ("kind", "numbers", "weapons", "traits"),
    [
        ("shambler", (20, 10, 10, 2), [("teeth", 0)], {"bites"}),
        ("crawler", (10, 8, 10, 2), [("claws", 0)], {"bites", "crippled"}),
        ("runner", (15, 12, 10, 3), [("teeth", 0)], {"bites", "acts_first"}),
        ("brute", (80, 10, 10, 3), [("maul", 0)], {"bites"}),
        ("raider", (50, 10, 8, 3), [("bat", 0)], {"intelligent", "agile"}),
        ("soldier", (70, 11, 12, 4), [("pistol", 8), ("knife", 0)], {"intelligent", "agile", "unarmed", "acts_first"}),
    ],
)
def test_the_enemies(kind, numbers, weapons, traits):
    enemy = Table().start({}, foe(kind))["e1"]
    assert (enemy["life"], enemy["combat"], enemy["endurance"], enemy["flee_cost"]) == numbers
    assert [(one["name"], one["ammo"]) for one in enemy["weapons"]] == weapons
    assert {trait for trait in TRAITS if enemy[trait]} == traits
    assert (enemy["climbing"], enemy["distance"]) == (10, 0)


def test_a_character_of_whom_nothing_is_said():
    sheet = Table().start({})["c1"]
    assert [sheet[field] for field in ("life", "endurance", "combat", "climbing")] == [100, 10, 12, 10]
    assert (sheet["unarmed"], sheet["npc"], sheet["reaction"]) == (False, False, "dodge")


def test_an_improvisation_costs_nothing_unless_it_says_so():
    table = Table().start([{}, {}])
    table.do("improvise", "c1", text="Shouts.")
    assert table["c1"]["endurance"] == 10
