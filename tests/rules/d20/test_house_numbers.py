"""Each house number as a setting, and the rules' own entries changed, with the faces of the manual's examples."""

import pytest

from tests.rules.d20.table import MISS, Table, armed, foe
from tracker.forecast.odds import forecast
from tracker.forecast.situations import proposed
from tracker.rules.refusal import Malformed, NeedsUpgrade

TAKES = {"reaction": "take"}


def faces(odds):
    return {outcome: one["faces"] for outcome, one in odds.items()}


@pytest.mark.parametrize(
    ("bite_below", "damage", "checked"),
    [(50, 20, False), (100, 1, True), (90, 10, False), (90, 11, True)],
)
def test_a_wound_can_bite_below_the_set_share_of_life(bite_below, damage, checked):
    table = Table(bite_below=bite_below, bite_die=1).start(TAKES, first="enemies")
    assert ("bitten" in table.advance(1, damage)) is checked


def test_nothing_is_below_0_percent_not_even_a_blow_that_fells():
    table = Table(bite_below=0, bite_die=1).start({"life": 1, **TAKES}, first="enemies")
    assert "bitten" not in table.advance(1, 20)


@pytest.mark.parametrize("halved_bites", [False, True])
def test_every_hit_bites_once_halved_damage_does_too(halved_bites):
    table = Table(bite_below=100, bite_die=1, halved_bites=halved_bites).start({}, first="enemies")
    events = table.advance(1, 10, 6)
    assert events["damage_rolled"].damage == 3
    assert ("bitten" in events) is halved_bites


@pytest.mark.parametrize(("life_per_hour", "hours"), [(2, 31), (10, 11), (0, 6)])
def test_the_hours_that_life_buys(life_per_hour, hours):
    table = Table(bite_die=1, life_per_hour=life_per_hour).start({"life": 60, **TAKES}, first="enemies")
    assert table.advance(1, 11)["bitten"].hours == hours


@pytest.mark.parametrize(("combat", "face", "hit", "good"), [(0, 3, True, 3), (0, 4, False, 3), (30, 18, False, 17)])
def test_the_faces_that_always_hit_or_miss_are_in_the_odds_too(combat, face, hit, good):
    table = Table(hits_up_to=3, misses_from=18).start({"combat": combat})
    assert faces(table.move("attack", "c1")["odds"])["hit"] == good
    rolled = table.attack("c1", "e1", "fists", face, *[1] * hit)["hit_rolled"]
    assert (rolled.hit, rolled.trial().good_faces) == (hit, good)


@pytest.mark.parametrize(
    ("endurance", "face", "result", "failing"), [(0, 2, "avoided", 18), (30, 16, "avoided", 4), (30, 17, "failed", 4)]
)
def test_the_faces_that_always_dodge_or_fail_are_in_the_odds_too(endurance, face, result, failing):
    sheet = {"max_endurance": endurance, "reaction": "ask"}
    table = Table(dodges_up_to=2, dodge_fails_from=17).start(sheet, first="enemies")
    table.advance(1)
    assert faces(table.move("react", "c1", reaction="dodge")["odds"])["failed"] == failing
    rolled = table.do("react", "c1", face, *[1] * (result == "failed"), reaction="dodge")["dodge_rolled"]
    assert (rolled.result, rolled.trial().good_faces) == (result, 20 - failing)


def test_no_face_can_both_hit_and_miss():
    with pytest.raises(Malformed) as refused:
        Table(hits_up_to=10, misses_from=10)
    assert refused.value.field == "settings.misses_from"


def test_the_legs_penalty():
    table = Table(legs_penalty=6).start(armed("machete"))
    assert table.move("attack", "c1", aim="legs")["number"] == 6
    assert not table.attack("c1", "e1", "machete", 7, aim="legs")["hit_rolled"].hit


def test_a_longer_stun_costs_two_turns():
    table = Table(stun_turns=2).start(armed("hammer"))
    assert table.attack("c1", "e1", "hammer", 6, 1)["stunned"].through_round == 2
    assert table.when == (2, "party")
    table.do("protect", "c1")
    assert table.when == (3, "party")
    table.do("protect", "c1")
    assert table.when == (3, "enemies")


def test_a_longer_step_stops_at_arms_reach():
    table = Table(approach_step=3).start({}, foe(distance=5))
    assert table.do("approach", "c1", target="e1")["approached"].after == 2
    assert table.advance()["approached"].after == 0


@pytest.mark.parametrize(("least", "endurance", "cause"), [(0, 0, None), (4, 4, None), (4, 3, "winded")])
def test_the_endurance_that_it_takes_to_run(least, endurance, cause):
    table = Table(endurance_to_run=least).start([{"endurance": endurance}, {}])
    assert table.move("flee", "c1").get("cause") == cause


def test_the_costs_of_a_climb_and_of_fleeing_a_character():
    table = Table(climb_cost=5).start({}, climb=True)
    assert table.do("flee", "c1", MISS)["endurance_changed"].after == 5
    table = Table(character_flee_cost=6).start({}, foe("raider"), first="enemies")
    assert table.do("flee", "e1", MISS)["endurance_changed"].after == 2


@pytest.mark.parametrize(("die", "typed", "drawn"), [(8, (7,), 7), (1, (), 1)])
def test_the_dice_and_the_distance_of_noise(die, typed, drawn):
    table = Table(noise_die=6, shamblers_die=die, noise_distance=5).start(armed("pistol", ammo=1), noise=True)
    joined = table.attack("c1", "e1", "pistol", MISS, 1, *typed)["enemies_joined"]
    assert (len(joined.ids), joined.sheet.distance) == (drawn, 5)
    assert [one.event.sides for one in table.records if one.event.kind == "die_rolled"][1] == 6


def test_what_a_rest_gives_and_how_long_a_night_is():
    table = Table(rest_endurance=1, night_life=25, night_hours=6)
    table.add("Ana", life=40, endurance=0)
    table.give("rest", hours=3)
    assert table.sheet("c1")["endurance"] == 3
    assert table.refusal("rest", night=True, hours=5).field == "hours"
    table.give("rest", night=True)
    assert (table.sheet("c1")["life"], table.state.clock) == (65, 9 * 60)


def test_version_1_has_none_of_them():
    table = Table(version=1)
    with pytest.raises(NeedsUpgrade):
        table.give("configure", settings={"bite_below": 100})
    with pytest.raises(NeedsUpgrade):
        table.give("define_weapon", name="flail", damage="1d6", targets=2)
    assert "targets" not in table.book.rules.catalogue(table.state.library)["weapons"][0]


def test_the_rules_own_weapon_item_and_enemy_can_be_changed():
    table = Table()
    table.give("define_weapon", name="fists", damage="1d4+20", stuns=20)
    table.give("define_item", name="bandage", life=5)
    table.give("define_enemy", name="shambler", max_life=30)
    table.start([{}, {"life": 50, "items": {"bandage": 1}}])
    events = table.attack("c1", "e1", "fists", 2, 4)
    assert table["e1"]["life"] == 6
    assert "stunned" not in events, "fists still stun only with the skill"
    assert table.do("use", "c2", item="bandage")["life_changed"].after == 55
    listed = table.book.rules.catalogue(table.state.library)["weapons"]
    assert (len(listed), listed[0]["custom"], listed[0]["usual"]["damage"]) == (12, False, "1d10")


def test_a_change_to_the_rules_own_entries_never_reaches_an_open_fight():
    table = Table().start({})
    table.give("define_weapon", name="maul", damage="1d2")
    table.give("define_enemy", name="brute", max_life=1)
    table.do("reinforce", enemies=[foe("brute")], reason="A door gives way.")
    assert table["e2"]["life"] == 80
    assert table.fight().board.frozen.weapon("maul").damage == "2d20"


def test_an_entry_set_back_to_its_usual_values_is_no_longer_marked():
    table = Table()
    for life in (5, 15):
        table.give("define_item", name="bandage", life=life)
    assert "usual" not in table.book.rules.catalogue(table.state.library)["items"][0]


def test_unveiling_cannot_replace_a_stock_enemy_without_a_flag():
    assert Table().refusal("unveil", bestiary=[{"name": "shambler", "max_life": 900}]).field == "name"


def odds(table, weapon="machete"):
    table.add("Ana", **armed(weapon))
    book = table.book
    start = book.codec.load(book.commands["start_fight"], {"party": ["c1"], "enemies": [foe(count=4)]})
    return forecast(proposed(book, table.state, start), 60)


def test_the_forecast_follows_the_settings_and_the_library():
    usual, harsh = odds(Table(bite_die=1)), odds(Table(bite_die=1, bite_below=100, halved_bites=True))
    assert harsh.bitten["c1"] > usual.bitten["c1"]
    table = Table(hits_up_to=20, misses_from=21)
    table.give("define_weapon", name="machete", damage="1d2+20", targets=4)
    swept = odds(table)
    assert (swept.outcomes["won"], swept.rounds) == (60, 60)
