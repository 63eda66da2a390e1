import json

import pytest

from tests.support.party import PARTY, party
from tracker.fairness.canonical import canonical


@pytest.fixture
def game():
    """Of 250 characters, all but every tenth are dead or retired."""
    game = party()
    game.give("import_characters", characters=[PARTY[0]] * 246)
    for number in range(1, 251):
        if number % 10:
            game.give("ruling", character=f"c{number}", fate=("dead", "retired")[number % 2], reason="Time passes.")
    return game


def through_a_snapshot(game):
    return game.book.revive_state(json.loads(canonical(game.book.dump_state(game.state))))


def test_the_departed_are_out_of_play_but_still_on_the_roster_in_order(game):
    roster = through_a_snapshot(game).characters
    assert {one.id for one in roster.in_play()} == {f"c{number}" for number in range(10, 251, 10)}
    assert (len(roster), list(roster)) == (250, [f"c{number}" for number in range(1, 251)])
    assert roster == game.state.characters
    assert ("c249" in roster, "c251" in roster, "e1" in roster, None in roster) == (True, False, False, False)


def test_play_among_the_living_unpacks_nobody(game, monkeypatch):
    game.state = through_a_snapshot(game)
    monkeypatch.setattr("tracker.rules.roster.b64decode", lambda _: pytest.fail("A group was unpacked."))
    game.give("start_fight", party=["c10", "c200"], zombies=[{"count": 1}])
    game.give("advance")
    game.give("rest")
    assert through_a_snapshot(game).clock == 8 * 60
    assert [game.state.characters.get(who) for who in ("", "e1", "e100")] == [None] * 3


def test_someone_brought_back_is_in_play_once_and_an_earlier_copy_is_untouched(game):
    game.state = before = through_a_snapshot(game)
    game.give("ruling", character="c122", fate="alive", reason="It was a mistake.")
    game.give("ruling", character="c10", fate="dead", reason="A fall.")
    after = through_a_snapshot(game)
    assert (before.status("c122"), after.status("c122"), after.status("c10")) == ("dead", "able", "dead")
    assert len(after.characters) == len(list(after.characters)) == 250
    assert game.state.characters.changed_since(before.characters) == {"c10", "c122"}
