import pytest

from tests.support.game import Game
from tracker.rules.refusal import Malformed, NotNow


def standing(game):
    state = game.state
    return state.name, state.dice, state.members_only, state.calendar, state.settings.die, state.settings.bite_die


def test_what_a_change_leaves_out_stays():
    game = Game(name="Köln", dice="cut", members_only=True, date="2031-10-31", settings={"die": 12})
    game.give("configure", settings={"bite_die": 2, "secret_bites": True})
    assert standing(game) == ("Köln", "cut", True, "2031-10-31T00:00", 12, 2)
    game.give("configure", name="Bonn", dice="beacon", members_only=False)
    assert standing(game) == ("Bonn", "beacon", False, "2031-10-31T00:00", 12, 2)


def test_a_campaign_is_created_once():
    with pytest.raises(NotNow, match="exists already"):
        Game().give("create_campaign", by="host", name="Again", rules="horde")


def test_a_campaign_remembers_the_nonce_that_its_key_comes_from():
    game = Game()
    assert game.state.nonce == game.records[1].event.nonce != ""


def test_a_bad_setting_names_its_field():
    with pytest.raises(Malformed) as refusal:
        Game().give("configure", settings={"die": 1})
    assert refusal.value.field == "settings.die"
