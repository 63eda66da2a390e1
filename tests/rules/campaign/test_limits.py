"""Each limit allows its last step and refuses the next. The long ones are lowered, so as to be reached."""

import pytest

from tests.support.party import PARTY, SET_UP, dia_in_trouble, party
from tracker.fairness.dice import THROWS
from tracker.rules.campaign import characters, fight_play, members, rewinding
from tracker.rules.campaign.dice_terms import parse_dice
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.shapes import changed


def test_characters(monkeypatch):
    monkeypatch.setattr(characters, "MAX_CHARACTERS", 4)
    game = party()
    with pytest.raises(NotNow, match="4 characters at most"):
        game.add(**PARTY[0])


def test_members(monkeypatch):
    monkeypatch.setattr(members, "MAX_MEMBERS", 2)
    game = party()
    game.give("add_member", name="Paula")
    with pytest.raises(NotNow, match="2 members at most"):
        game.give("add_member", name="Quentin")


def test_the_clock():
    game = party()
    for _ in range(10):
        game.give("advance_clock", hours=100 * 365 * 24)
    with pytest.raises(NotNow, match="1,000 years"):
        game.give("advance_clock", minutes=1)


def test_the_sides_of_a_free_roll():
    assert parse_dice("d1+d1000000") == ([(1, 1, 1), (1, 1, 1_000_000)], 0)
    with pytest.raises(Malformed, match="sides"):
        parse_dice("d1000001")


def test_a_fights_length_counts_its_own_events_before_its_last_command():
    game = dia_in_trouble()
    game.give("roll", dice="3d6")
    before = len(game.events_of(1))
    game.give("pass")
    assert game.fight().length == before


def test_a_fights_events_and_twice_as_many_for_its_story(monkeypatch):
    game = dia_in_trouble()
    limit = len(game.events_of(1))
    monkeypatch.setattr(fight_play, "MAX_EVENTS_A_FIGHT", limit)
    game.give("decline", who="c1")
    with pytest.raises(NotNow, match="can only be ended"):
        game.give("decline", who="c2")
    while len(game.events_of(1)) <= 2 * limit:
        game.give("narrate", text="And then…")
    with pytest.raises(NotNow, match="too long"):
        game.give("narrate", text="And then…")


@pytest.mark.parametrize("earlier", [0, 2])
def test_the_work_that_rewinds_make_for_an_audit(monkeypatch, earlier):
    game = dia_in_trouble()
    window = game.state.size
    for _ in range(earlier):
        game.give("rewind", to=window, reason="A slip.")
    work = (earlier + 1) * len(game.events_of(1))
    monkeypatch.setattr(rewinding, "MAX_REFOLDED", work - 1)
    with pytest.raises(NotNow, match="for one of its length"):
        game.give("rewind", to=window, reason="A slip.")
    monkeypatch.setattr(rewinding, "MAX_REFOLDED", work)
    assert game.give("rewind", to=window, reason="A slip.")[0].kind == "fight_rewound"


def test_a_deadline_that_passes_with_no_throw_left_brings_no_default():
    game = party(settings={"wait_seconds": 60})
    game.give("start_fight", party=SET_UP["party"], zombies=[{"count": 25}])
    game.give("advance")
    fight = game.state.fights[1]
    fight.chain, game.now = changed(fight.chain, throws=THROWS), fight.due
    assert [event.kind for event in game.give("timeout", by="timeout")] == ["deadline_set"]
    assert game.fight().due is None
