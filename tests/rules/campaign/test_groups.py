import pytest

from tests.audit.tables import SHEET, table
from tests.rules.campaign.refusals import WHY, kinds, refused
from tracker.rules.campaign import groups


@pytest.fixture
def game():
    """Ana and Cem are at home. Ben is with the scouts, two hours ahead."""
    game = table()
    game.add("Cem", **SHEET)
    game.give("form_group", name="Scouts", characters=["c2"])
    game.give("advance_clock", hours=2, group="g2")
    return game


def clocks(game):
    return {group.id: group.clock for group in game.state.all_groups()}


@pytest.mark.parametrize(
    ("command", "args", "refusal"),
    [
        ("form_group", {"name": "SCOUTS"}, "malformed name"),
        ("form_group", {"name": "Cooks", "characters": ["c1", "c1"]}, "malformed characters"),
        ("form_group", {"name": "Cooks", "characters": ["c9"]}, "malformed characters"),
        ("rename_group", {"group": "g1", "name": "Scouts"}, "malformed name"),
        ("rename_group", {"group": "g9", "name": "Cooks"}, "not_found"),
        ("join_group", {"group": "g9", "characters": ["c1"]}, "not_found"),
        ("join_group", {"group": "g2", "characters": ["c9"]}, "malformed characters"),
        ("join_group", {"group": "g2", "characters": ["c2"]}, "not_now characters"),
        ("meet", {"group": "g2", "other": "g2"}, "malformed other"),
        ("meet", {"group": "g2", "other": "g9"}, "malformed other"),
        ("advance_clock", {"hours": 1, "group": "g9"}, "malformed group"),
        ("rest", {"group": "g2", "characters": ["c1"]}, "not_now characters"),
        ("add_character", {"name": "Dia", "group": "g9", **SHEET}, "malformed group"),
        ("start_fight", {"party": ["c1", "c2"], "zombies": [{"count": 1}]}, "not_now party"),
    ],
)
def test_a_refusal(game, command, args, refusal):
    assert refused(game, command, **args) == refusal


def test_a_group_may_be_given_its_own_name_in_other_letters(game):
    game.give("rename_group", group="g2", name="SCOUTS")
    assert game.state.group("g2").name == "SCOUTS"


def test_a_new_group_starts_at_the_latest_of_its_clocks(game):
    game.give("form_group", name="Cooks", characters=["c1", "c2"])
    game.give("advance_clock", minutes=1)
    assert clocks(game) == {"g1": 1, "g2": 121, "g3": 121}


def test_only_those_who_are_elsewhere_change_group_and_their_hours_left_stay(game):
    game.give("ruling", character="c1", cure=True, **WHY)
    game.give("secret_ruling", character="c1", infection_hours=1, **WHY)
    assert [event.who for event in game.give("join_group", group="g2", characters=["c1", "c2"])] == ["c1"]
    assert [mark.deadline for mark in game.state.characters["c1"].marks] == [None, 180]


@pytest.mark.parametrize(("host", "guest", "name"), [("g1", "g2", None), ("g2", "g1", "Scouts")])
def test_the_group_that_is_behind_catches_up_and_the_first_id_goes_on(game, host, guest, name):
    game.give("loot", group="g2", shares=[{"item": "rope", "count": 2}])
    game.give("loot", group="g1", shares=[{"item": "Rope"}])
    *_, met = game.give("meet", group=host, other=guest)
    (group,) = game.state.all_groups()
    assert (group.id, group.name, group.clock, group.stash.items) == ("g1", name, 120, {"Rope": 3})
    assert (met.caught_up, game.state.members_of("g1")) == (("c1", "c3"), ["c1", "c2", "c3"])


def test_groups_with_one_time_meet_without_any_passing(game):
    game.give("form_group", name="Cooks", characters=["c2"])
    assert kinds(game.give("meet", group="g3", other="g2")) == ["groups_met"]
    assert clocks(game) == {"g1": 0, "g3": 120}


def test_groups_do_not_meet_if_one_stash_cannot_hold_it_all(game):
    for group in ("g1", "g2"):
        game.give("loot", group=group, shares=[{"item": "rope", "count": 100_000}])
    assert refused(game, "meet", group="g1", other="g2") == "not_now count"


@pytest.mark.parametrize(
    ("command", "args", "home"),
    [
        ("roll", {"dice": "d6"}, "g2"),
        ("rename_group", {"group": "g1", "name": "Home"}, "g1"),
        ("loot", {"group": "g1", "shares": [{"item": "rope"}]}, "g1"),
    ],
)
def test_a_newcomer_joins_the_first_group_unless_nothing_is_left_of_it(game, command, args, home):
    game.give("join_group", group="g2", characters=["c1", "c3"])
    game.give(command, **args)
    who = game.add("Dia", **SHEET)
    assert game.state.group_of(who) == home


def test_the_last_group(game, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 2)
    assert refused(game, "form_group", name="Cooks") == "not_now"
