import pytest

from tests.support.party import dia_in_trouble
from tracker.rules.campaign import disputes
from tracker.rules.refusal import Malformed, NoSuch, NotNow

VERDICT = {"log": "proved", "rules": "proved", "dice": "unproved", "history": "unproved", "through": 20}


def challenge(game, **args):
    return game.give("open_dispute", **{"fight": 1, "text": "Unfair!", "verdict": VERDICT, **args})[0].dispute


def test_a_decision_closes_its_own_dispute_and_no_other():
    game = dia_in_trouble()
    assert [challenge(game), challenge(game)] == [1, 2]
    (decided,) = game.give("decide_dispute", dispute=1, text="It stands.", upheld=False)
    assert (decided.kind, decided.dispute, decided.upheld) == ("dispute_decided", 1, False)
    assert game.state.open_disputes == (2,)
    assert game.give("discuss_dispute", dispute=2, text="And mine?")[0].text == "And mine?"
    for command, args in [("discuss_dispute", {}), ("decide_dispute", {"upheld": True})]:
        with pytest.raises(NotNow, match="has been decided"):
            game.give(command, dispute=1, text="Again.", **args)
        with pytest.raises(NoSuch):
            game.give(command, dispute=3, text="Again.", **args)


@pytest.mark.parametrize(("field", "value"), [("fight", 2), ("verdict", None)])
def test_a_dispute_needs_a_fight_and_the_servers_verdict(field, value):
    with pytest.raises(Malformed) as refusal:
        challenge(dia_in_trouble(), **{field: value})
    assert refusal.value.field == field


def test_a_decision_makes_room_for_another_dispute(monkeypatch):
    monkeypatch.setattr(disputes, "MAX_OPEN_DISPUTES", 1)
    game = dia_in_trouble()
    challenge(game)
    with pytest.raises(NotNow, match="waiting for a decision"):
        challenge(game)
    game.give("decide_dispute", dispute=1, text="Upheld.", upheld=True)
    assert challenge(game) == 2
