"""Rare mixes of groups, NPCs, gear and time, each against its row in docs/flags.md."""

import pytest

from tests.audit.moves import move
from tests.audit.tables import SHEET, table
from tests.rules.campaign.refusals import WHY, refused
from tests.rules.campaign.test_slates import standing
from tests.support.game import Game

PISTOL = {"weapons": [{"name": "pistol"}]}


@pytest.fixture
def game():
    """m2 plays Ana, m3 Ben, and m4 Cem. Ana and Ben have pistols."""
    game = Game("d20")
    for name, sheet in (("Ana", {**PISTOL, "items": {"darts": 1, "rope": 1}}), ("Ben", PISTOL), ("Cem", {})):
        game.give("add_member", name=name, characters=[game.add(name, **sheet)])
    return game


@pytest.mark.parametrize(
    ("by", "raised"),
    [("m2", {"c1 ruling"}), ("m1", {"c1 ruling", "c1 played_by_another", "c2 steered"})],
    ids=["player", "moderator"],
)
def test_naming_ammunition_is_a_ruling_and_only_a_moderators_steers_the_others_who_carry_it(game, by, raised):
    game.give("reload", by=by, character="c1", weapon="pistol", item="darts")
    assert standing(game).keys() == raised


@pytest.mark.parametrize("fate", ["dead", "retired"])
def test_taking_gear_from_somebody_who_is_out_of_play_is_no_further_ruling(game, fate):
    game.give("ruling", character="c1", fate=fate, **WHY)
    game.give("transfer", **{"from": "c1", "to": "stash", "item": "rope"})
    assert standing(game) == {"c1 ruling": 1}


@pytest.mark.parametrize(("item", "raised"), [("rope", {}), ("medkit", {"c2 steered": 1, "c3 steered": 1})])
def test_gear_for_another_group_slights_a_loner_only_if_the_rules_use_it(game, item, raised):
    game.give("form_group", name="Scout", characters=["c3"])
    game.give("transfer", to="c1", item=item)
    assert standing(game) == raised


def test_gear_and_a_rest_for_one_group_do_not_slight_a_group_of_two(game):
    game.give("form_group", name="Scouts", characters=["c3", game.add("Dia")])
    game.give("loot", shares=[{"to": who, "item": "medkit"} for who in ("c1", "c2")])
    game.give("rest", night=True, group="g1")
    assert standing(game) == {}


def test_time_can_single_out_the_one_who_stayed_in_the_first_group(game):
    game.give("form_group", name="Scouts", characters=["c2", "c3"])
    game.give("advance_clock", hours=1, group="g1")
    assert standing(game) == {"c1 steered": 1}


@pytest.mark.parametrize(("with_it", "raised"), [([], {}), (["c3"], {"c3 steered": 1})])
def test_an_npc_whom_the_time_kills_is_neither_company_nor_a_victim(game, with_it, raised):
    dog = game.add("Dog", npc=True, infection_hours=1)
    game.give("form_group", name="Scouts", characters=[dog, *with_it])
    game.give("advance_clock", hours=2, group="g2")
    assert (game.state.status(dog), standing(game)) == ("dead", raised)


def test_time_for_all_does_not_single_out_the_only_one_in_play():
    game = Game("d20")
    game.add("Ana")
    game.give("form_group", name="Traders", characters=[game.add("Trader", npc=True)])
    game.give("advance_clock", hours=1)
    game.give("rest", night=True)
    assert standing(game) == {}


@pytest.mark.parametrize("version", [1, 2])
def test_a_rest_that_takes_no_time_can_still_leave_somebody_out(version):
    game = table(version=version)
    game.give("rest", hours=0, characters=["c1"])
    assert standing(game) == {"c2 steered": 1}


def acknowledge(game, who, by):
    game.give("acknowledge", by=by, character=who, through=game.state.size)


def test_a_restore_can_be_acknowledged_without_a_key():
    game = table()
    game.give("declare_restore", **WHY)
    acknowledge(game, "c1", "m2")
    assert standing(game) == {"c2 restored": 1}


def test_after_a_move_a_key_is_needed_to_acknowledge_for_those_alone_who_moved():
    game = table()
    move(game)
    game.give("reissue_token", member="m2")
    game.give("add_member", name="Newcomer", characters=[game.add("Cem", **SHEET)])
    for who in ("c1", "c3"):
        game.give("ruling", character=who, set={"speed": 4}, **WHY)
    assert refused(game, "acknowledge", by="m2", character="c1", through=game.state.size) == "not_now"
    acknowledge(game, "c3", "m4")
    assert standing(game) == {"c1 ruling": 1, "c1 restored": 1, "c2 restored": 1}
