"""Fights that characters leave, come back to or die in, while the rest of the campaign goes on."""

import pytest

from tests.audit.moves import move
from tests.audit.tables import SHEET, begun, play_round, table
from tests.audit.test_flags import EVERYONE, asking, finish, sturdy
from tests.audit.test_pepper_reuse import WAYS, played
from tests.rules.campaign.refusals import WHY, kinds, refused
from tests.rules.campaign.test_slates import rule, slate, standing, start, until_ana_has_moved
from tests.rules.d20.table import Table
from tests.support.party import DIA_FAILS, SET_UP, party
from tracker.fairness.dice import THROWS
from tracker.rules.campaign import fight_play, fights
from tracker.rules.campaign.remedies import InfectionTreated
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import changed

SECRET = {"secret_bites": True, "bite_die": 2}


def away_and_back(game, who="c1"):
    game.give("withdraw", who=who, **WHY)
    game.give("reinforce", party=[who], **WHY)
    return next((one.n for one in reversed(game.records) if one.event.kind == "pepper_committed"), None)


def test_each_throw_keeps_the_pepper_that_it_had_and_one_that_no_throw_used_is_dropped():
    game = begun(settings=SECRET)
    used = [game.fight().pepper_for("c1", 1).n]
    for _ in range(2):
        play_round(game)
        away_and_back(game)
        used.append(away_and_back(game))
    assert [game.fight().pepper_for("c1", throw).n for throw in (1, 2, 3)] == used
    assert [joining.n for joining in game.fight().joinings["c1"]] == used


def test_somebody_who_comes_back_has_not_left_and_first_came_as_they_were():
    game = begun()
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    away_and_back(game)
    assert (game.fight().left_at, game.fight().came["c1"].speed) == ({}, SHEET["speed"])


def test_those_who_have_left_still_count_towards_a_fights_limit(monkeypatch):
    game = begun()
    monkeypatch.setattr(fights, "MAX_FIGHTERS", 2)
    away_and_back(game)
    game.give("withdraw", who="c1", **WHY)
    assert refused(game, "reinforce", party=[game.add("Cem", **SHEET)], **WHY) == "malformed party"


@pytest.mark.parametrize(("version", "known"), [(1, ()), (2, ("c2",))])
def test_from_version_2_on_a_fight_knows_whose_infection_is_open(version, known):
    game = begun(version=version)
    assert game.fight().board.openly_bitten == ()
    for who, ruling in (("c1", {"infection_hours": 5}), ("c2", {"infection_hours": 5}), ("c1", {"cure": True})):
        game.give("ruling", character=who, **ruling, **WHY)
    assert game.fight().board.openly_bitten == known
    game.give("withdraw", who="c2", **WHY)
    game.give("ruling", character="c2", cure=True, **WHY)
    game.give("reinforce", party=["c2"], **WHY)
    assert game.fight().board.openly_bitten == ()


def test_the_deadline_of_somebody_who_has_died_in_an_open_fight_stops_neither_the_clock_nor_a_rewind():
    game = begun()
    game.give("ruling", character="c1", infection_hours=1, **WHY)
    alive = game.state.size
    game.give("ruling", character="c1", fate="dead", **WHY)
    dead = game.state.size
    assert game.state.members_of("g1") == ["c1", "c2"]
    assert kinds(game.give("advance_clock", hours=2)) == ["clock_advanced"]
    assert refused(game, "rewind", to=alive, **WHY) == "not_now"
    assert kinds(game.give("rewind", to=dead, **WHY)) == ["fight_rewound"]


def test_time_for_somebody_who_had_left_and_changed_group_does_not_put_a_fight_out_of_reach():
    game = begun()
    game.give("withdraw", who="c2", **WHY)
    size = game.state.size
    game.give("end", **WHY)
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("advance_clock", hours=1, group="g2")
    assert kinds(game.give("rewind", to=size, **WHY)) == ["fight_rewound"]


def test_time_for_any_group_of_those_who_stayed_does():
    game = begun()
    size = game.state.size
    game.give("end", **WHY)
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("advance_clock", hours=1, group="g1")
    with pytest.raises(NotNow, match="The clock has moved"):
        game.give("rewind", to=size, **WHY)


def test_a_remedy_from_somebody_else_puts_its_takers_fight_out_of_reach():
    game = begun()
    size = game.state.size
    game.give("end", **WHY)
    game.give("define_item", name="pill", buys_hours=1)
    game.give("use_item", character=game.add("Cem", **SHEET, items={"pill": 1}), item="pill", target="c1")
    assert refused(game, "rewind", to=size, **WHY) == "not_now"


def test_a_rewind_that_is_refused_for_its_target_names_that_field():
    game = begun(dice="cut")
    size = game.state.size
    game.give("withdraw", who="c1", **WHY)
    game.give("ruling", character="c1", set={"speed": 4}, **WHY)
    game.give("reinforce", party=["c1"], **WHY)
    game.give("advance")
    assert {refused(game, "rewind", to=to, **WHY) for to in (size, game.state.size)} == {"not_now to"}


def test_dice_are_remembered_in_the_order_of_their_throws():
    game = begun()
    sizes = []
    for _ in range(2):
        sizes.append(game.state.size)
        play_round(game)
    game.give("rewind", to=sizes[0], **WHY)
    play_round(game)
    assert [event.throw for event in game.give("rewind", to=sizes[1], **WHY)[1:]] == [1, 2]
    assert standing(game) == {"c1 rewind": 2, "c2 rewind": 2}


def test_a_fight_keeps_taking_typed_faces_when_the_campaign_no_longer_does():
    game = begun(dice="table")
    game.give("configure", dice="sealed")
    assert "die_rolled" in kinds(game.give("advance", faces=[1]))


def test_a_fight_with_no_room_left_takes_no_orders(monkeypatch):
    game = asking()
    monkeypatch.setattr(fight_play, "MAX_EVENTS_A_FIGHT", game.fight().length)
    assert refused(game, "give_orders", character="c1", rescue="ask") == "not_now"


def test_a_wait_after_a_fights_last_throw_has_no_deadline():
    game = sturdy(wait_seconds=60)
    start(game)
    fight = game.state.fights[1]
    fight.chain = changed(fight.chain, throws=THROWS - 1)
    game.give("advance")
    assert (game.shown()["waiting"]["for"], game.fight().due) == ("rescue", None)


def test_a_bite_that_only_a_used_pepper_exposed_stays_behind_in_a_move():
    game, _, _ = played(WAYS["a change and a reveal"])
    game.give("end", fight=1, **WHY)
    game.upgrade()
    move(game, consent=False, withheld=["c1"])
    assert game.state.characters["c1"].infection(secrets=True) is None


def test_a_rewound_secret_bite_leaves_no_timer():
    game = begun(settings=SECRET)
    size = game.state.size
    while not game.state.characters["c1"].marks:
        play_round(game)
    game.give("rewind", to=size, **WHY)
    assert game.state.characters["c1"].infection(secrets=True) is None


def test_newcomers_steer_those_in_the_fight_and_a_restore_flags_those_too_who_have_left():
    game = begun()
    game.give("withdraw", who="c2", **WHY)
    game.give("reinforce", zombies=[{"count": 1}], **WHY)
    game.give("declare_restore", **WHY)
    game.give("resume")
    assert standing(game) == {"c1 steered": 2, "c2 steered": 1, "c1 restored": 1, "c2 restored": 2}


def test_a_newcomer_whom_an_npcs_orders_leave_out_is_flagged():
    game = table()
    guide = game.add("Guide", npc=True, **SHEET)
    game.give("give_orders", character=guide, rescue="auto", rescue_whom=["c1"])
    game.give("start_fight", party=["c1", guide], zombies=[{"count": 8}])
    game.give("reinforce", party=["c2"], **WHY)
    assert standing(game) == {"c1 steered": 1, "c2 steered": 2, "c3 steered": 1}


def test_an_end_that_a_rewind_brings_back_clears_nothing_for_a_move_that_it_undoes():
    game = sturdy()
    rule(game)
    start(game)
    size = game.state.size
    while waiting := game.shown()["waiting"]:
        game.give("pass" if waiting["for"] == "rescue" else "advance")
    end = game.state.size
    game.give("rewind", to=size, **WHY)
    until_ana_has_moved(game)
    assert game.give("rewind", to=end, **WHY)[-1].cause == "rewind"
    assert standing(game)["c1 ruling"] == 1


def test_an_earlier_fight_that_ends_last_brings_back_nothing_that_was_seen_since():
    game = sturdy()
    rule(game)
    start(game)
    until_ana_has_moved(game)
    while game.shown()["waiting"]["for"] == "rescue":
        game.give("pass")
    for who in EVERYONE[:2]:
        game.give("withdraw", who=who, **WHY)
    rule(game, 1)
    game.give("start_fight", party=EVERYONE[:2], zombies=[{"count": 30}])
    finish(game)
    assert slate(game).seen["ruling"] == 2
    while waiting := game.shown(1)["waiting"]:
        game.give("pass" if waiting["for"] == "rescue" else "advance", fight=1)
    assert slate(game).seen["ruling"] == 2


def test_a_game_hears_of_a_cure_in_its_fight_and_not_of_bought_time():
    game = begun()
    game.give("ruling", character="c1", infection_hours=5, **WHY)
    for hours, known in ((1, ("c1",)), (None, ())):
        InfectionTreated(who="c1", hours=hours, clause="T1").apply(game.state, game.fight(), game.state.size)
        assert game.fight().board.openly_bitten == known


@pytest.mark.parametrize("runs", [False, True])
def test_only_a_fight_that_runs_by_itself_notes_a_reason_to_stop_and_it_keeps_the_first(runs):
    game = party(dice="table", settings={"runs_by_itself": runs})
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS)
    if runs:
        game.give("hold")
    game.give("ruling", character="c1", fate="dead", **WHY)
    assert (game.fight().board.run.cause, "run" in game.shown()) == ("moderator" if runs else None, runs)


def test_a_story_and_a_skipped_turn_of_characters_with_no_player_are_no_flags():
    horde, d20 = begun(), Table().start([{}, {}], first="party")
    horde.give("narrate", who="c1", text="Meanwhile.")
    d20.give("advance")
    assert (d20.discretion, standing(d20), standing(horde)) == ("turn_skipped", {}, {})
    assert refused(d20, "reinforce", party=["c9"], **WHY) == "malformed party"
