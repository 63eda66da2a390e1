"""Roundabout ways to pick a victim with orders and the library, and honest play that must not be taken for a cheat."""

import pytest

from tests.audit.stories import audited
from tests.audit.test_flags import counts, for_all, latest, lone
from tests.support.game import Game
from tests.support.party import PARTY, SET_UP

WHY = {"reason": "For the story."}
PLAYERS = {"c1": "m2", "c2": "m3", "c4": "m4"}
BEN_AND_DIA_FAIL = [2, 10], [4, 10]
DIA = {("steered", "c4"): 1}


def with_cem_as_npc(**orders):
    """Two chances a round, with typed faces. Ana is always asked, so the fight waits after each failed defence."""
    game = Game(dice="table", settings={"bite_die": 0})
    for sheet in PARTY:
        game.add(**sheet, npc=sheet["name"] == "Cem", rescue="ask" if sheet["name"] == "Ana" else "never")
    for who in PLAYERS:
        game.give("add_member", name=who, characters=[who])
    game.give("give_orders", character="c3", **orders)
    game.give("start_fight", party=SET_UP["party"], zombies=[{"count": 30}])
    return game


def flags(game):
    assert counts(lone(game).flags) == latest(game)
    return latest(game)


def ana_declines(game):
    game.give("decline", who="c1", by=PLAYERS["c1"])


def next_round(game, faces):
    """Everybody fends off what is left of this round."""
    while game.shown()["waiting"]["for"] == "faces":
        game.give("faces", faces=[1])
    game.give("advance", faces=faces)


def test_an_npc_whose_orders_keep_every_question_away_cannot_step_in_for_some_unseen():
    game = with_cem_as_npc(rescue="ask", rescue_whom=["c3"])
    game.give("advance", faces=BEN_AND_DIA_FAIL[0])
    assert game.shown()["waiting"]["who"] == ["c1"]
    game.give("rescue", who="c3")
    assert flags(game) == {("steered", "c1"): 1, **DIA}


def test_an_npc_who_is_asked_steps_in_with_no_flag():
    game = with_cem_as_npc(rescue="ask")
    game.give("advance", faces=BEN_AND_DIA_FAIL[0])
    game.give("rescue", who="c3")
    assert flags(game) == {}


@pytest.mark.parametrize(("for_dia", "expected"), [("decline", DIA), ("pass", {}), ("rescue", {})])
def test_a_pass_that_makes_an_npc_step_in_counts_as_help(for_dia, expected):
    game = with_cem_as_npc(rescue="ask_first")
    game.give("advance", faces=BEN_AND_DIA_FAIL[0])
    ana_declines(game)
    assert "rescue_left_to_orders" in [event.kind for event in game.give("pass", faces=[1])]
    next_round(game, BEN_AND_DIA_FAIL[1])
    ana_declines(game)
    game.give(for_dia, **({} if for_dia == "pass" else {"who": "c3"}))
    assert flags(game) == expected


def in_a_fight_with_a_coat(rules, *, started_with=("c1", "c2", "c3", "c4")):
    """Ana's coat has no entry in the library."""
    game = Game(rules)
    for sheet in PARTY:
        numbers = sheet if rules == "horde" else {"name": sheet["name"]}
        game.add(**numbers, items={"coat": 1} if sheet["name"] == "Ana" else {})
    foes = {"zombies": [{"count": 30}]} if rules == "horde" else {"enemies": [{"kind": "shambler"}]}
    game.give("start_fight", party=list(started_with), **foes)
    return game


@pytest.mark.parametrize(("rules", "effect"), [("horde", {"armour": 9}), ("d20", {"life": 50})])
def test_a_new_name_cannot_bring_a_new_library_entry_into_a_fight_unseen(rules, effect):
    game = in_a_fight_with_a_coat(rules)
    game.give("ruling", character="c1", name="Anna", **WHY)
    game.give("define_item", name="coat", **effect)
    assert flags(game) == {}
    game.give("ruling", character="c1", name="Ana", **WHY)
    assert flags(game).keys() == for_all("steered").keys()


def test_an_entry_that_lost_its_effect_after_a_rewind_does_not_fail_the_lone_proof():
    game = in_a_fight_with_a_coat("horde", started_with=("c2", "c3"))
    before = game.fight().size
    game.give("define_item", name="coat", armour=9)
    game.give("reinforce", party=["c1"], **WHY)
    game.give("rewind", to=before, reason="That coat is too good.")
    game.give("define_item", name="coat")
    game.give("reinforce", party=["c1"], **WHY)
    assert (audited(game.file()).standing, lone(game).standing) == ("lawful", "lawful")


@pytest.mark.parametrize(("by", "expected"), [("m1", {("steered", "c2"): 1}), ("m2", {})])
def test_a_moderator_who_renames_a_weapons_ammunition_flags_all_who_carry_it(by, expected):
    game = Game("d20")
    game.add("Ana", npc=by == "m1", weapons=[{"name": "pistol"}], items={"darts": 1})
    game.add("Dia", weapons=[{"name": "pistol"}], items={"pistol_ammo": 6})
    game.add("Ben")
    game.give("add_member", name="Ana", characters=["c1"] if by == "m2" else [])
    game.give("reload", character="c1", weapon="pistol", item="darts", by=by)
    game.give("start_fight", party=["c2", "c3"], enemies=[{"kind": "shambler"}])
    assert flags(game) == expected
