import pytest

from projections.models.views import show_campaign
from tests.support.party import PARTY, dia_in_trouble, party
from tracker.rules.refusal import Malformed, NotNow


def test_the_bitten_die_at_the_deadline_and_not_a_minute_before():
    game = party()
    mei = game.add(**{**PARTY[0], "name": "Mei"}, infection_hours=2)
    game.give("advance_clock", hours=1, minutes=59)
    assert game.infections()[0]["minutes_left"] == 1
    death = game.give("advance_clock", minutes=1)[-1]
    assert (death.kind, death.who, death.cause, death.clock) == ("character_died", mei, "infection", 120)
    assert (game.sheet(mei)["status"], game.infections()) == ("dead", [])
    assert [event.kind for event in game.give("advance_clock", hours=1)] == ["clock_advanced"]


def test_timers_are_listed_and_run_out_soonest_first():
    game = party()
    for who, hours in [("c1", 9), ("c2", 3), ("c3", 6)]:
        game.give("ruling", character=who, infection_hours=hours, reason="Bad water.")
    assert [one["character"] for one in game.infections()] == ["c2", "c3", "c1"]
    assert [event.who for event in game.give("advance_clock", hours=9)[1:]] == ["c2", "c3", "c1"]


def test_the_clock_stops_short_of_the_deadline_of_someone_still_fighting():
    game = dia_in_trouble()
    game.give("pass")
    game.give("advance_clock", hours=21, minutes=59)
    with pytest.raises(NotNow, match="deadline of Dia"):
        game.give("advance_clock", minutes=1)


def test_no_time_at_all_is_refused():
    with pytest.raises(Malformed, match="hours"):
        party().give("advance_clock")


def test_the_calendar_follows_the_clock_from_the_day_that_it_is_set():
    game = party()
    game.give("advance_clock", hours=30)
    game.give("configure", date="2032-02-28T18:00")
    game.give("ruling", character="c1", infection_hours=48, reason="Bad water.")
    game.give("advance_clock", hours=7)
    assert show_campaign(game.book, game.state)["date"] == "2032-02-29T01:00"
    assert game.infections()[0]["date"] == "2032-03-01T18:00"
    with pytest.raises(Malformed, match="no such date"):
        game.give("configure", date="2031-02-29")
