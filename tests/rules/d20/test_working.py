"""What a wait, a move and an event show of their working."""

from tests.rules.d20.table import MISS, Table, armed, foe


def test_the_table_is_told_what_each_die_is_for():
    table = Table().start({"reaction": "ask"}, first="enemies")
    table.give("advance")
    assert table.shown()["waiting"].items() >= {"purpose": "hit", "sides": 20, "who": ["e1"]}.items()
    table.give("faces", faces=[7])
    assert table.shown()["waiting"].items() >= {"attacker": "e1", "weapon": "teeth", "face": 7}.items()


def test_only_the_one_who_was_hit_reacts():
    table = Table().start([{"reaction": "ask"}, {}], first="enemies")
    table.advance(1, 7)
    assert table.refusal("react", who="c2", reaction="take").field == "who"


def test_protection_shows_from_the_first_turn():
    table = Table().start([{}, {}])
    table.do("protect", "c1")
    assert (table["c1"]["protected"], table["c2"]["protected"]) == (True, False)


def test_one_unwounded_opponent_denies_the_bonus_to_flee():
    table = Table().start({"endurance": 5}, foe(life=10), foe(life=11))
    assert table.move("flee", "c1")["number"] == 5
    table.rule("e2", life=10)
    assert table.move("flee", "c1")["number"] == 8


def test_nobody_is_crippled_twice():
    table = Table().start([armed("machete"), armed("machete"), {}], foe("brute"))
    assert "crippled" in table.attack("c1", "e1", "machete", 5, 1, aim="legs")
    assert "crippled" not in table.attack("c2", "e1", "machete", 5, 1, aim="legs")


def test_a_character_may_approach_any_enemy_that_is_not_near():
    table = Table().start({}, foe(), foe(count=2, distance=1))
    assert table.move("approach", "c1")["targets"] == ["e2", "e3"]


def test_only_a_characters_shot_is_offered_as_a_lure():
    table = Table().start(armed("pistol", ammo=2), foe("soldier"), first="party")
    shot = table.move("attack", "c1", weapon="pistol")
    assert shot["may_lure"]
    table.attack("c1", "e1", "pistol", MISS)
    assert not table.move("attack", "e1", weapon="pistol")["may_lure"]


def test_an_item_and_a_night_give_their_cause_and_clause():
    table = Table().start({"life": 50, "endurance": 2, "items": {"food": 1}})
    fed = table.do("use", "c1", item="food")["endurance_changed"]
    assert (fed.after, fed.cause, fed.clause) == (4, "item", "D10")
    table.do("end", reason="Dusk.")
    slept = table.do("rest", night=True)
    healed = slept["life_changed"]
    assert (slept["rested"].characters, healed.after, healed.cause, healed.clause) == (("c1",), 60, "rest", "D21")


def test_a_blow_a_flight_and_an_improvisation_give_theirs():
    table = Table().start([{}, {}, {}, {}])
    wound = table.attack("c1", "e1", "fists", 5, 4)["life_changed"]
    assert (wound.after, wound.cause, wound.clause) == (16, "attack", "D5")
    fled = table.do("flee", "c2", 1)
    assert (fled["flight_rolled"].clause, fled["endurance_changed"].cause) == ("D16", "flight")
    effort = table.do("improvise", "c3", text="Topples a shelf.", cost=3)["endurance_changed"]
    assert (effort.after, effort.cause, effort.clause) == (7, "improvise", "D18")


def test_what_the_moderator_does_is_marked_as_theirs():
    table = Table().start({}, foe(count=2))
    assert table.do("place", reason="A door.", place={"climb": True})["place_set"].cause == "moderator"
    assert "stunned" in table.do("enemy_ruling", enemy="e1", reason="A shelf.", stun=True)
    assert table.do("enemy_ruling", enemy="e2", reason="Fire.", drive_off=True)["escaped"].cause == "ruling"


def test_a_reaction_is_offered_three_ways_and_logged_as_a_choice():
    table = Table().start({"reaction": "ask", "unarmed": True}, first="enemies")
    table.advance(7)
    offered = [move["body"]["reaction"] for move in table.shown()["moves"] if move["action"] == "react"]
    assert offered == ["dodge", "counter", "take"]
    events = table.do("react", "c1", 2, 1, reaction="counter")
    assert (events["reaction_chosen"].cause, events["blow_stopped"].cause) == ("choice", "attacker_stunned")


def test_the_dead_are_neither_stunned_nor_crippled():
    table = Table().start([armed("hammer"), armed("machete"), {}], foe(count=3, life=1))
    assert "stunned" not in table.attack("c1", "e1", "hammer", 1, 1)
    assert "crippled" not in table.attack("c2", "e2", "machete", 1, 1, aim="legs")


def test_an_item_is_offered_for_the_able_and_rejoining_not_in_the_turn_of_hiding():
    table = Table().start([{"items": {"bandage": 1}}, {}, {"life": 0}])
    table.do("flee", "c2", 1, then="hide")
    assert table.move("use", "c1")["targets"] == ["c1"]
    assert "rejoin" not in [move["action"] for move in table.shown()["moves"]]


def test_nobody_and_nothing_unknown_comes_into_a_fight():
    table = Table().start({})
    assert table.refusal("attack", who="c1", target="e9", weapon="fists").field == "target"
    for command, whom in (("ruling", {"character": "c1"}), ("enemy_ruling", {"enemy": "e1"})):
        assert table.refusal(command, reason="Loot.", set=armed("lance"), **whom).field.startswith("set.weapons")


def test_the_last_blow_and_the_end_cite_their_clauses():
    events = Table().start({}, foe(life=1)).attack("c1", "e1", "fists", 5, 4)
    assert (events["damage_rolled"].clause, events["fight_ended"].clause) == ("D5", "D20")


def test_a_clean_flight_and_a_climb_are_told_as_such():
    assert Table().start([{}, {}]).do("flee", "c1", 1)["escaped"].cause == "flight"
    assert Table().start([{}, {}], climb=True).do("flee", "c1", 10)["climb_rolled"].result == "clean"


def test_someone_ruled_dead_at_full_life_has_no_action():
    table = Table().start([{}, {}])
    assert "life_changed" not in table.do("ruling", character="c1", fate="dead", reason="The roof falls.")
    assert table.waits == ("action", ["c2"])


def test_a_ruling_on_an_enemys_endurance_is_recorded_once():
    assert [*Table().start({}, foe("raider")).rule("e1", endurance=1)] == ["enemy_ruled", "endurance_changed"]


def test_a_few_identical_enemies_each_have_their_own_moves():
    table = Table().start({}, foe(count=2), first="enemies")
    assert {move["who"] for move in table.shown()["moves"] if move["action"] == "attack"} == {"e1", "e2"}


def test_the_first_turn_has_its_deadline():
    table = Table(wait_seconds=60).start({})
    assert table.shown()["waiting"]["due"] == table.now + 60


def test_an_enemy_is_named_by_its_label_or_else_its_kind():
    table = Table().start({}, foe(), foe(label="Postman"))
    assert (table["e1"]["name"], table["e2"]["name"]) == ("shambler 1", "Postman 2")


def test_no_enemy_brings_an_unknown_weapon():
    table = Table().start({})
    assert "weapons" in table.refusal("reinforce", reason="More.", enemies=[foe(**armed("lance"))]).field


def test_the_first_enemy_acts_when_a_ruling_raises_it_in_the_enemies_turn():
    table = Table().start({}, foe(count=3), first="enemies")
    table.rule("e1", life=0)
    table.attack("e2", "c1", "teeth", MISS)
    table.rule("e1", life=5)
    assert table.waits == ("action", ["e1", "e3"])


def test_a_night_restores_all_endurance_and_records_no_healing_for_the_unhurt():
    table = Table().start({"endurance": 1})
    table.do("end", reason="Dusk.")
    slept = table.do("rest", night=True)
    assert (slept["endurance_changed"].after, slept["endurance_changed"].cause) == (10, "rest")
    assert "life_changed" not in slept


def test_the_odds_of_a_dodge_name_its_three_results():
    table = Table().start({"reaction": "ask"}, first="enemies")
    table.advance(7)
    assert set(table.move("react", "c1", reaction="dodge")["odds"]) == {"avoided", "halved", "failed"}


def test_the_moves_offer_the_legs_and_list_items_by_name():
    table = Table().start(armed("machete", items={"medkit": 1, "bandage": 1}))
    assert (table.move("attack", "c1", weapon="machete", aim="legs")["number"], table["c1"]["dodge"]) == (9, 10)
    assert [move["body"]["item"] for move in table.shown()["moves"] if move["action"] == "use"] == ["bandage", "medkit"]


def test_a_spent_item_a_climb_and_a_targets_die_say_what_they_are():
    table = Table().start([{"items": {"smoke": 1}}, {}, {}], climb=True)
    assert table.do("use", "c1", item="smoke")["item_spent"].clause == "D10"
    assert table.do("flee", "c2", 20)["endurance_changed"].cause == "climb"
    table.advance()
    table.give("advance")
    assert table.shown()["waiting"]["purpose"] == "target"
