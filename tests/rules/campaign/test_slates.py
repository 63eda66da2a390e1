"""What the rules count on a character's slate, and what clears it. tests/audit has the same as a verdict tells it."""

import pytest

from tests.audit.test_flags import EVERYONE, asking, finish, skirmish, sturdy
from tests.rules.campaign.refusals import WHY
from tests.support.game import Game
from tracker.rules.campaign.flags import moves


def slate(game, who="c1"):
    return game.state.characters[who].slate


def standing(game):
    return {
        f"{who} {flag.kind}": flag.count for who, one in game.state.characters.items() for flag in one.slate.standing()
    }


def rule(game, speed=2):
    game.give("ruling", character="c1", set={"speed": speed}, **WHY)


def start(game):
    game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 30}])


def until_ana_has_moved(game):
    while "c1" not in game.state.flag_notes.fights[str(game.state.fights_started)].moved:
        waiting = game.shown()["waiting"]
        if waiting["for"] == "rescue":
            game.give("decline", who=(who := waiting["who"][0]), by=slate(game, who).player)
        else:
            game.give("advance")


def test_a_fight_that_is_played_out_clears_what_was_brought_to_it_and_no_more():
    game = sturdy()
    rule(game)
    start(game)
    rule(game, 1)
    finish(game)
    assert [(flag.kind, flag.count, flag.fights_ago) for flag in slate(game).standing()] == [("ruling", 1, 0)]
    game.give("start_fight", party=["c1"], zombies=[{"count": 30}])
    game.give("end", **WHY)
    assert [(flag.kind, flag.fights_ago) for flag in slate(game).standing()] == [("abandoned", 0), ("ruling", 1)]


def test_a_fight_that_is_ended_early_clears_nothing():
    game = sturdy()
    rule(game)
    start(game)
    until_ana_has_moved(game)
    game.give("end", **WHY)
    assert standing(game)["c1 ruling"] == 1


def test_a_move_clears_nothing_for_whoever_takes_the_seat_afterwards():
    game = sturdy()
    start(game)
    until_ana_has_moved(game)
    moved = game.state.flag_notes.fights["1"].moved
    game.give("reissue_token", member="m2")
    assert game.state.flag_notes.fights["1"].moved == tuple(who for who in moved if who != "c1")


def test_orders_are_no_move_that_shows_a_player_their_flags():
    game = sturdy()
    start(game)
    game.give("give_orders", by="m2", character="c1", rescue="never")
    assert game.state.flag_notes.fights["1"].moved == ()


def lend(game, member):
    game.give("delegate", by="m2", character="c1", to=member)
    game.give("give_orders", by=member, character="c1", rescue="ask")


def test_the_latest_delegates_who_gave_orders_are_remembered(monkeypatch):
    monkeypatch.setattr(moves, "MOST_PREPARERS", 2)
    game = sturdy()
    for member, remembered in (("m3", {"m3"}), ("m4", {"m3", "m4"}), ("m4", {"m3", "m4"}), ("m5", {"m4", "m5"})):
        lend(game, member)
        assert slate(game).prepared_by.keys() == remembered


def test_a_delegate_is_forgotten_once_the_player_has_played_a_later_fight():
    game = sturdy()
    lend(game, "m3")
    start(game)
    lend(game, "m4")
    finish(game)
    assert list(slate(game).prepared_by) == ["m4"]
    skirmish(game)
    assert slate(game).prepared_by == {}


def test_the_notes_of_open_fights_and_of_the_last_five_to_end_are_kept():
    game = sturdy()
    for who in ("c1", "c2"):
        game.give("start_fight", party=[who], zombies=[{"count": 30}])
    for _ in range(5):
        game.give("start_fight", party=["c3"], zombies=[{"count": 30}])
        game.give("end", **WHY)
    game.give("end", fight=1, **WHY)
    assert sorted(game.state.flag_notes.fights) == ["1", "2", "4", "5", "6", "7"]


@pytest.mark.parametrize(("typed", "kind"), [(True, "rewind"), (False, "steered")])
def test_a_rewind_counts_as_one_only_if_it_takes_dice_back(typed, kind):
    game = asking()
    sizes = [one.n - 1 for one in game.events_of(1) if one.event.kind == "command_given"]
    game.give("rewind", to=sizes[-1] if typed else game.state.size, **WHY)
    assert standing(game) == {f"{who} {kind}": 1 for who in EVERYONE}


@pytest.mark.parametrize(
    ("command", "args", "raised"),
    [
        ("ruling", {"character": "c1", "name": "Anna"}, {}),
        ("ruling", {"character": "c1", "set": {"speed": 1}}, {}),
        ("ruling", {"character": "c1", "cure": True}, {"c1 ruling": 1}),
        ("ruling", {"character": "c1", "fate": "retired"}, {"c1 ruling": 1}),
        ("secret_ruling", {"character": "c1", "cure": True}, {"c1 ruling": 1}),
    ],
    ids=str,
)
def test_a_ruling_is_a_flag_if_it_changes_more_than_a_name(command, args, raised):
    game = sturdy()
    game.give(command, **args, **WHY)
    assert standing(game) == raised


def test_new_settings_flag_everyone_but_the_moderators_own_npcs():
    game = Game("d20")
    for name, npc in (("Ana", False), ("Guide", True), ("Dog", True)):
        game.add(name, npc=npc)
    game.give("add_member", name="Paula", characters=["c3"])
    game.give("configure", name="Renamed")
    game.give("configure", dice="cut")
    assert standing(game) == {"c1 ruling": 1, "c3 ruling": 1}


@pytest.mark.parametrize("command", ["reissue_token", "revoke_token"])
def test_a_token_that_is_taken_unseats_its_own_characters_and_those_lent_to_it(command):
    game = sturdy()
    game.give("delegate", by="m2", character="c1", to="m3")
    game.give(command, member="m3")
    assert standing(game) == {"c1 seat_changed": 1, "c2 seat_changed": 1}


def test_a_remedy_is_in_its_takers_history_and_a_cure_forgets_older_marks():
    game = Game("d20")
    for item in ({"name": "pill", "buys_hours": 2}, {"name": "serum", "cures": True}):
        game.give("define_item", **item)
    game.add("Ana", infection_hours=1, items={"pill": 1, "serum": 1})
    for item, hours, marks in (("pill", 2, 2), ("serum", None, 1)):
        (treated,) = (one for one in game.give("use_item", character="c1", item=item) if "treated" in one.kind)
        assert treated.history() == [("c1", {"what": "treated", "hours": hours})]
        assert len(game.state.characters["c1"].marks) == marks


def test_a_fight_that_is_opened_again_is_noted_as_open():
    game = sturdy()
    start(game)
    size = game.state.size
    game.give("end", **WHY)
    game.give("rewind", to=size, **WHY)
    assert game.state.flag_notes.fights["1"].ended_at is None


def test_a_newcomer_to_a_fight_counts_it_once_and_meets_its_end():
    game = sturdy()
    game.give("start_fight", party=["c1"], zombies=[{"count": 30}])
    game.give("reinforce", party=["c2"], **WHY)
    game.give("withdraw", who="c2", **WHY)
    game.give("reinforce", party=["c2"], **WHY)
    game.give("end", **WHY)
    assert (slate(game, "c2").fights, standing(game)["c2 abandoned"]) == (1, 1)


def test_a_restore_flags_a_fight_as_it_is_resumed_and_only_those_in_it():
    game = sturdy()
    game.give("start_fight", party=["c1"], zombies=[{"count": 30}])
    game.give("declare_restore", **WHY)
    assert standing(game) == {f"{who} restored": 1 for who in EVERYONE[1:]}
    game.give("resume")
    assert standing(game) == {f"{who} restored": 1 for who in EVERYONE}


def test_an_import_flags_those_whose_numbers_it_changes_and_not_those_who_only_get_a_text():
    game = sturdy()
    game.give("define_field", name="Notes", kind="text")
    updates = [{"character": "c1", "set": {"speed": 2}}, {"character": "c2", "values": {"f1": {"text": "Brave"}}}]
    game.give("import_characters", updates=updates)
    assert standing(game) == {"c1 ruling": 1}


def test_a_delegate_from_an_earlier_fight_makes_room_first(monkeypatch):
    monkeypatch.setattr(moves, "MOST_PREPARERS", 2)
    game = sturdy()
    lend(game, "m5")
    start(game)
    for member in ("m3", "m4"):
        lend(game, member)
    assert slate(game).prepared_by.keys() == {"m3", "m4"}
