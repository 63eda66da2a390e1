"""A proof of version 1 records no seats, so its flags rest on what the file happens to show of who plays whom."""

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import SHEET, begun, table
from tests.audit.test_flags import counts
from tests.support.game import Game
from tests.support.party import DIA_FAILS, PARTY, SET_UP

WHY = {"reason": "A slip."}


@pytest.fixture
def game():
    """m2 plays c1, and m3 plays c2."""
    return begun(version=1)


def orders(game, by, who="c1"):
    game.give("give_orders", by=by, character=who, rescue="never")


def proof(game):
    return audited(game.file(1, through=game.state.size))


def test_the_moderators_moves_become_flags_once_the_player_shows(game):
    orders(game, "m1")
    orders(game, "m1")
    orders(game, "m1", "c2")
    assert (proof(game).flags, proof(game).unplaced_moves) == ([], 3)
    orders(game, "m2")
    orders(game, "m1")
    verdict = proof(game)
    assert (counts(verdict.flags), verdict.unplaced_moves) == ({("played_by_another", "c1"): 3}, 1)
    assert verdict.players == {"c1": "m2"}


def test_what_comes_after_the_end_shows_nothing_of_the_fight(game):
    orders(game, "m1")
    game.give("end", **WHY)
    orders(game, "m1")
    orders(game, "m2")
    verdict = proof(game)
    assert (verdict.unplaced_moves, verdict.players) == (1, {})


def test_a_player_who_lends_a_character_shows_whose_it_is(game):
    orders(game, "m1")
    game.give("delegate", by="m2", character="c1", to="m3")
    orders(game, "m3")
    verdict = proof(game)
    assert (counts(verdict.flags), verdict.delegates) == ({("played_by_another", "c1"): 1}, [("c1", "m3")])


def test_a_delegate_who_hands_a_character_back_is_not_taken_for_its_player(game):
    game.give("delegate", character="c1", to="m3")
    game.give("delegate", by="m3", character="c1")
    assert proof(game).players == {}


def test_a_delegate_whom_the_moderator_chose_is_a_flag_until_the_player_chooses_them(game):
    game.give("delegate", character="c1", to="m3")
    orders(game, "m3")
    assert (counts(proof(game).flags), proof(game).delegates) == ({("played_by_another", "c1"): 1}, [])
    game.give("delegate", by="m2", character="c1", to="m3")
    orders(game, "m3")
    assert (counts(proof(game).flags), proof(game).delegates) == ({("played_by_another", "c1"): 1}, [("c1", "m3")])


def test_a_delegate_from_before_the_fight_is_named_and_is_no_flag():
    game = begun(version=1)
    game.give("end", **WHY)
    game.give("delegate", by="m2", character="c1", to="m3")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    orders(game, "m3")
    verdict = audited(game.file(2))
    assert (verdict.flags, verdict.delegates, verdict.unplaced_moves) == ([], [("c1", "m3")], 0)


def test_a_moderators_moves_for_their_own_character_are_no_flag(game):
    game.give("change_member", member="m2", role="moderator")
    game.give("end", **WHY)
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    orders(game, "m2")
    orders(game, "m1")
    game.give("change_member", member="m2", name="Paula")
    verdict = audited(game.file(2, through=game.state.size))
    assert [(flag.kind, flag.count, flag.by) for flag in verdict.flags] == [("played_by_another", 1, "m1")]


def test_a_token_that_was_taken_is_a_flag_once_the_file_shows_whose_it_was(game):
    game.give("reissue_token", member="m2")
    assert proof(game).flags == []
    orders(game, "m2")
    assert counts(proof(game).flags) == {("seat_changed", "c1"): 1}


def test_a_flag_that_is_learnt_late_does_not_replace_a_later_one(game):
    orders(game, "m1")
    game.give("delegate", character="c1", to="m3")
    n = game.state.size + 1
    orders(game, "m3")
    orders(game, "m2")
    assert [(flag.count, flag.n, flag.by) for flag in proof(game).flags] == [(2, n, "m3")]


def test_only_the_character_who_changes_hands_is_flagged(game):
    game.give("end", **WHY)
    game.give("change_member", member="m2", characters=["c1", "c2"])
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    game.give("change_member", member="m3", characters=["c2"])
    verdict = audited(game.file(2, through=game.state.size))
    assert (counts(verdict.flags), verdict.players) == ({("seat_changed", "c2"): 1}, {"c1": "m2", "c2": "m3"})


def test_handing_the_campaign_over_changes_no_seat(game):
    game.give("hand_over", member="m2")
    assert (proof(game).flags, proof(game).players) == ([], {"c1": "m2"})


@pytest.mark.parametrize(
    "forged",
    [{"by": "timeout"}, {"discretion": "rewind"}, {"command": "advance", "args": {}}, {"command": "nothing"}],
    ids=str,
)
def test_a_command_outside_the_fight_that_could_not_be_given_is_passed_over(game, forged):
    game.give("delegate", by="m2", character="c1", to="m3")
    forger = Forger(game, 1, through=game.state.size)
    verdict = audited(forger.changed(forger.find("command_given", command="delegate"), **forged))
    assert (verdict.ok, verdict.players, verdict.flags) == (True, {}, [])


@pytest.mark.parametrize("moves", ["orders reissue", "reissue orders orders", "orders orders reissue orders"])
def test_a_token_that_was_taken_counts_once_whenever_and_however_often_its_player_shows(game, moves):
    for move in moves.split():
        orders(game, "m2") if move == "orders" else game.give("reissue_token", member="m2")
    assert counts(proof(game).flags) == {("seat_changed", "c1"): 1}


def test_the_moderators_own_character_keeps_their_seat_when_the_campaign_is_handed_over():
    game = table(version=1)
    game.give("change_member", member="m1", characters=[game.add("Cem", **SHEET)])
    game.give("start_fight", party=["c1", "c3"], zombies=[{"count": 8}])
    game.give("hand_over", member="m2")
    assert (proof(game).flags, proof(game).players) == ([], {"c1": "m2", "c3": "m1"})


def test_the_moderators_moves_for_an_npc_are_not_counted_as_unplaced():
    game = table(version=1)
    game.give("start_fight", party=["c1", game.add("Dog", npc=True, **SHEET)], zombies=[{"count": 8}])
    orders(game, "m1", "c3")
    assert (proof(game).flags, proof(game).unplaced_moves) == ([], 0)


@pytest.mark.parametrize(
    ("npcs", "shows", "steered"),
    [("Ana Ben Cem", False, ""), ("Ana Ben Cem", True, "c1 c4"), ("Ana Cem", False, "c2 c4")],
)
def test_a_pass_is_a_flag_unless_it_is_over_npcs_who_show_no_player(npcs, shows, steered):
    game = Game(version=1, dice="table")
    for sheet in PARTY:
        game.add(**sheet, rescue="ask", npc=sheet["name"] in npcs)
    game.give("add_member", name="Paula", characters=["c1"])
    game.give("start_fight", **SET_UP)
    if shows:
        game.give("give_orders", by="m2", character="c1", rescue="ask")
    game.give("advance", faces=DIA_FAILS)
    game.give("pass")
    assert counts(proof(game).flags) == {("steered", who): 1 for who in steered.split()}


def test_what_a_delegate_did_for_a_newcomer_while_the_fight_ran_names_them():
    game = table(version=1)
    game.give("delegate", by="m3", character="c2", to="m2")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    orders(game, "m2", "c2")
    game.give("reinforce", party=["c2"], **WHY)
    assert proof(game).delegates == [("c2", "m2")]
