"""The questions that the state answers, at their edges."""

import pytest

from tests.audit.tables import SHEET, begun, table
from tests.rules.campaign.refusals import WHY
from tracker.fairness.dice import THROWS
from tracker.rules.refusal import NotNow
from tracker.rules.shapes import changed
from tracker.rules.state import Joining, Mark

ANA = table().state.characters["c1"]


def bite(deadline, **kind):
    return Mark(n=1, bite=True, deadline=deadline, **kind)


def ruled(deadline=None, **kind):
    return Mark(n=1, bite=False, deadline=deadline, **kind)


@pytest.mark.parametrize(
    ("marks", "deadline", "openly"),
    [
        ([bite(60), bite(90)], 60, True),
        ([bite(60), ruled(90)], 90, True),
        ([bite(30, undone=True), bite(60)], 60, True),
        ([bite(60), ruled(delay=5)], 65, True),
        ([ruled(delay=5)], None, False),
        ([bite(60), ruled()], None, False),
        ([bite(60, secret=True)], 60, False),
        ([bite(60, exposed=True)], 60, False),
    ],
)
def test_which_deadline_stands_and_whether_everyone_knows(marks, deadline, openly):
    ana = changed(ANA, marks=tuple(marks))
    mark = ana.infection(secrets=True)
    assert (mark and mark.deadline, ana.openly_bitten) == (deadline, openly)


@pytest.mark.parametrize(
    ("n", "fight", "pepper_at", "hides", "may_withhold"),
    [
        (49, None, 0, False, False),
        (51, None, 0, True, True),
        (51, 1, 0, False, True),
        (51, 2, 0, True, True),
        (51, 3, 0, False, False),
        (51, 4, 0, True, True),
        (60, 4, 49, False, False),
        (60, 3, 51, True, True),
    ],
)
def test_a_secret_is_out_once_it_or_its_pepper_is_revealed(n, fight, pepper_at, hides, may_withhold):
    ana = changed(ANA, revealed_at=50, revealed_fight=3, fights_at_reveal=3, fresh_peppers=(2,))
    assert (ana.hides(n, fight, pepper_at), ana.may_withhold(n, fight, pepper_at)) == (hides, may_withhold)


def test_a_throw_takes_the_last_pepper_that_was_committed_before_it():
    joinings = tuple(Joining(n=n, throws=throws, commitment="") for n, throws in ((10, 1), (20, 3), (30, 5)))
    fight = changed(begun().fight(), joinings={"c1": joinings})
    assert [fight.pepper_for("c1", throw).n for throw in range(1, 7)] == [10, 10, 10, 20, 20, 30]


def test_an_upgrade_leaves_earlier_events_and_fights_under_their_version():
    game = begun(version=1)
    game.give("end", **WHY)
    last = game.state.size
    game.upgrade()
    assert [game.state.version_at(n) for n in (last, last + 1)] == [1, 2]
    assert [game.state.version_of(fight) for fight in (1, 2, None)] == [1, 2, 2]


def test_a_fight_counts_its_events_before_its_last_command():
    game = begun()
    game.give("advance")
    before = len(game.events_of(1))
    game.give("narrate", who="c1", text="Hush.")
    assert (game.fight().length, game.fight().last_command) == (before, game.state.size - 1)


def test_a_joining_records_an_open_infection_from_version_2_on():
    for version, bitten in ((1, [False, False]), (2, [False, True])):
        game = table(version=version)
        game.give("secret_ruling", character="c1", infection_hours=5, **WHY)
        party = ["c1", game.add("Cem", infection_hours=5, **SHEET)]
        (started, *_) = game.give("start_fight", party=party, zombies=[{"count": 8}])
        assert [fighter.bitten for fighter in started.sheets] == bitten


def test_a_change_of_group_keeps_the_hours_left_whatever_the_clocks_say():
    game = table()
    game.give("advance_clock", hours=3)
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("advance_clock", hours=2, group="g2")
    game.give("ruling", character="c1", infection_hours=1, **WHY)
    (event,) = game.give("join_group", group="g2", characters=["c1"])
    ana = game.state.characters["c1"]
    assert (ana.marks[0].deadline, ana.drift) == (6 * 60, 2 * 60)
    assert event.history() == [("c1", {"what": "group", "group": "g2"})]
    game.give("meet", group="g1", other="g2")
    assert game.state.clock == 5 * 60


def test_a_fight_is_not_rewound_once_its_group_has_met_one_whose_clock_moved_since():
    game = table()
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("advance_clock", hours=1, group="g1")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    size = game.state.size
    game.give("end", **WHY)
    game.give("meet", group="g1", other="g2")
    with pytest.raises(NotNow, match="clock has moved"):
        game.give("rewind", to=size, **WHY)


def test_a_rewind_needs_a_throw_to_be_left():
    game = begun()
    game.fight().chain = changed(game.fight().chain, throws=THROWS)
    with pytest.raises(NotNow, match="can only be ended"):
        game.give("rewind", to=game.state.size, **WHY)
