"""What the shared rules promise to a game's `step`, shown with steps that neither of our games has."""

import pytest

from tests.audit.tables import begun, table
from tests.rules.campaign.refusals import WHY, kinds


@pytest.fixture
def step(monkeypatch):
    """The game takes this one step after each command, and then waits."""
    return lambda game, take: monkeypatch.setattr(game.book.rules, "step", lambda play: take(play) and False)


def roll(play, label="a"):
    return play.roll(label, 6, "test")


def test_a_step_gets_its_faces_in_order_however_often_it_has_to_wait(step):
    game, fallen = begun(dice="table"), []
    step(game, lambda play: fallen.extend([roll(play, label) for label in "abc"]))
    game.give("advance", faces=[1])
    game.give("faces", faces=[2])
    game.give("faces", faces=[3])
    assert fallen == [1, 2, 3]


def test_a_step_cannot_roll_after_it_has_emitted(step):
    game = begun()
    step(game, lambda play: [play.kill("c1", "test", ""), roll(play)])
    with pytest.raises(AssertionError, match="before it emits"):
        game.give("advance")


def test_no_die_is_rolled_before_or_after_the_steps(step, monkeypatch):
    game, plays = begun(), []
    step(game, plays.append)
    game.give("advance")
    monkeypatch.setattr(game.book.commands["advance"], "perform", lambda _, play: roll(play))
    for attempt in (lambda: roll(plays[0]), lambda: game.give("advance")):
        with pytest.raises(AssertionError, match="before it emits"):
            attempt()


def test_steps_follow_a_start_and_newcomers_and_never_a_story(step):
    game, plays = table(), []
    step(game, plays.append)
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("reinforce", party=["c2"], **WHY)
    game.give("narrate", who="c1", text="Meanwhile.")
    assert len(plays) == 2


def check_bite(play):
    play.check_bite("bite", "c1", hours=5, left=1, clause="T1")


def test_a_bite_die_of_0_never_bites_and_takes_no_die(step):
    game = begun(settings={"bite_die": 0})
    step(game, check_bite)
    assert kinds(game.give("give_orders", character="c1", rescue="ask") + game.give("advance"))[-1] == "round_started"


def test_a_secret_check_waits_for_a_cut_as_a_bite(step):
    game = begun(dice="cut", settings={"secret_bites": True, "bite_die": 2})
    step(game, check_bite)
    game.give("advance")
    assert (game.fight().pause.purpose, game.fight().pause.who) == ("bite", "c1")
