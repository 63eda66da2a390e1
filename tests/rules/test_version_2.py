"""The rules that version 2 corrects. Version 1 keeps each as it was."""

import io
from functools import partial

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import begun, failure, table
from tests.support.game import Game
from tracker.application.visibility import public_checks
from tracker.audit import examine
from tracker.audit.parallel import shared_steps
from tracker.rules.refusal import Malformed, NeedsUpgrade, NotNow

WHY = {"reason": "As agreed."}
SECRET = {"secret_bites": True, "bite_die": 1_000}
FIGHT = ("start_fight", {"party": ["c1"], "enemies": [{"kind": "shambler"}], "first": "party"})
ROPE = ("define_item", {"name": "rope", "label": "Corde usée"})


def d20(version):
    game = Game("d20", version=version)
    game.add("Ana", endurance=4)
    return game


def horde(version):
    return table(version=version)


def test_the_date_can_be_removed():
    with pytest.raises(NeedsUpgrade):
        Game(version=1).give("configure", no_date=True)
    game = Game(date="2031-10-31")
    with pytest.raises(Malformed, match="no_date"):
        game.give("configure", no_date=True, date="2031-11-01")
    assert game.give("configure", name="Other")[0].calendar
    assert game.give("configure", no_date=True)[0].calendar is None


@pytest.mark.parametrize(
    ("made", "before", "command", "refused", "taken"),
    [
        (horde, [], "rest", {"hours": 7}, {"hours": 8}),
        (horde, [], "rest", {"hours": 1}, {"hours": 0}),
        (d20, [], "rest", {"hours": 7, "night": True}, {"hours": 7}),
        (d20, [], "effort", {"character": "c1", "cost": 5, **WHY}, {"character": "c1", "cost": 4, **WHY}),
        (d20, [FIGHT], "improvise", {"who": "c1", "text": "Up.", "cost": 5}, {"who": "c1", "text": "Up.", "cost": 4}),
        (d20, [], "define_weapon", {"name": "k", "label": "KNIFE", "damage": "1d4"}, {"name": "k", "damage": "1d4"}),
        (d20, [], "define_enemy", {"name": "z", "label": "Shambler"}, {"name": "z", "label": "Shambler 2"}),
        (d20, [ROPE], "define_item", {"name": "line", "label": "corde_usée "}, ROPE[1]),
        (
            horde,
            [("revoke_token", {"member": "m3"})],
            "delegate",
            {"character": "c1", "to": "m3"},
            {"character": "c1", "to": "m1"},
        ),
    ],
)
def test_what_only_version_1_takes(made, before, command, refused, taken):
    first, second = made(1), made(2)
    for name, args in before:
        first.give(name, **args)
        second.give(name, **args)
    first.give(command, **refused)
    with pytest.raises((Malformed, NotNow)):
        second.give(command, **refused)
    second.give(command, **taken)
    assert audited(first.file()).ok and audited(second.file()).ok


@pytest.mark.parametrize("fate", ["dead", "retired"])
@pytest.mark.parametrize(("made", "field"), [(horde, "attack"), (d20, "combat")])
def test_the_dead_and_the_retired_can_be_corrected_and_stay_so(made, field, fate):
    first, game = made(1), made(2)
    for one in (first, game):
        one.give("ruling", character="c1", fate=fate, **WHY)
    with pytest.raises(NotNow, match=fate):
        first.give("ruling", character="c1", name="Anna", **WHY)
    with pytest.raises(NotNow, match=fate):
        game.give("ruling", character="c1", name="Anna", cure=True, **WHY)
    made = game.give("ruling", character="c1", name="Anna", set={field: 9}, **WHY)
    assert [event.kind for event in made] == ["character_renamed", "sheet_changed"]
    assert (game.sheet("c1")["status"], game.sheet("c1")[field]) == (fate, 9)
    assert [(flag.kind, flag.count) for flag in audited(game.file()).flags] == [("ruling", 2)]


def test_a_correction_cannot_kill_the_retired():
    game = table()
    game.give("ruling", character="c1", fate="retired", **WHY)
    with pytest.raises(Malformed, match="high enough to live on"):
        game.give("ruling", character="c1", set={"stamina": -40}, **WHY)


@pytest.mark.parametrize(("version", "dice", "taken"), [(2, "table", True), (1, "table", False), (2, "cut", False)])
def test_orders_are_taken_while_a_real_die_is_awaited(version, dice, taken):
    game = begun(version=version, dice=dice)
    game.give("advance")
    pause = game.fight().pause
    if taken:
        game.give("give_orders", by="m3", character="c2", rescue="auto")
        assert game.fight().pause == pause
        game.give("faces", faces=[pause.sides])
        assert audited(game.file(1)).checks["rules"] == "proved"
    else:
        with pytest.raises(NotNow, match="is waiting"):
            game.give("give_orders", by="m3", character="c2", rescue="auto")


def next_checks(game):
    """Plays on until Ana has been checked for a bite."""
    size = game.state.size
    while not (checks := [one for one in game.records[size:] if one.event.secret and one.event.who == "c1"]):
        game.give("advance")
    return checks


def come_back(game, *between):
    game.give("withdraw", who="c1", **WHY)
    for command in between:
        game.give(command, character="c1")
    assert public_checks(game.state, 1) == []
    game.give("reinforce", party=["c1"], **WHY)


def dice_of(checks):
    return [(one.event.label, one.event.pepper, one.event.face) for one in checks]


def verifies(game):
    files = (game.file(fight, member=member) for fight in (None, 1) for member in ("m1", None))
    return {audited(file).checks["dice"] for file in files} == {"proved"}


def test_whoever_comes_back_after_a_reveal_has_a_new_pepper_and_secret_checks():
    game = begun(settings=SECRET)
    earlier = next_checks(game)
    come_back(game, "reveal")
    later = next_checks(game)
    assert later[0].event.pepper != earlier[0].event.pepper
    assert all(map(game.viewer(None).sees, earlier)) and not any(map(game.viewer(None).sees, later))
    assert later[0].event.pepper.encode() not in game.file(member=None)
    assert examine(io.BytesIO(game.file(member=None)), player=partial(shared_steps, cores=2)).fault is None
    assert verifies(game)


def test_a_rewind_and_a_new_joining_do_not_roll_a_check_again():
    game = begun(settings=SECRET)
    come_back(game)
    start = game.state.size
    seen = next_checks(game)
    game.give("rewind", to=start, **WHY)
    come_back(game)
    assert dice_of(next_checks(game)) == dice_of(seen)
    assert next_checks(game)[0].event.pepper != seen[0].event.pepper
    assert verifies(game)


def test_a_check_that_comes_again_with_a_revealed_pepper_is_public():
    game = begun(settings=SECRET)
    start = game.state.size
    seen = next_checks(game)
    come_back(game, "reveal")
    game.give("rewind", to=start, **WHY)
    again = next_checks(game)
    assert dice_of(again) == dice_of(seen) and all(map(game.viewer(None).sees, again))
    assert not any(map(game.viewer(None).sees, next_checks(game)))
    assert verifies(game)
    assert failure(audited(Forger(game).withheld(again[0].n - 1))).check == "log"


def test_a_reveal_without_a_new_joining_leaves_the_pepper_out():
    game = begun(settings=SECRET)
    game.give("reveal", character="c1")
    assert public_checks(game.state, 1) == ["c1"]
    assert all(map(game.viewer(None).sees, next_checks(game)))
