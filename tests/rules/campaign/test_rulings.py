import pytest

from tests.support.party import SET_UP, dia_in_trouble, party
from tracker.rules.refusal import Malformed, NotNow


def rule(game, who, **ruling):
    return game.give("ruling", character=who, reason="So it goes.", **ruling)


def hours_left(game, member="m1"):
    return {one["character"]: one["minutes_left"] / 60 for one in game.infections(member)}


def test_harm_is_a_stamina_change_with_its_cause():
    (event,) = rule(party(), "c1", set={"stamina": -3})
    assert (event.kind, event.before, event.after, event.cause) == ("stamina_changed", 16, -3, "ruling")


def test_harm_down_to_minus_the_maximum_kills():
    game = party(version=1)
    assert rule(game, "c1", set={"stamina": -16})[-1].kind == "character_died"
    with pytest.raises(NotNow, match="Ana is dead"):
        rule(game, "c1", set={"stamina": 5})


def test_a_mistaken_death_is_taken_back_but_only_to_a_living_sheet():
    game = party()
    rule(game, "c1", set={"stamina": -16}, infection_hours=4)
    with pytest.raises(Malformed, match=r"set\.stamina"):
        rule(game, "c1", fate="alive")
    rule(game, "c1", fate="alive", set={"stamina": 1})
    assert (game.sheet("c1")["status"], game.infections()) == ("able", [])


def test_an_infection_is_inflicted_moved_later_and_cured():
    game = party()
    rule(game, "c1", infection_hours=5)
    rule(game, "c1", infection_hours=50)
    assert hours_left(game) == {"c1": 50}
    assert game.infections()[0]["fight"] is None
    rule(game, "c1", cure=True)
    game.give("advance_clock", hours=100)
    assert (game.infections(), game.sheet("c1")["status"]) == ([], "able")


def test_the_retired_fight_no_more_and_no_timer_runs_for_them():
    game = party()
    rule(game, "c1", infection_hours=1, fate="retired")
    game.give("advance_clock", hours=2)
    assert (game.infections(), game.sheet("c1")["status"]) == ([], "retired")
    with pytest.raises(NotNow, match="Ana is retired"):
        game.give("start_fight", **SET_UP)


def test_a_ruling_on_someone_in_a_fight_is_one_of_its_events():
    game = dia_in_trouble()
    size = game.state.size
    rule(game, "c1", set={"attack": 9})
    assert {record.fight for record in game.records[size:]} == {1}
    assert game.records[size].event.discretion == "ruling"
    assert game.shown()["combatants"][0]["attack"] == 9


def test_felling_everyone_who_was_asked_lets_the_hit_land():
    game = dia_in_trouble()
    for who in ("c1", "c2", "c3"):
        rule(game, who, set={"stamina": 0})
    assert game.sheet("c4")["stamina"] == 8


def test_nothing_is_ruled_while_a_die_is_in_the_air():
    game = party(dice="cut")
    game.give("start_fight", **SET_UP)
    game.give("advance")
    for command, args in [
        ("ruling", {"set": {"defence": 0}, "reason": "Slips."}),
        ("secret_ruling", {"infection_hours": 1, "reason": "Slips."}),
        ("give_orders", {"rescue": "never"}),
    ]:
        with pytest.raises(NotNow, match="waiting for a player's cut"):
            game.give(command, character="c1", **args)


@pytest.mark.parametrize(
    ("ruling", "field"),
    [
        ({}, "set"),
        ({"set": {"dead": True}}, "set.dead"),
        ({"set": {"luck": 1}}, "set.luck"),
        ({"set": {"attack": -1}}, "set.attack"),
        ({"set": {"stamina": 17}}, "set.stamina"),
        ({"cure": True, "infection_hours": 1}, "cure"),
    ],
)
def test_a_bad_ruling_names_its_field(ruling, field):
    with pytest.raises(Malformed) as refusal:
        rule(party(), "c1", **ruling)
    assert refusal.value.field == field


def test_a_secret_ruling_shows_the_group_only_that_there_was_one():
    game = party()
    game.give("add_member", name="Ana's player", characters=["c1"])
    game.give("add_member", name="Ben's player", characters=["c2"])
    game.give("secret_ruling", character="c1", infection_hours=777, reason="The water was bad.")
    assert (hours_left(game), hours_left(game, "m2"), hours_left(game, "m3")) == ({"c1": 777}, {"c1": 777}, {})
    assert b"water" not in game.file(member="m3")
    assert b'"hours"' not in game.file(member="m3")
    game.give("reveal", character="c1", by="m2")
    assert hours_left(game, "m3") == {"c1": 777}
    assert b"water" in game.file(member=None)


def test_a_timer_that_everyone_can_see_is_not_stopped_in_secret():
    game = party()
    rule(game, "c1", infection_hours=5)
    with pytest.raises(NotNow, match="rule on it openly"):
        game.give("secret_ruling", character="c1", cure=True, reason="A serum.")


def test_a_new_name_shows_on_the_sheet_and_in_the_fight():
    game = dia_in_trouble()
    rule(game, "c1", name="Anna")
    assert game.sheet("c1")["name"] == game.shown()["combatants"][0]["name"] == "Anna"


def test_only_the_dead_and_the_retired_come_back():
    game = party()
    with pytest.raises(NotNow, match="neither dead nor retired"):
        rule(game, "c1", fate="alive")
    rule(game, "c1", fate="retired")
    rule(game, "c1", fate="alive")
    assert game.sheet("c1")["status"] == "able"


def test_someone_who_dies_as_they_retire_is_dead():
    game = party()
    rule(game, "c1", fate="retired", set={"stamina": -16})
    assert game.sheet("c1")["status"] == "dead"


def test_nobody_retires_or_comes_back_in_the_middle_of_a_fight():
    game = dia_in_trouble()
    with pytest.raises(NotNow, match="still open"):
        rule(game, "c1", fate="retired")
    rule(game, "c1", fate="dead")
    with pytest.raises(NotNow, match="in an open fight"):
        rule(game, "c1", fate="alive")


def test_a_ruling_on_nobody_names_its_field():
    with pytest.raises(Malformed, match=r"^character: There is no character c9"):
        rule(party(), "c9", cure=True)
