import pytest

from tests.support.party import DIA_FAILS, SET_UP, dia_in_trouble, party, play_out
from tracker.fairness.beacon import round_for
from tracker.rules.campaign import rewinding
from tracker.rules.refusal import Malformed, NotNow, NotYours

OOPS = "A slip of the finger."


def rewind(game, to, **options):
    return game.give("rewind", to=to, reason=OOPS, **options)


def standing(game):
    return {key: value for key, value in game.shown().items() if key not in ("size", "undone")}


def dice(events):
    return [(event.label, event.face, event.throw) for event in events if event.kind == "die_rolled"]


def dia_bitten():
    game = dia_in_trouble()
    window = game.state.size
    game.give("pass")
    return game, window


def test_a_rewound_bite_leaves_no_wound_and_no_timer():
    game, window = dia_bitten()
    assert [one["character"] for one in game.infections()] == ["c4"]
    rewind(game, window)
    assert game.infections() == []
    assert (game.sheet("c4")["stamina"], game.sheet("c4")["bitten"]) == (12, False)
    assert game.shown()["waiting"]["who"] == ["c1", "c2", "c3"]


def test_a_rewind_can_itself_be_rewound():
    game, window = dia_bitten()
    bitten, before, timers = game.state.size, standing(game), game.infections()
    rewind(game, window)
    rewind(game, bitten)
    assert (standing(game), game.infections()) == (before, timers)


def test_nothing_is_erased():
    game, window = dia_bitten()
    before = list(game.records)
    rewind(game, window)
    assert game.records[: len(before)] == before
    assert game.shown()["undone"] == [{"after": window, "through": len(before)}]


def test_the_same_die_shows_the_same_face_and_cites_its_first_throw():
    game = party()
    game.give("start_fight", **SET_UP)
    start = game.state.size
    first = dice(game.give("advance"))
    for _ in range(2):
        rewind(game, start)
        again = game.give("advance")
        assert dice(again) == first != []
        assert "throw_opened" not in [event.kind for event in again]


def test_a_die_stays_known_when_a_rewind_goes_to_an_earlier_rewind():
    game = party()
    game.give("start_fight", **SET_UP)
    start = game.state.size
    first = dice(game.give("advance"))
    rewind(game, start)
    rewound = game.state.size
    game.give("give_orders", character="c1", rescue_min_guard=1)
    rewind(game, rewound)
    assert dice(game.give("advance")) == first


def test_a_typed_face_is_not_remembered():
    game = party(dice="table")
    game.give("start_fight", **SET_UP)
    start = game.state.size
    game.give("advance", faces=DIA_FAILS)
    rewind(game, start)
    game.give("advance", faces=[3, 7, 4, 1])
    assert game.shown()["waiting"]["for"] == "advance"


def test_a_typing_error_is_mended_from_the_die_before_it():
    game = party(dice="table")
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=[3, 7, 4])
    asked, before = game.state.size, standing(game)
    game.give("faces", faces=[4])
    rewind(game, asked)
    assert standing(game) == before
    game.give("faces", faces=[1])
    assert game.shown()["waiting"]["for"] == "advance"


def test_a_fight_is_reopened_after_its_end_and_closed_again():
    game, window = dia_bitten()
    play_out(game)
    won = game.state.size
    rewind(game, window)
    assert (game.shown()["status"], game.sheet("c4")["fight"], game.sheet("c4")["defence"]) == ("open", 1, 3)
    rewind(game, won)
    assert (game.shown()["status"], game.sheet("c4")["fight"], game.sheet("c4")["defence"]) == ("won", None, 4)
    assert game.sheet("c4")["bitten"]


def test_a_rewound_death_is_no_death():
    game, window = dia_bitten()
    game.give("ruling", character="c1", fate="dead", reason="The roof falls.")
    rewind(game, window)
    assert game.sheet("c1")["status"] == "able"


@pytest.mark.parametrize(
    ("command", "args", "cause"),
    [
        ("advance_clock", {"minutes": 1}, "clock has moved"),
        ("ruling", {"character": "c2", "set": {"attack": 9}, "reason": "Training."}, "Ben's sheet has changed"),
        ("ruling", {"character": "c4", "cure": True, "reason": "A serum."}, "Dia's sheet has changed"),
        ("secret_ruling", {"character": "c1", "infection_hours": 5, "reason": "Bad water."}, "Ana's sheet"),
        ("start_fight", {"party": ["c3"], "zombies": [{"count": 1}]}, "Cem's sheet has changed"),
    ],
)
def test_an_ended_fight_is_out_of_reach_once_play_has_gone_on(command, args, cause):
    game, window = dia_bitten()
    play_out(game)
    game.give(command, **args)
    with pytest.raises(NotNow, match=cause):
        rewind(game, window, fight=1)


def test_the_clock_and_standing_orders_stay():
    game, window = dia_bitten()
    game.give("advance_clock", hours=1)
    game.give("give_orders", character="c2", rescue="never")
    play_out(game)
    game.give("give_orders", character="c3", rescue="auto")
    rewind(game, window)
    assert (game.state.clock, game.sheet("c2")["rescue"], game.sheet("c3")["rescue"]) == (60, "never", "auto")


def test_a_newcomer_goes_back_as_they_came_and_someone_withdrawn_returns():
    game, _ = dia_bitten()
    mei, between_rounds = game.add("Mei", speed=1, attack=1, defence=1, max_stamina=9), game.shown()["size"]
    game.give("reinforce", party=[mei], reason="Help.")
    game.give("ruling", character=mei, set={"stamina": 2}, infection_hours=3, reason="Glass.")
    game.give("withdraw", who="c1", reason="Runs.")
    rewind(game, between_rounds)
    assert [one["id"] for one in game.shown()["combatants"]] == ["c1", "c2", "c3", "c4"]
    assert [game.sheet(mei)[field] for field in ("stamina", "fight", "bitten")] == [9, None, False]
    assert game.sheet("c1")["fight"] == 1


def test_someone_who_left_before_that_point_is_left_alone():
    game, _ = dia_bitten()
    game.give("withdraw", who="c1", reason="Runs.")
    without_ana = game.state.size
    game.give("ruling", character="c1", set={"attack": 9}, reason="Finds an axe.")
    game.give("end", reason="Dawn.")
    rewind(game, without_ana)
    assert (game.sheet("c1")["attack"], game.sheet("c1")["fight"]) == (9, None)


def test_a_rewind_does_not_lose_what_was_ruled_while_someone_was_away():
    game, window = dia_bitten()
    game.give("withdraw", who="c1", reason="Runs.")
    game.give("ruling", character="c1", set={"attack": 9}, reason="Finds an axe.")
    game.give("reinforce", party=["c1"], reason="Back with the axe.")
    with pytest.raises(NotNow, match="came back with a changed sheet"):
        rewind(game, window)


def test_a_timer_that_has_run_out_meanwhile_is_not_brought_back():
    game, window = dia_bitten()
    bitten = game.state.size
    rewind(game, window)
    game.give("advance_clock", hours=22)
    with pytest.raises(NotNow, match="infection of Dia's that has run out"):
        rewind(game, bitten)


@pytest.mark.parametrize("offset", [-1, 1, -1_000, 1_000])
def test_only_a_size_after_a_command_will_do(offset):
    game, window = dia_bitten()
    with pytest.raises(Malformed) as refusal:
        rewind(game, max(window + offset, 1))
    assert refusal.value.field == "to"


def test_a_player_cannot_rewind():
    game, window = dia_bitten()
    game.give("add_member", name="Dia's player", characters=["c4"])
    with pytest.raises(NotYours):
        rewind(game, window, by="m2")


def test_rewinds_are_limited(monkeypatch):
    monkeypatch.setattr(rewinding, "MAX_REWINDS", 2)
    game, window = dia_bitten()
    rewind(game, window)
    rewind(game, window)
    with pytest.raises(NotNow, match="rewound 2 times"):
        rewind(game, window)


def test_a_waiting_throw_is_not_moved_and_a_restored_one_never_gets_a_round_that_is_past():
    game = party(dice="beacon")
    game.give("start_fight", **SET_UP)
    game.give("advance")
    waiting = game.state.size
    game.now += 60
    with pytest.raises(NotNow, match="never moved"):
        rewind(game, waiting)
    game.give("end", reason="The relay is down.")
    rewind(game, waiting)
    assert game.shown()["waiting"]["round"] == round_for(game.now)


def test_a_restored_wait_gets_its_whole_time_again():
    game = dia_in_trouble(settings={"wait_seconds": 3_600})
    window = game.state.size
    game.now += 100
    rewind(game, window)
    assert game.shown()["waiting"]["due"] == game.now + 3_600


def test_a_rewind_to_a_wait_on_the_moderator_leaves_no_deadline():
    game = party(dice="table", settings={"wait_seconds": 3_600})
    game.give("start_fight", **SET_UP)
    start = game.state.size
    game.give("advance", faces=DIA_FAILS)
    assert rewind(game, start)[0].restored.due is None


def test_someone_withdrawn_does_not_return_over_a_later_ruling():
    game, window = dia_bitten()
    game.give("withdraw", who="c1", reason="Runs.")
    game.give("ruling", character="c1", set={"attack": 9}, reason="Finds an axe.")
    with pytest.raises(NotNow, match="Ana's sheet has changed"):
        rewind(game, window)


def test_a_second_stay_in_the_fight_is_undone_for_someone_who_has_left_again():
    game, _ = dia_bitten()
    game.give("withdraw", who="c1", reason="Runs.")
    without_ana = game.state.size
    game.give("reinforce", party=["c1"], reason="Returns.")
    game.give("ruling", character="c1", set={"stamina": 2}, reason="Glass.")
    game.give("withdraw", who="c1", reason="Runs again.")
    rewind(game, without_ana)
    assert game.sheet("c1")["stamina"] == 16


def test_two_rewinds_undo_two_stretches_and_nothing_between_them():
    game, window = dia_bitten()
    rewind(game, window)
    game.give("decline", who="c1")
    declined = game.state.size
    game.give("decline", who="c2")
    last = game.state.size
    rewind(game, declined)
    undone = [game.fight().is_undone(n) for n in (window, window + 1, declined, declined + 1, last, last + 1)]
    assert undone == [False, True, False, True, True, False]


def test_a_fight_that_waits_for_typed_faces_may_be_rewound_to_where_it_stands():
    game = party(dice="table")
    game.give("start_fight", **SET_UP)
    game.give("advance")
    before = standing(game)
    rewind(game, game.state.size)
    assert standing(game) == before


def test_only_the_dice_that_a_rewind_takes_back_are_remembered():
    game = party()
    game.give("start_fight", party=SET_UP["party"], zombies=[{"count": 25}])
    assert dice(game.give("advance"))
    assert [event.kind for event in rewind(game, game.state.size)] == ["fight_rewound"]


def test_a_newcomer_who_was_sent_back_returns_when_that_rewind_is_rewound():
    game, _ = dia_bitten()
    mei, before = game.add("Mei", speed=1, attack=1, defence=1, max_stamina=9), game.shown()["size"]
    game.give("reinforce", party=[mei], reason="Help.")
    joined = game.state.size
    rewind(game, before)
    rewind(game, joined)
    assert game.sheet(mei)["fight"] == 1
