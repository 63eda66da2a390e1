"""Who moved, whom it helped and who was not waited for: the rarer mixes, each against its row in docs/flags.md."""

import pytest

from tests.audit.stories import audited
from tests.audit.tables import SHEET
from tests.audit.test_flags import asking, finish, latest, meet_a_shambler, sturdy, with_a_medic
from tests.audit.test_flags_of_version_2 import WHY, flags, with_cem_as_npc
from tests.rules.campaign.test_slates import standing, start
from tests.support.game import Game
from tests.support.party import DIA_FAILS, PARTY, SET_UP, party
from tests.support.signing import PlayerKey

FAILS = {"Ben": [2, 10], "Dia": [4, 10]}


@pytest.mark.parametrize(
    ("answers", "slighted"),
    [
        ("decline Ben, rescue Dia", ["c2"]),
        ("rescue Dia, decline Ben", ["c2"]),
        ("pass Ben, rescue Dia", ["c2"]),
        ("rescue Dia, pass Ben", ["c2"]),
        ("decline Ben, rescue Dia, rescue Dia", ["c2"]),
        ("decline Ben, decline Dia", []),
        ("decline Ben, rescue Ben", []),
        ("rescue Ben, decline Ben", []),
    ],
)
def test_an_npc_who_stays_back_for_one_is_a_flag_once_they_have_helped_another(answers, slighted):
    game = with_cem_as_npc(rescue="ask")
    for answer, target in map(str.split, answers.split(", ")):
        game.give("advance", faces=FAILS[target])
        game.give("decline", who="c1", by="m2")
        game.give(answer, **({} if answer == "pass" else {"who": "c3"}))
        while game.shown()["waiting"]["for"] == "faces":
            game.give("faces", faces=[1])
    assert flags(game) == {("steered", who): 1 for who in slighted}


def test_in_version_1_too_a_rescue_against_an_npcs_orders_steers_the_other_players():
    game = party(dice="table", version=1)
    for who in ("c1", "c2", "c4"):
        game.give("add_member", name=who, characters=[who])
    game.give("give_orders", character="c3", rescue="never")
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS)
    game.give("rescue", who="c3")
    assert latest(game) == {("steered", "c1"): 1, ("steered", "c2"): 1}


def test_partial_orders_are_not_counted_again_when_somebody_else_joins():
    game = with_cem_as_npc(rescue="auto", rescue_whom=["c1", "c2"])
    assert flags(game) == {("steered", "c4"): 1}
    game.give("reinforce", party=[game.add("Eve", **SHEET)], **WHY)
    assert flags(game) == {("steered", who): 1 for who in ("c1", "c2", "c3", "c5")} | {("steered", "c4"): 2}


@pytest.mark.parametrize(("npcs", "flagged"), [("Cem", "c1 c2 c4"), ("Ana Ben Cem", "c4")])
def test_a_deadline_flags_the_one_attacked_and_all_passed_over_but_the_moderators_npcs(npcs, flagged):
    game = Game(dice="table", settings={"wait_seconds": 60})
    for sheet in PARTY:
        game.add(**sheet, rescue="ask", npc=sheet["name"] in npcs)
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS)
    game.now += 61
    game.give("timeout", by="timeout")
    assert flags(game) == {("timed_out", who): 1 for who in flagged.split()}


def test_a_moderator_who_has_a_key_need_not_sign_for_a_character_with_no_player():
    game = sturdy(players=False)
    game.give("change_key", member="m1", **PlayerKey(game.signer.campaign, "m1").enrolment())
    start(game)
    game.give("give_orders", character="c1", rescue="never")
    finish(game)
    assert flags(game) == {}


def test_a_delegate_who_only_moved_is_not_named_in_the_next_fight():
    game = asking()
    game.give("delegate", by="m3", character="c2", to="m2")
    game.give("decline", by="m2", who="c2")
    game.give("end", **WHY)
    game.give("start_fight", **SET_UP)
    assert [list(fight.delegates) for fight in audited(game.file()).fights] == [[("c2", "m2")], []]
    assert audited(game.file(2)).delegates == []


def test_a_change_of_one_seat_leaves_the_others_what_they_have_seen():
    game = sturdy()
    game.give("ruling", character="c2", set={"speed": 2}, **WHY)
    start(game)
    while not {"c1", "c2"} <= {*game.state.flag_notes.fights["1"].moved}:
        waiting = game.shown()["waiting"]
        if waiting["for"] == "rescue":
            game.give("decline", who=(who := waiting["who"][0]), by=game.state.characters[who].slate.player)
        else:
            game.give("advance")
    game.give("give_orders", by="m3", character="c2", rescue="never")
    game.give("reissue_token", member="m2")
    finish(game)
    assert standing(game) == {"c1 seat_changed": 1}


def test_an_npc_who_runs_steers_only_those_who_are_still_able():
    game = meet_a_shambler(with_a_medic(), ("c1", "c2", "c4"))
    game.give("ruling", character="c4", set={"life": 0}, **WHY)
    game.give("flee", who="c1", then="leave")
    assert flags(game) == {("steered", "c2"): 1, ("ruling", "c4"): 1}
