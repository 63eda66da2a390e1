import pytest

from tests.support.game import Game
from tracker.audit import audit
from tracker.fairness.dice import THROWS, follows
from tracker.fairness.lines import Joined
from tracker.keys import check_ed25519
from tracker.rules.campaign.dice_terms import parse_dice
from tracker.rules.refusal import Malformed


@pytest.mark.parametrize(
    ("expression", "dice", "constant"),
    [
        ("2d6+1", [(1, 2, 6)], 1),
        ("d20", [(1, 1, 20)], 0),
        (" 3W6 - 1D4 + 5 - 7 ", [(1, 3, 6), (-1, 1, 4)], -2),
        ("1000d6", [(1, 1000, 6)], 0),
    ],
)
def test_dice_as_people_write_them(expression, dice, constant):
    assert parse_dice(expression) == (dice, constant)


@pytest.mark.parametrize(
    "expression",
    ["5", "d", "2d", "2d0", "0d6", "2d6+", "2d6 1", "1001d6", "600d6+600d6", "999999d999999", "٢d٦", "2d6*2"],
)
def test_anything_else_is_refused(expression):
    with pytest.raises(Malformed) as refusal:
        parse_dice(expression)
    assert refusal.value.field == "dice"


def test_every_face_of_a_free_roll_is_in_the_log_whatever_the_dice_mode():
    throw, *dice, roll = Game(dice="table").give("roll", dice="2d6-1d4+10", reason="Loot.")
    assert [(die.sides, die.throw) for die in dice] == [(6, throw.throw), (6, throw.throw), (4, throw.throw)]
    assert roll.faces == tuple(die.face for die in dice)
    assert roll.total == dice[0].face + dice[1].face - dice[2].face + 10


def test_a_free_roll_takes_no_typed_faces():
    with pytest.raises(Malformed, match="faces"):
        Game(dice="table").give("roll", dice="1d6", faces=[6])


def test_each_anchor_is_logged_before_the_chain_ahead_of_it_begins():
    game = Game()
    second = game.state.chains[1].anchor
    for _ in range(THROWS):
        game.give("roll", dice="d6")
    third, throw, *_ = game.give("roll", dice="d6")
    assert (third.kind, throw.throw) == ("chain_committed", 1)
    assert [chain.anchor for chain in game.state.chains] == [second, third.anchor]
    assert audit(Joined(game.file().splitlines()), check_signature=check_ed25519).checks["dice"] == "proved"


def test_a_free_roll_takes_the_first_chain_and_numbers_its_dice_from_1():
    game = Game()
    first, second = game.state.chains
    throw, *dice, _ = game.give("roll", dice="d6+d8")
    assert follows(bytes.fromhex(throw.link), bytes.fromhex(first.anchor))
    assert [die.label for die in dice] == ["roll/1", "roll/2"]
    assert game.state.chains[1:] == (second,)
