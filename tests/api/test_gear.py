"""Gear that moves, in both games."""

import json
import unicodedata

import pytest

from tests.support.camp import NUMBERS, Camp, verifies
from tests.support.http import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture(params=NUMBERS)
def camp(site, request):
    return Camp(site, request.param)


@pytest.fixture
def d20(site):
    return Camp(site, "d20")


def move(caller, source, target, item, count=1, **more):
    ends = {end: place for end, place in (("from", source), ("to", target)) if place}
    return caller.post("transfers", {**ends, "item": item, "count": count, **more})


def keys_of(value):
    if isinstance(value, dict):
        yield from value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from keys_of(inner)


def test_a_player_finds_gives_stashes_takes_and_drops(camp):
    assert move(camp.ana, None, "c1", "9 mm", 10)["logged"]["data"]["args"] == {"to": "c1", "item": "9 mm", "count": 10}
    then = camp.moderator.get()["size"]
    assert move(camp.ana, "c1", "c2", "9 mm", 3)["logged"]["data"]["args"]["from"] == "c1"
    move(camp.ana, "c1", "stash", "9 mm", 4)
    move(camp.ben, "stash", "c2", "9 mm")
    move(camp.ana, "c1", None, "9 mm", 3)
    assert (camp.sheet("c1")["items"], camp.sheet("c2")["items"]) == ({}, {"9 mm": 4})
    assert camp.group()["stash"] == {"9 mm": 3}
    assert camp.ana.get("characters/c1", at=then)["items"] == {"9 mm": 10}
    assert camp.flags() == {}
    assert verifies(camp.ana)


def test_nobody_takes_from_another_player_or_more_than_there_is(camp):
    move(camp.ben, None, "c2", "rope", 2)
    for ends in ({"from": "c2", "to": "c1"}, {"from": "c2"}, {"from": "c2", "to": "stash"}, {"to": "c2"}):
        camp.ana.refuses("transfers", {**ends, "item": "rope"}, 403)
    assert "count" in camp.ben.refuses("transfers", {"from": "c2", "item": "rope", "count": 3}, 409)["fields"]
    assert "item" in camp.ben.refuses("transfers", {"from": "stash", "to": "c2", "item": "rope"}, 409)["fields"]
    camp.ben.refuses("transfers", {"to": "c2", "item": "rope", "count": 100_000}, 409)
    for wrong in ({}, {"from": "c2", "to": "c2"}, {"to": "c2", "count": 0}, {"to": "c9"}, {"to": "c2", "item": " "}):
        camp.moderator.refuses("transfers", {"item": "rope", **wrong}, 422)


def test_names_are_as_people_write_them_and_the_keys_of_the_log_are_ascii(camp):
    on_a_mac = unicodedata.normalize("NFD", "Thé de Zoé")
    assert camp.add("Eli", items={"Œuf dur": 2, on_a_mac: 1, "🔦": 1})["items"] == {
        "Œuf dur": 2,
        "Thé de Zoé": 1,
        "🔦": 1,
    }
    move(camp.moderator, "c5", "c1", on_a_mac)
    move(camp.ana, None, "c1", " thé  DE zoé")
    move(camp.moderator, "c5", "stash", "œuf DUR")
    camp.moderator.post("rulings", {"character": "c2", "set": {"items": {"Käse": 1}}, "reason": "A typing error."})
    camp.fight("c1", "c2", "c5")
    camp.moderator.site.restart()
    assert (camp.sheet("c1")["items"], camp.group()["stash"]) == ({"Thé de Zoé": 2}, {"Œuf dur": 1})
    lines = camp.ana.download("export").splitlines()
    assert all(key.isascii() for line in lines for key in keys_of(json.loads(line)))
    assert verifies(camp.ana) and verifies(camp.ana, "fights/1/proof")
    story = json.dumps(camp.ana.items("story"), ensure_ascii=False)
    assert "Käse" in story and "u{" not in story
    twice = {"name": "Fe", **NUMBERS[camp.game], "items": {on_a_mac: 1, "Thé de Zoé": 1}}
    camp.moderator.refuses("characters", twice, 422)


@pytest.mark.parametrize("game", NUMBERS)
def test_version_1_has_none_of_it(site, game):
    moderator = site.campaign(game)
    moderator.post("characters", {"name": "Ana", **NUMBERS[game]})
    assert moderator.refuses("transfers", {"to": "c1", "item": "rope"}, 409)["code"] == "needs_upgrade"
    moderator.refuses("characters", {"name": "Ben", **NUMBERS[game], "items": {"9 mm": 1}})
    assert "groups" not in moderator.get()


def test_nothing_moves_in_or_out_of_an_open_fight(camp):
    camp.moderator.post("loot", {"shares": [{"to": who, "item": "rope"} for who in ("c1", "c2", "stash")]})
    camp.fight("c1")
    for ends in ({"from": "c1"}, {"to": "c1"}, {"from": "c2", "to": "c1"}, {"from": "stash", "to": "c1"}):
        camp.moderator.refuses("transfers", {**ends, "item": "rope"}, 409)
    camp.moderator.refuses("loot", {"shares": [{"to": "c2", "item": "rope"}, {"to": "c1", "item": "rope"}]}, 409)


def test_the_dead_can_be_relieved_of_their_gear(camp):
    move(camp.ana, None, "c1", "rope")
    camp.moderator.post("rulings", {"character": "c1", "fate": "dead", "reason": "A fall."})
    move(camp.moderator, "c1", "c2", "rope")
    camp.moderator.refuses("transfers", {"from": "c2", "to": "c1", "item": "rope"}, 409)


def test_a_night_eats_a_ration_each_from_the_pack_and_then_the_stash(camp):
    camp.moderator.post("loot", {"shares": [{"to": "c2", "item": "Dose", "count": 2}, {"item": "Dose", "count": 2}]})
    camp.moderator.post("rest", {"hours": 8, "ration": "dose"})
    assert camp.everything() == {"Dose": 1} == camp.sheet("c2")["items"]
    assert camp.ana.items("story")[0]["text"] == "There is no ration left for Dia."
    assert camp.flags() == {}


def test_weapons_move_with_their_rounds_and_are_reloaded(d20):
    d20.moderator.post("loot", {"shares": [{"to": "c1", "item": "Pistol"}, {"item": "pistol ammo", "count": 9}]})
    move(d20.ana, "stash", "c1", "pistol_ammo", 9)
    d20.ana.post("characters/c1/reload", {"weapon": "pistol", "count": 6})
    move(d20.ana, "c1", "stash", "pistol")
    move(d20.ben, "stash", "c2", "pistol")
    sheet = d20.ben.post("characters/c2/unload", {"weapon": "pistol", "count": 2})
    assert (sheet["weapons"], sheet["items"]) == ([{"name": "pistol", "ammo": 4}], {"pistol_ammo": 2})
    assert d20.everything() == {"pistol": 1, "pistol_ammo": 9}
    d20.ben.refuses("characters/c2/reload", {"weapon": "pistol", "count": 3}, 409)
    assert verifies(d20.ben)


def test_ammunition_takes_the_name_that_people_give_it_and_then_counts_as_gear(d20):
    d20.add("Eli", weapons=[{"name": "pistol"}], items={"9 mm": 8, "medkit": 1, "pebble": 5})
    eli = d20.moderator.invite("El", "c5")
    eli.refuses("characters/c5/reload", {"weapon": "pistol", "item": "medkit"}, 422)
    assert eli.post("characters/c5/reload", {"weapon": "pistol", "item": "9 mm"})["weapons"][0]["ammo"] == 8
    eli.refuses("characters/c5/reload", {"weapon": "pistol", "item": "pebble"}, 403)
    assert eli.post("characters/c5/unload", {"weapon": "pistol"})["items"]["9 mm"] == 8
    move(d20.ana, None, "c1", "9 MM", 50)
    assert d20.flags() == {("c5", "ruling"): 1, ("c1", "ruling"): 1}


def test_a_thing_with_no_effect_is_not_used_up(d20):
    d20.add("Eli", items={"Seil, 10 m": 1, "Energy drink": 2})
    d20.moderator.post("characters/c5/use", {"item": "Seil, 10 m"})
    d20.moderator.post("characters/c5/use", {"item": "energy_drink"})
    d20.fight("c5", "c1")
    d20.moderator.post("fights/1/use", {"who": "c5", "item": "Seil, 10 m"})
    assert d20.sheet("c5")["items"] == {"Seil, 10 m": 1, "energy_drink": 1}
    assert verifies(d20.ana, "fights/1/proof")


def test_a_player_who_finds_ten_medkits_is_seen_to(d20):
    move(d20.ana, None, "c1", "medkit", 10)
    told = [step["text"] for step in d20.ben.items("story") if not step["bookkeeping"]]
    assert told[0] == "Ana finds 10 × medkit."
    move(d20.ana, "c1", "c2", "medkit", 5)
    assert d20.flags() == {("c1", "ruling"): 1}


def test_the_moderator_is_flagged_for_taking_and_for_leaving_out(d20):
    d20.moderator.post("loot", {"shares": [{"to": f"c{n}", "item": "bandage"} for n in (1, 2, 3, 4)]})
    d20.moderator.post("loot", {"shares": [{"to": "c1", "item": "postcard"}, {"item": "medkit"}]})
    assert d20.flags() == {}
    d20.moderator.post("loot", {"shares": [{"to": f"c{n}", "item": "axe"} for n in (1, 2, 3)]})
    move(d20.moderator, "c1", "stash", "bandage")
    assert d20.flags() == {("c4", "steered"): 1, ("c1", "ruling"): 1}


def test_a_ration_is_no_way_to_take_a_medicine(d20):
    d20.add("Eli", items={"medkit": 1, "food": 1})
    d20.moderator.post("rest", {"night": True, "ration": "food"})
    assert d20.flags() == {}
    d20.moderator.post("rest", {"night": True, "ration": "medkit"})
    assert d20.flags() == {("c5", "ruling"): 1}


def test_a_ration_is_no_way_to_empty_a_stash(d20):
    d20.moderator.post("loot", {"shares": [{"item": "food"}, {"item": "medkit"}]})
    d20.moderator.post("rest", {"night": True, "ration": "food"})
    assert d20.flags() == {}
    d20.moderator.post("rest", {"night": True, "ration": "medkit"})
    assert d20.flags() == {(f"c{n}", "steered"): 1 for n in (1, 2, 3, 4)}


def test_loot_for_another_groups_stash_leaves_out_whoever_is_alone(d20):
    d20.moderator.post("groups", {"name": "Scout", "characters": ["c4"]})
    d20.moderator.post("loot", {"shares": [{"item": "medkit"}], "group": "g2"})
    d20.moderator.post("loot", {"shares": [{"item": "postcard"}], "group": "g1"})
    assert d20.flags() == {}
    d20.moderator.post("loot", {"shares": [{"item": "medkit"}], "group": "g1"})
    assert d20.flags() == {("c4", "steered"): 1}


def test_an_npcs_endurance_for_one_leaves_out_the_players_who_are_short_of_it(d20):
    d20.add("Eli", npc=True, items={"energy_drink": 1, "bandage": 1})
    d20.add("Fay", life=1, endurance=1)
    d20.add("Gus", endurance=9)
    d20.moderator.invite("Gil", "c7")
    d20.moderator.post("characters/c5/use", {"item": "bandage", "target": "c6"})
    assert d20.flags() == {}
    d20.moderator.post("characters/c5/use", {"item": "energy_drink", "target": "c6"})
    assert d20.flags() == {("c7", "steered"): 1}
    assert verifies(d20.ana)


def test_german_and_french_names_are_the_rules_own_things(d20):
    move(d20.ana, None, "c1", "Verband")
    move(d20.ana, None, "c1", "HACHE")
    sheet = d20.sheet("c1")
    assert (sheet["items"], sheet["weapons"]) == ({"bandage": 1}, [{"name": "axe", "ammo": 0}])


def test_a_ruling_in_a_fight_verifies_whatever_the_library_calls_its_items(d20):
    d20.moderator.post("library/weapons", {"name": "saw", "label": "Old chainsaw", "damage": "1d20"})
    d20.fight("c1")
    d20.moderator.post(
        "rulings", {"character": "c1", "set": {"items": {"Old chainsaw": 1, "Œuf": 1}}, "reason": "Here."}
    )
    assert verifies(d20.ana, "fights/1/proof")
    for part in (d20.ana.get("fights/1/audit")["flags"], d20.ana.items("characters/c1/history")):
        shown = json.dumps(part, ensure_ascii=False)
        assert "Œuf" in shown and "u{" not in shown
