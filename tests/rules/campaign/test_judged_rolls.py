"""Rolls for a character or a target, rolls that are asked for, and secret ones."""

import pytest

from tests.audit.tables import table
from tests.rules.campaign.refusals import kinds, refused, told
from tracker.fairness.canonical import canonical
from tracker.fairness.hashing import tagged
from tracker.rules.campaign import rolls
from tracker.rules.campaign.batch import Order
from tracker.rules.campaign.dice_notation import with_plain_dice
from tracker.rules.campaign.dice_terms import parse_expression, roll_out

BOTH = {"characters": ["c1", "c2"]}


@pytest.fixture
def game():
    game = table()
    game.give("define_field", name="Luck", kind="number")
    game.give("define_field", name="Notes", kind="text")
    game.give("set_fields", character="c1", values={"f1": {"number": 4}})
    return game


@pytest.mark.parametrize("secret", [False, True])
@pytest.mark.parametrize(
    ("args", "refusal"),
    [
        ({"character": "c1", **BOTH}, "malformed characters"),
        ({"character": "c9"}, "malformed character"),
        ({"characters": ["c9"]}, "malformed characters"),
        ({"characters": ["c1", "c1"]}, "malformed characters"),
        ({"by": "m2", **BOTH}, "not_yours"),
        ({"dice": "501d6", **BOTH}, "malformed dice"),
        ({"dice": "2d6kh3"}, "malformed dice"),
        ({"dice": "2d6kh0"}, "malformed dice"),
        ({"against": "speed", "target": 3, **BOTH}, "malformed target"),
        ({"needs": "at_most"}, "malformed needs"),
        ({"against": "speed"}, "malformed against"),
        ({"against": "f2", **BOTH}, "malformed against"),
        ({"against": "rescue_min_guard", **BOTH}, "malformed against"),
        ({"against": "f1", **BOTH}, "not_now against"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal(game, args, refusal, secret):
    assert refused(game, "roll", **{"dice": "d6", "secret": secret, **args}) == refusal


@pytest.mark.parametrize(
    ("args", "judged"),
    [
        ({"dice": "3d1", "target": 3}, (3, "at_least", True)),
        ({"dice": "3d1", "target": 4}, (4, "at_least", False)),
        ({"dice": "3d1", "target": 2, "needs": "at_most"}, (2, "at_most", False)),
        ({"dice": "3d1", "character": "c1", "against": "speed"}, (3, "at_most", True)),
        ({"dice": "3d1", "character": "c1", "against": "f1", "needs": "at_least"}, (4, "at_least", False)),
        ({"dice": "3d1", "character": "c1"}, (None, None, None)),
        ({"dice": "3d1kh2"}, (None, None, None)),
    ],
    ids=str,
)
def test_what_must_be_reached(game, args, judged):
    result = game.give("roll", **args)[-1]
    assert (result.target, result.needs, result.success) == judged


def test_several_characters_share_a_thousand_dice_whose_labels_count_on(game):
    events = game.give("roll", dice="500d6", **BOTH)
    assert [one.label for one in events if one.kind == "die_rolled"] == [f"roll/{n}" for n in range(1, 1_001)]


@pytest.mark.parametrize(
    ("dice", "dropped", "total"),
    [("4d6kh4", (), 14), ("4d6kh1", (0, 2, 3), 5), ("4d6kl1", (0, 1, 3), 1), ("d6-3d6kl2+10", (3,), 7)],
)
def test_of_equal_faces_the_earlier_is_kept(dice, dropped, total):
    faces = (3, 5, 1, 5)
    assert roll_out(parse_expression(dice, keeping=True), lambda number, _: faces[number - 1]) == (
        faces,
        dropped,
        total,
    )


def test_pasted_dice_keep_the_highest_unless_told_and_are_not_read_beyond_a_length():
    def plain(typed):
        return with_plain_dice("dice", {"dice": typed})["dice"]

    assert [plain(typed) for typed in ("4d6k3", "2d20kl", "/r d6".ljust(1_200))] == ["4d6kh3", "2d20kl1", "1d6"]
    assert plain("/r d6".ljust(1_201)).startswith("/r")


def test_a_secret_roll_is_revealed_once_as_it_was_committed_by_its_roller_or_a_moderator(game):
    secret = game.give("roll", by="m2", dice="d6", secret=True)[-1]
    opening = game.book.codec.dump(secret.opening)
    reveal = {"roll": game.state.size, "opening": opening}
    assert refused(game, "reveal_roll", by="m3", **reveal) == "not_yours"
    assert refused(game, "reveal_roll", roll=game.state.size) == "not_now"
    assert refused(game, "reveal_roll", **reveal | {"opening": opening | {"pepper": "00" * 32}}) == "malformed opening"
    assert game.give("reveal_roll", by="m2", **reveal)[1:] == list(secret.results)
    assert refused(game, "reveal_roll", **reveal) == "not_found"


def test_the_log_may_show_nothing_of_a_secret_roll(game):
    order = Order(command=rolls.Roll(dice="d6", secret=True), by="m1", at=game.now)
    assert told(lambda: game.book.execute(game.state, order, game.inputs)) == "malformed secret"


def test_a_roll_that_was_asked_for_is_made_once_by_its_player_or_withdrawn(game, monkeypatch):
    monkeypatch.setattr(rolls, "MAX_ASKED", 2)
    assert refused(game, "ask_roll", dice="d6", characters=["c9"]) == "malformed characters"
    game.give("ask_roll", dice="d6", **BOTH)
    anas, bens = (one.id for one in game.state.asked_rolls)
    assert refused(game, "ask_roll", dice="d6", characters=["c1"]) == "not_now"
    assert refused(game, "answer_ask", by="m2", ask=bens) == "not_yours"
    events = game.give("answer_ask", by="m2", ask=anas)
    assert (events[0].rolled, events[0].who, kinds(events)[-1]) == (True, "c1", "roll_judged")
    assert refused(game, "answer_ask", by="m2", ask=anas) == "not_found"
    assert [(one.rolled, one.who) for one in game.give("withdraw_ask", ask=bens)] == [(False, "c2")]


def test_what_a_secret_roll_commits_to(game):
    _, made, secret = game.give("roll", dice="d6", secret=True)
    assert made.commitment == tagged("roll", canonical(game.book.codec.dump(secret.opening))).hex()


def test_each_free_roll_takes_the_next_throw(game):
    assert [game.give("roll", dice="d6")[0].throw for _ in range(2)] == [1, 2]
