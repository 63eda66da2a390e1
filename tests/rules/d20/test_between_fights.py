"""D21."""

from tests.rules.d20.table import Table, armed, foe


def pools(table, who="c1"):
    return table.sheet(who)["life"], table.sheet(who)["endurance"]


def test_wounds_ammunition_and_items_carry_over_to_the_next_fight():
    table = Table().start(armed("pistol", ammo=2, items={"smoke": 2}, reaction="take"), first="enemies")
    table.advance(3, 9)
    table.do("use", "c1", item="smoke")
    table.advance(20)
    table.attack("c1", "e1", "pistol", 5, 10)
    table.do("start_fight", party=["c1"], enemies=[foe()])
    assert (table["c1"]["life"], table["c1"]["weapons"][0]["ammo"], table["c1"]["items"]) == (91, 1, {"smoke": 1})
    assert table.shown()["smoke"]["party"] == 0


def test_in_version_1_effort_costs_what_the_moderator_logs_down_to_0():
    table = Table(version=1)
    table.add("Ana", endurance=4)
    for left in (1, 0):
        table.give("effort", character="c1", cost=3, reason="Climbs the fence.")
        assert (pools(table), table.discretion) == ((100, left), "effort")


def test_hours_give_back_endurance_and_a_night_all_of_it_and_10_life():
    table = Table()
    table.add("Ana", life=95, max_endurance=30, endurance=1)
    table.add("Ben", life=0)
    table.give("rest", hours=2)
    assert (pools(table), pools(table, "c2"), table.state.clock) == ((95, 5), (0, 10), 120)
    table.give("rest", night=True)
    assert (pools(table), table.sheet("c2")["status"], table.state.clock) == ((100, 30), "able", 600)


def test_someone_whose_time_runs_out_in_the_night_does_not_wake():
    table = Table()
    table.add("Ana", life=5, infection_hours=8)
    table.give("rest", night=True, characters=["c1"])
    assert (table.sheet("c1")["status"], pools(table)) == ("dead", (5, 10))


def test_nobody_rests_strains_or_eats_outside_a_fight_that_they_are_in():
    table = Table().start({"endurance": 1, "items": {"food": 1}})
    table.add("Ben", items={"food": 1})
    table.give("rest", hours=1)
    assert pools(table) == (100, 1)
    for command, args in (
        ("rest", {"hours": 1, "characters": ["c1"]}),
        ("effort", {"character": "c1", "cost": 1, "reason": "Runs."}),
        ("use_item", {"character": "c1", "item": "food"}),
        ("use_item", {"character": "c2", "item": "food", "target": "c1"}),
    ):
        assert "still open" in table.refusal(command, **args).message


def test_items_work_between_fights_as_in_one():
    table = Table()
    table.add("Ana", items={"adrenaline": 1, "bandage": 1, "smoke": 1})
    table.add("Ben", life=0, items={"medkit": 1})
    assert "is down" in table.refusal("use_item", character="c2", item="medkit").message
    assert table.refusal("use_item", character="c1", item="bandage", target="c2").field == "target"
    assert table.refusal("use_item", character="c1", item="smoke").field == "item"
    table.give("use_item", character="c1", item="adrenaline", target="c2")
    table.give("use_item", character="c2", item="medkit")
    assert pools(table, "c2") == (60, 10)
    assert "has no medkit" in table.refusal("use_item", character="c2", item="medkit").message
    assert table.folded() == table.state


def test_a_ruling_that_lowers_a_maximum_takes_the_value_down_by_its_own_event():
    table = Table()
    table.add("Ana")
    changed, life = table.give("ruling", character="c1", set={"max_life": 80}, reason="Loses an arm.")
    assert (changed.after, life.kind, life.before, life.after) == ({"max_life": 80}, "life_changed", 100, 80)
