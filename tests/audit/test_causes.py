"""The values that a verdict gives for a choice or a flag, and whom it names with them."""

import pytest

from projections.telling.names import for_people
from tests.audit.stories import audited
from tests.audit.tables import SHEET, begun, fought, table
from tests.audit.test_flags import asking, counts, lone
from tests.audit.test_particulars import causes, enrol
from tests.rules.campaign.refusals import WHY, kinds
from tests.rules.campaign.test_sealing import SET_UP, seal
from tests.rules.d20.table import Table
from tracker.audit.slates import Occasion
from tracker.audit.verdict import Change, Flag
from tracker.audit.wording import change_told, flag_lines
from tracker.language.phrases import in_english


def last_choice(game):
    return audited(game.file()).discretion[-1]


@pytest.mark.parametrize(
    ("ruling", "changes"),
    [
        ({"infection_hours": 5}, [("infection_hours", None, 5)]),
        ({"cure": True}, [("cure", None, True)]),
        ({"fate": "retired"}, [("fate", None, "retired")]),
        ({"set": {"stamina": 30}}, [("stamina", 40, 30)]),
        ({"set": {"speed": 4, "attack": 5}}, [("attack", 3, 5), ("speed", 3, 4)]),
    ],
    ids=str,
)
def test_a_ruling_lists_each_value_before_and_after(ruling, changes):
    game = table()
    game.give("ruling", character="c1", **ruling, **WHY)
    assert last_choice(game).changes == tuple(Change(*change, "c1") for change in changes)


def test_a_repair_is_a_change_by_hand():
    game = table()
    game.give("ruling", character="c1", set={"max_armour": 4, "armour": 0}, **WHY)
    game.give("repair", character="c1", points=3, reason="Tape.")
    assert causes(game) == {("c1", "ruling"): ("Tape.", Change("armour", 0, 3, "c1"))}


def test_forming_a_group_changes_no_value_by_hand():
    game = table()
    game.give("form_group", name="Scouts", characters=["c2"])
    assert (last_choice(game).kind, last_choice(game).changes) == ("groups", ())


def test_a_ruling_on_an_enemy_and_a_change_of_place_steer_everyone_in_the_fight():
    game = Table().start({}, first="party")
    game.add("Elsewhere")
    game.give("place", place={"noise": True}, **WHY)
    assert causes(game) == {("c1", "steered"): (WHY["reason"], Change("noise", None, True))}
    game.rule("e1", life=1)
    ((flag, (_, change)),) = causes(game).items()
    assert (flag, change.field, change.after, change.who) == (("c1", "steered"), "life", 1, "e1")


def test_a_skipped_turn_names_those_who_were_passed_over():
    game = Table().start([{}, {}], first="party")
    game.give("add_member", name="Paula", characters=["c2"])
    game.give("advance")
    assert causes(game) == {("c2", "steered"): ("", Change("passed_over", None, True, "c2"))}


def test_a_deadline_that_passes_over_npcs_alone_names_the_one_attacked():
    game = asking()
    for who, member in (("c1", "m2"), ("c2", "m3"), ("c3", "m4")):
        game.give("change_member", member=member, characters=[])
        game.give("ruling", character=who, set={"npc": True}, **WHY)
    game.now += 61
    game.give("timeout", by="timeout")
    assert causes(game)["c4", "timed_out"] == ("", Change("target", None, True, "c4"))


def test_a_choice_in_few_words_names_its_character_once_and_has_its_typed_faces():
    game = asking()
    game.give("rescue", who="c1", faces=[1])
    game.give("configure", name="Renamed")
    *_, rescue, configure = audited(game.file()).discretion
    assert rescue.what == "rescue for Ana (faces 1)"
    assert configure.what == "configure (name Renamed)"


def test_a_choice_in_few_words_keeps_an_id_that_it_has_no_name_for():
    game = Table().start({}, first="enemies")
    game.give("attack", who="e1", target="c1", weapon=game["e1"]["weapons"][0]["name"])
    assert last_choice(game).what.endswith(", who e1)")


@pytest.mark.parametrize(
    ("change", "english", "german"),
    [
        (Change("rescue", None, "never"), "never", "nie"),
        (Change("description", None, "never"), "never", "never"),
        (Change("description", None, "c1"), "c1", "c1"),
    ],
    ids=str,
)
def test_a_users_text_is_taken_for_no_word_of_the_rules_and_for_no_id(change, english, german):
    told = change_told(change, audited(table().file()))
    assert (in_english(told).split()[-1], for_people("de").words(told).split()[-1]) == (english, german)


def test_a_proof_shows_the_flags_that_a_newcomer_brings_and_counts_none_twice_when_they_return():
    game = table()
    game.give("ruling", character="c2", set={"speed": 4}, **WHY)
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("reinforce", party=["c2"], **WHY)
    game.give("withdraw", who="c2", **WHY)
    game.give("acknowledge", by="m3", character="c2", through=game.state.size)
    game.give("reinforce", party=["c2"], **WHY)
    assert counts(lone(game).flags) == {("ruling", "c2"): 1, ("steered", "c1"): 3, ("steered", "c2"): 3}


@pytest.mark.parametrize("version", [1, 2])
def test_a_flag_names_a_player_who_got_their_seat_after_it(version):
    game = table(version=version)
    game.give("start_fight", party=[who := game.add("Cem", **SHEET)], zombies=[{"count": 8}])
    game.give("ruling", character=who, set={"speed": 4}, **WHY)
    game.give("add_member", name="Rui", characters=[who])
    for file in (game.file(), game.file(1, through=game.state.size)):
        assert [flag.player for flag in audited(file).fights[0].flags] == ["m4"]


def test_delegates_are_named_in_one_order_whoever_came_first():
    game = table()
    game.give("add_member", name="Rui")
    for member in ("m4", "m3"):
        game.give("delegate", by="m2", character="c1", to=member)
        game.give("give_orders", by=member, character="c1", rescue="ask")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    assert game.records[game.fight().first].event.sheets[0].slate.prepared_by == ("m3", "m4")
    assert [one.member for one in audited(game.file()).delegates] == ["m3", "m4"]


def test_an_export_counts_the_withheld_checks_and_no_withheld_ruling():
    game = fought(version=1, settings={"secret_bites": True, "bite_die": 2})
    game.give("secret_ruling", character="c1", cure=True, **WHY)
    verdict = audited(game.file(member=None))
    checks = sum(record.event.kind == "bite_checked" for record in game.records)
    assert sum(flag.count for flag in verdict.flags if flag.kind == "unchecked_secret") == checks > 0
    assert verdict.sees_earlier


def test_a_moderator_with_no_key_is_no_signer():
    game = begun()
    game.give("give_orders", character="c1", rescue="ask")
    assert audited(game.file()).signers == []


def test_a_player_with_a_key_is_a_signer_from_the_start_of_the_fight():
    game = table()
    key = enrol(game, "m2")
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    assert [signer[:3] for signer in lone(game).signers] == [("c1", "m2", key.key)]


def test_a_moderators_key_is_recorded_only_with_what_it_could_sign():
    game = table()
    key = game.keys["m1"] = enrol(game, "m1")
    game.give("start_fight", party=["c1"], zombies=[{"count": 8}])
    game.give("give_orders", character="c1", rescue="ask")
    game.give("end", **WHY)
    given = [one.event.key for one in game.events_of(1) if one.event.kind == "command_given"]
    assert (given, lone(game).standing) == ([None, key.key, None], "lawful")


def test_only_the_fight_that_opened_a_seal_is_said_to_be_prepared_and_only_by_a_whole_file():
    game = table()
    game.add("Guide", npc=True, **SHEET)
    game.give("start_fight", **SET_UP)
    game.give("end", **WHY)
    assert not any("A seal shows" in limit for limit in audited(game.file()).limits)
    game.give("start_fight", **SET_UP, opening=seal(game))
    verdict = audited(game.file())
    starts = [one["sentence"] for one in verdict.as_json()["discretion"] if one["command"] == "start_fight"]
    assert ["was prepared" in sentence for sentence in starts] == [False, True]
    assert any("A seal shows" in limit for limit in verdict.limits)
    assert audited(game.file().replace(b'"checkpoint":"reckon', b'"checkpoint":"wreck')).prepared == {}


def test_the_hit_that_follows_a_ruling_is_no_part_of_it():
    game = asking()
    for who in ("c1", "c2", "c3"):
        events = game.give("ruling", character=who, set={"stamina": 0}, **WHY)
    assert "hit_landed" in kinds(events)
    assert last_choice(game).changes == (Change("stamina", 20, 0, "c3"),)


def test_the_age_of_an_npcs_flags_is_that_of_the_latest():
    old, new = (
        Flag(kind, "c1", 1, n, "Ana", None, 1, ago, *Occasion())
        for kind, n, ago in (("rewind", 5, 7), ("ruling", 9, 2))
    )
    (line,) = flag_lines([old, new], [], audited(table().file()))
    assert in_english(line).endswith("The latest was 2 fights ago.")
