"""Timers as bites, rulings, secrets and rewinds leave them."""

import pytest

from tests.audit.tables import begun, play_round
from tests.support.party import dia_in_trouble
from tracker.rules.refusal import NotNow

SECRET = {"settings": {"secret_bites": True, "bite_die": 2}}


def rule(game, who, command="ruling", **ruling):
    return game.give(command, character=who, reason="So it goes.", **ruling)


def hours_left(game, member="m1"):
    return {one["character"]: one["minutes_left"] / 60 for one in game.infections(member)}


def secretly_bitten():
    game = begun(**SECRET)
    play_round(game)
    play_round(game)
    bites = [one.event for one in game.records if one.event.kind == "bite_checked" and one.event.bitten]
    return game, {who: min(bite.hours for bite in bites if bite.who == who) for who in {bite.who for bite in bites}}


def test_a_secret_bite_starts_a_timer_that_strangers_cannot_see():
    game, hours = secretly_bitten()
    assert hours_left(game) == hours != {}
    assert hours_left(game, None) == {}


def test_death_reveals_a_characters_secrets():
    game = begun()
    rule(game, "c1", "secret_ruling", infection_hours=5)
    assert b"withheld" in game.file(member=None)
    rule(game, "c1", fate="dead")
    assert b"withheld" not in game.file(member=None)


def test_in_version_1_someone_who_comes_back_keeps_their_pepper():
    game = begun(version=1, **SECRET)
    game.give("withdraw", who="c1", reason="Runs.")
    assert "pepper_committed" not in [event.kind for event in game.give("reinforce", party=["c1"], reason="Returns.")]


def test_in_a_fight_too_a_ruling_moves_a_bite_later_and_cures_it():
    game = dia_in_trouble()
    game.give("pass")
    assert hours_left(game) == {"c4": 22}
    rule(game, "c4", infection_hours=50)
    assert hours_left(game) == {"c4": 50}
    rule(game, "c4", cure=True)
    assert hours_left(game) == {}


def test_someone_cured_can_be_bitten_again():
    game = dia_in_trouble()
    rule(game, "c4", infection_hours=1)
    rule(game, "c4", cure=True)
    game.give("pass")
    assert hours_left(game) == {"c4": 22}


def test_a_secret_bite_too_keeps_an_earlier_deadline():
    game = begun(**SECRET)
    for who in ("c1", "c2"):
        rule(game, who, infection_hours=1)
    play_round(game)
    play_round(game)
    assert any(one.event.kind == "bite_checked" and one.event.bitten for one in game.records)
    assert hours_left(game) == {"c1": 1, "c2": 1}


def test_of_two_bites_with_one_deadline_the_first_is_the_cause():
    game = dia_in_trouble()
    rule(game, "c4", infection_hours=22)
    cause = game.infections()[0]["event"]
    game.give("pass")
    assert game.infections()[0]["event"] == cause


def test_a_rewind_undoes_nothing_that_happened_outside_its_fight():
    game = dia_in_trouble()
    window = game.state.size
    mei = game.add("Mei", speed=1, attack=1, defence=1, max_stamina=9, infection_hours=3)
    game.give("pass")
    game.give("reinforce", party=[mei], reason="Help.")
    game.give("rewind", to=window, reason="A slip.")
    assert hours_left(game) == {mei: 3}


def test_a_secret_timer_that_has_run_out_meanwhile_is_not_brought_back():
    game = dia_in_trouble()
    window = game.state.size
    rule(game, "c1", "secret_ruling", infection_hours=1)
    ruled = game.state.size
    game.give("rewind", to=window, reason="A slip.")
    game.give("advance_clock", hours=1)
    with pytest.raises(NotNow, match="has run out"):
        game.give("rewind", to=ruled, reason="No slip after all.")
