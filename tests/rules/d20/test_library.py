import io

import pytest

from tests.rules.d20.table import Table, armed, foe
from tracker.audit import audit
from tracker.keys import check_ed25519


def stocked():
    table = Table()
    table.give("define_weapon", name="chainsaw", label="Kettensäge", damage="2W6 + 1", to_hit=-1)
    table.give("define_item", name="stew", life=5, endurance=1)
    table.give("define_enemy", name="butcher", label="Metzger", max_life=60, **armed("chainsaw"))
    return table


def proves(table, fight):
    return audit(io.BytesIO(table.file(fight)), check_signature=check_ed25519).checks["rules"] == "proved"


def test_the_catalogue_lists_the_rules_own_entries_and_then_the_campaigns():
    table = stocked()
    catalogue = table.book.rules.catalogue(table.state.library)
    assert {
        part: (len(entries), entries[-1]["name"], entries[-1]["custom"]) for part, entries in catalogue.items()
    } == {
        "weapons": (13, "chainsaw", True),
        "items": (7, "stew", True),
        "enemies": (7, "butcher", True),
    }


def test_an_edit_changes_the_next_fight_but_not_the_open_one():
    table = stocked().start(armed("chainsaw"), foe("butcher"))
    table.give("define_weapon", name="chainsaw", damage="1d4")
    table.give("define_enemy", name="butcher", max_life=5)
    table.do("reinforce", enemies=[foe("butcher")], reason="His brother.")
    table.attack("c1", "e2", "chainsaw", 11, 6, 6)
    assert (table["e2"]["name"], table["e2"]["life"]) == ("Metzger 2", 47)
    table.do("end", reason="Enough.")
    table.do("start_fight", party=["c1"], enemies=[foe("butcher")])
    table.attack("c1", "e1", "chainsaw", 12, 4)
    assert table["e1"]["life"] == 1
    assert proves(table, 1) and proves(table, 2) and proves(table, None)


def test_what_a_ruling_or_a_newcomer_brings_is_frozen_into_the_proof_too():
    table = stocked().start({"life": 50})
    assert "library_frozen" not in [record.event.kind for record in table.records]
    assert list(table.rule("c1", items={"stew": 1})["library_frozen"].entries.items) == ["stew"]
    assert list(table.rule("e1", **armed("chainsaw"))["library_frozen"].entries.weapons) == ["chainsaw"]
    table.give("define_item", name="stew", life=50)
    table.do("use", "c1", item="stew")
    assert table["c1"]["life"] == 55
    assert proves(table, 1)


def test_damage_is_never_below_0():
    table = Table()
    table.give("define_weapon", name="spoon", damage="1d4-3", stuns=20)
    events = table.start(armed("spoon")).attack("c1", "e1", "spoon", 5, 1)
    assert (events["damage_rolled"].damage, table["e1"]["life"], table["e1"]["stunned"]) == (0, 20, False)


@pytest.mark.parametrize(
    "damage",
    ["", "d", "7", "1d", "0d6", "1d1", "1d6+", "1d6-1d4", "21d6", "999999d999999", "1d6*2", "1d6+99999", "١d٦"],
)
def test_a_malformed_damage_expression_is_refused(damage):
    assert Table().refusal("define_weapon", name="thing", damage=damage).field == "damage"


@pytest.mark.parametrize(
    ("command", "args", "field"),
    [
        ("define_weapon", {"name": "axe", "damage": "1d6", "label": "Hatchet"}, "label"),
        ("define_weapon", {"name": "fists", "damage": "1d6", "ranged": True}, "ranged"),
        ("define_weapon", {"name": "flail", "damage": "1d6", "targets": 11}, "targets"),
        ("define_weapon", {"name": "Säge", "damage": "1d6"}, "name"),
        ("define_weapon", {"name": "gun", "damage": "1d6", "firearm": True}, "ranged"),
        ("define_item", {"name": "serum", "cures": True, "buys_hours": 1}, "buys_hours"),
        ("define_item", {"name": "potion", "life": 5, "revives": 5}, "revives"),
        ("define_enemy", {"name": "ogre", **armed("club")}, "weapons.0.name"),
        ("define_enemy", {"name": "ogre", "items": {"gold": 1}}, "items.gold"),
    ],
)
def test_a_bad_entry_is_refused_by_its_field(command, args, field):
    assert Table().refusal(command, **args).field == field


@pytest.mark.parametrize(
    ("command", "args"),
    [
        ("define_weapon", {"name": "axe", "damage": "1d6"}),
        ("define_item", {"name": "smoke"}),
        ("define_enemy", {"name": "shambler"}),
    ],
)
def test_version_1_lets_nobody_replace_the_rules_own_entries(command, args):
    assert Table(version=1).refusal(command, **args).field == "name"


def test_a_full_library_can_still_be_edited(monkeypatch):
    monkeypatch.setattr("tracker.rules.d20.stocking.MAX_ENTRIES", 1)
    table = stocked()
    table.give("define_item", name="stew", life=6)
    assert "at most" in table.refusal("define_item", name="soup").message
