import pytest

from tests.support.party import DIA_FAILS, PARTY, SET_UP, dia_in_trouble, party
from tracker.fairness.dice import THROWS, follows
from tracker.rules.refusal import Malformed, NoSuch, NotNow, NotYours
from tracker.rules.shapes import changed

CUT = "00112233445566778899aabbccddeeff"


def test_a_character_is_in_one_open_fight_at_a_time():
    with pytest.raises(NotNow, match="Ana is in fight 1"):
        dia_in_trouble().give("start_fight", party=["c1"], zombies=[{"count": 1}])


def test_nobody_takes_part_twice():
    with pytest.raises(Malformed, match="opponents: Ana is named twice"):
        party().give("start_fight", party=["c1"], opponents=["c1"])


def test_at_most_200_characters_take_part():
    game = party()
    game.give("import_characters", characters=[PARTY[0]] * 197)
    ids = [f"c{number}" for number in range(1, 202)]
    with pytest.raises(Malformed, match="At most 200"):
        game.give("start_fight", party=ids[:100], opponents=ids[100:])
    assert game.give("start_fight", party=ids[:100], opponents=ids[100:200])


def test_each_command_cites_the_one_before():
    game = dia_in_trouble()
    game.give("roll", dice="d6")
    game.give("pass")
    given = [record for record in game.events_of(1) if record.event.kind == "command_given"]
    assert [record.event.previous for record in given] == [None, given[0].n, given[1].n]


def test_a_fight_keeps_the_settings_and_dice_that_it_began_with():
    game = dia_in_trouble()
    game.give("configure", dice="sealed", settings={"bite_die": 0})
    game.give("pass")
    assert (game.sheet("c4")["bitten"], game.shown()["dice"]) == (True, "table")


def test_a_closed_fight_leaves_the_campaign_and_takes_no_more_actions():
    game = dia_in_trouble()
    game.give("end", reason="Dawn.")
    assert (game.state.fights, game.shown()["status"], game.shown()["waiting"]) == ({}, "ended", None)
    for action, args in [("advance", {}), ("end", {"reason": "Again."}), ("faces", {"faces": [1]})]:
        with pytest.raises(NotNow, match="is over"):
            game.give(action, **args)
    with pytest.raises(NoSuch):
        game.give("advance", fight=2)


def test_when_the_faces_run_out_the_fight_says_which_die_it_needs():
    game = party(dice="table")
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS[:3])
    waiting = game.shown()["waiting"]
    assert (waiting["for"], waiting["sides"], waiting["purpose"], waiting["who"]) == ("faces", 10, "defence", ["c4"])


@pytest.mark.parametrize(
    ("dice", "faces", "field"),
    [
        ("table", [5], "faces.0"),
        ("table", [3, 11], "faces.1"),
        ("table", [*DIA_FAILS, 1], "faces"),
        ("sealed", [], "faces"),
    ],
)
def test_wrong_faces_change_nothing(dice, faces, field):
    game = party(dice=dice)
    game.give("start_fight", **SET_UP)
    with pytest.raises(Malformed) as refusal:
        game.give("advance", faces=faces)
    assert refusal.value.field == field
    assert game.state == game.folded()


def test_the_time_and_other_commands_never_reach_a_die():
    def faces(meddle):
        game = party()
        game.give("start_fight", **SET_UP)
        if meddle:
            game.now += 999
            game.give("roll", dice="d6")
            game.give("narrate", text="Steady.", hits=1)
        return [event.face for event in game.give("advance") if event.kind == "die_rolled"]

    assert faces(meddle=True) == faces(meddle=False) != []


def test_a_throw_waits_for_a_players_cut_and_shows_no_link_before_it():
    game = party(dice="cut")
    game.give("add_member", name="Ana's player", characters=["c1"])
    game.give("start_fight", **SET_UP)
    assert "throw_opened" not in [event.kind for event in game.give("advance")]
    with pytest.raises(NotYours):
        game.give("cut", cut=CUT)
    with pytest.raises(NotNow, match="number 1"):
        game.give("cut", cut=CUT, throw=2, by="m2")
    assert game.give("cut", cut=CUT.upper(), throw=1, by="m2")[0].outside == CUT


def test_a_fight_that_has_used_all_of_its_throws_can_only_be_ended():
    game = party()
    game.give("start_fight", **SET_UP)
    fight = game.state.fights[1]
    fight.chain = changed(fight.chain, throws=THROWS)
    assert game.shown()["moves"] == []
    for action, args in [("advance", {}), ("rewind", {"to": fight.size, "reason": "Again."})]:
        with pytest.raises(NotNow, match="can only be ended"):
            game.give(action, **args)
    assert game.give("end", reason="Dawn.")[-1].outcome == "ended"


@pytest.mark.parametrize(("dice", "bite_die"), [("sealed", 1), ("sealed", 0), ("table", 10)])
def test_secret_bites_need_a_die_that_the_server_rolls(dice, bite_die):
    with pytest.raises(Malformed, match=r"settings\.secret_bites"):
        party(dice=dice, settings={"secret_bites": True, "bite_die": bite_die})


def test_a_deadline_runs_from_the_start_of_a_wait_and_brings_the_default_once():
    game = dia_in_trouble(settings={"wait_seconds": 3_600})
    due = game.now + 3_600
    game.now = due - 1
    game.give("decline", who="c1")
    assert game.shown()["waiting"]["due"] == due
    with pytest.raises(NotNow):
        game.give("timeout", by="timeout")
    game.now = due
    with pytest.raises(NotYours):
        game.give("timeout")
    game.give("timeout", by="timeout")
    assert (game.sheet("c4")["stamina"], game.shown()["waiting"]["due"]) == (8, None)
    with pytest.raises(NotNow):
        game.give("timeout", by="timeout")


def test_a_failed_rescue_opens_a_wait_with_a_deadline_of_its_own():
    game = dia_in_trouble(settings={"wait_seconds": 3_600})
    game.now += 100
    game.give("rescue", who="c3", faces=[9])
    assert game.shown()["waiting"]["due"] == game.now + 3_600
    game.give("deadline", seconds=0)
    assert game.shown()["waiting"]["due"] is None


def test_a_new_time_limit_starts_the_present_wait_anew():
    game = dia_in_trouble(settings={"wait_seconds": 3_600})
    game.now += 100
    game.give("deadline", seconds=60)
    assert game.shown()["waiting"]["due"] == game.now + 60


def test_a_throw_that_waits_for_the_beacon_takes_no_cut():
    game = party(dice="beacon")
    game.give("add_member", name="Ana's player", characters=["c1"])
    game.give("start_fight", **SET_UP)
    game.give("advance")
    with pytest.raises(NotNow, match="not waiting for a cut"):
        game.give("cut", cut=CUT, by="m2")


def test_a_step_that_stops_between_two_dice_keeps_the_first():
    game = party(dice="table")
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 9, "attack": 5}, {"count": 9, "attack": 3}])
    game.give("advance", faces=[10])
    opened = next(event for event in game.give("faces", faces=[2]) if event.kind == "chance_opened")
    assert (opened.attacker_face, opened.attack, opened.target) == (10, 3, "c2")


def test_faces_left_over_are_counted():
    game = party(dice="table")
    game.give("start_fight", **SET_UP)
    with pytest.raises(Malformed, match=r"1 left over: this called for 4\."):
        game.give("advance", faces=[*DIA_FAILS, 1])


def test_a_proof_runs_from_the_fights_first_command_to_its_outcome_whatever_is_told_later():
    game = dia_in_trouble()
    assert (game.fight().first, game.fight().settled) == (game.events_of(1)[0].n, game.state.size)
    game.give("end", reason="Dawn.")
    ended = game.state.size
    game.give("narrate", text="What a night.")
    assert (game.fight().settled, game.fight().size) == (ended, game.state.size)


def test_each_fight_has_an_anchor_of_its_own():
    game = party()
    for who in ("c1", "c2"):
        game.give("start_fight", party=[who], zombies=[{"count": 9}])
        throw = next(event for event in game.give("advance") if event.kind == "throw_opened")
        assert follows(bytes.fromhex(throw.link), bytes.fromhex(game.fight().chain.anchor))
    assert game.fight(1).chain.anchor != game.fight(2).chain.anchor


def test_no_deadline_runs_while_a_die_is_awaited():
    game = dia_in_trouble(settings={"wait_seconds": 3_600})
    game.give("rescue", who="c3")
    assert (game.shown()["waiting"]["for"], game.fight().due) == ("faces", None)


def test_orders_that_say_nothing_are_refused():
    with pytest.raises(Malformed, match="at least one of: rescue"):
        party().give("give_orders", character="c1")


def test_an_empty_list_of_faces_is_logged_as_none():
    game = party(dice="table")
    game.give("start_fight", faces=[], **SET_UP)
    assert game.events_of(1)[0].event.faces is None


@pytest.mark.parametrize(
    ("dice", "awaited"), [("table", "the face of a d4"), ("cut", "a player's cut"), ("beacon", "the beacon")]
)
def test_no_reinforcements_come_while_a_die_is_awaited(dice, awaited):
    game = party(dice=dice)
    game.give("start_fight", **SET_UP)
    game.give("advance")
    with pytest.raises(NotNow, match=f"waiting for {awaited}"):
        game.give("reinforce", zombies=[{"count": 1}], reason="The noise.")


def test_a_proofs_settings_cannot_make_a_certain_bite_secret():
    game = party()
    game.state.settings = changed(game.state.settings, secret_bites=True)
    with pytest.raises(Malformed, match="bite_die above 1"):
        game.give("start_fight", **SET_UP)
