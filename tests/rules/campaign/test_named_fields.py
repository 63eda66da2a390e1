"""A refusal names the part of the command that is at fault, so that a page can point at it."""

import pytest

from tests.audit.tables import SHEET, table
from tests.rules.campaign.refusals import WHY, refused
from tests.support.game import Game


def game_with_everybody():
    """c1 fights, c2 has retired, c3 is openly infected; m3 has no token, and m4 is a witness."""
    game = table(dice="table")
    game.add("Cem", infection_hours=5, **SHEET)
    game.give("ruling", character="c2", fate="retired", **WHY)
    game.give("revoke_token", member="m3")
    game.give("add_member", name="Wanda", role="witness")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    return game


REFUSED = [
    ("acknowledge", {"by": "m2", "character": "c1", "through": 999}, "malformed through"),
    ("advance_clock", {}, "malformed hours"),
    ("configure", {"date": "2031-10-31", "no_date": True}, "malformed no_date"),
    ("configure", {"date": "2031-02-30"}, "malformed date"),
    ("adopt_house_rules", {"format": "reckon-house-rules/1", "rules": "d20"}, "malformed rules"),
    ("change_member", {"member": "m2", "role": "witness"}, "not_now role"),
    ("change_member", {"member": "m4", "characters": ["c3"]}, "not_now characters"),
    ("change_member", {"member": "m2", "characters": ["c9"]}, "malformed characters"),
    ("restore_access", {"by": "host", "member": "m2", **WHY}, "not_now member"),
    ("delegate", {"character": "c1", "to": "m3"}, "not_now to"),
    ("delegate", {"character": "c1", "to": "m4"}, "not_now to"),
    ("delegate", {"character": "c1", "to": "m9"}, "malformed to"),
    ("ruling", {"character": "c1", "fate": "retired", **WHY}, "not_now character"),
    ("ruling", {"character": "c2", "cure": True, **WHY}, "not_now character"),
    ("ruling", {"character": "c2", "infection_hours": 1, **WHY}, "not_now character"),
    ("ruling", {"character": "c1", "fate": "alive", **WHY}, "not_now fate"),
    ("ruling", {"character": "c3", "fate": "alive", **WHY}, "not_now fate"),
    ("secret_ruling", {"character": "c1", **WHY}, "malformed infection_hours"),
    ("secret_ruling", {"character": "c2", "cure": True, **WHY}, "not_now character"),
    ("secret_ruling", {"character": "c3", "cure": True, **WHY}, "not_now character"),
    ("reveal", {"character": "c9"}, "not_found"),
    ("faces", {}, "malformed faces"),
    ("narrate", {"who": "c1", "text": "Hush.", "faces": [1]}, "malformed faces"),
    ("rewind", {"to": 1, **WHY}, "malformed to"),
    ("roll", {"dice": "d6+0d6"}, "malformed dice"),
    ("roll", {"dice": "d6+d0"}, "malformed dice"),
    ("roll", {"dice": "d6+2d6kh3"}, "malformed dice"),
    ("loot", {"shares": [{"item": " "}]}, "malformed shares.0.item"),
]


@pytest.mark.parametrize(("command", "args", "refusal"), REFUSED, ids=[f"{one[0]}: {one[2]}" for one in REFUSED])
def test_a_refusal(command, args, refusal):
    assert refused(game_with_everybody(), command, **args) == refusal


def test_a_campaign_is_created_under_the_rules_that_carry_it_out():
    game = Game()
    game.state = game.book.blank()
    assert refused(game, "create_campaign", by="host", name="Test", rules="d20") == "malformed rules"


def test_a_cut_or_a_round_for_another_throw():
    for dice, command, args, refusal in [
        ("cut", "cut", {"by": "m2", "cut": "5a" * 16, "throw": 2}, "not_now throw"),
        ("beacon", "beacon", {"by": "beacon", "round": 1, "signature": "5a" * 48}, "not_now round"),
    ]:
        game = table(dice=dice)
        game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
        game.give("advance")
        assert refused(game, command, **args) == refusal
        assert refused(game, "deadline", seconds=60) == "not_now"


def test_version_1_keeps_no_dice():
    assert refused(table(version=1), "roll", dice="4d6kh3") == "malformed dice"


def test_newcomers_to_a_fight_come_from_its_group():
    game = table()
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    assert refused(game, "reinforce", party=["c2"], **WHY) == "not_now party"
