"""Each way for a moderator to pick a victim shows in the flags, and honest play raises none."""

import json
import re
from functools import partial
from pathlib import Path

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import Story, audited
from tests.support.game import Game
from tests.support.party import DIA_FAILS, SET_UP, party
from tracker.audit.report import headline, report
from tracker.audit.verdict import Change
from tracker.rules.campaign import flags
from tracker.rules.events import Event
from tracker.rules.registry import rulebook

EVERYONE = ("c1", "c2", "c3", "c4")


def seated(**campaign):
    """Ana, Ben, Cem and Dia are c1 to c4, and are played by m2 to m5."""
    game = party(**campaign)
    for who in EVERYONE:
        game.give("add_member", name=game.state.characters[who].name, characters=[who])
    return game


def player_of(game, who):
    return next((one.id for one in game.state.members.values() if who in one.characters), "m1")


def finish(game):
    """Each character's own player answers, and stays back."""
    while waiting := game.shown()["waiting"]:
        if waiting["for"] == "rescue":
            game.give("decline", who=waiting["who"][0], by=player_of(game, waiting["who"][0]))
        else:
            game.give("advance")


def skirmish(game):
    """A fight that is played out, and in which everyone has to answer. Use with `sturdy`."""
    game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 30}])
    finish(game)
    return game


def walkover(game):
    game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 1}])
    finish(game)


def sturdy(*, players=True, version=None, **settings):
    game = Game(version=version, settings={"bite_die": 0, **settings})
    for name in ("Ana", "Ben", "Cem", "Dia"):
        who = game.add(name, speed=1, attack=6, defence=1, max_stamina=900)
        if players:
            game.give("add_member", name=name, characters=[who])
    return game


def asking(version=None):
    """Dia has failed to defend herself, and the others are asked."""
    game = seated(dice="table", version=version, settings={"wait_seconds": 60})
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS)
    return game


def counts(flags):
    return {(flag.kind, flag.character): flag.count for flag in flags}


def latest(game, **reader):
    """The flags of the last fight, as the export has them."""
    verdict = audited(game.file(**reader))
    assert verdict.standing == "lawful"
    return counts(verdict.fights[-1].flags)


def lone(game, **reader):
    return audited(game.file(game.state.fights_started, **reader))


def for_all(kind, count=1):
    return {(kind, who): count for who in EVERYONE}


@pytest.mark.parametrize("players", [True, False])
def test_honest_fights_have_no_flag_even_if_the_moderator_is_the_only_user(players):
    game = skirmish(sturdy(players=players, version=1))
    game.give("rest")
    game.give("configure", name="Renamed", members_only=True)
    game.give("ruling", character="c1", name="Anna", reason="A typing error.")
    skirmish(game)
    for verdict in (audited(game.file()), lone(game)):
        assert (verdict.standing, verdict.flags) == ("lawful", [])
        assert list(report(verdict))[:2] == [headline(verdict), "No flags."]
    assert bool(lone(game).unplaced_moves) != players


@pytest.mark.parametrize("dice", ["sealed", "cut", "beacon"])
def test_no_dice_of_the_servers_are_said_to_hold_against_its_owner(dice):
    game = seated(dice=dice)
    game.give("start_fight", **SET_UP)
    said = list(report(lone(game)))
    assert said[0].startswith("The rules have been kept so far. Whoever runs the server could still have chosen")
    assert not any(claim in line for line in said for claim in ("should use", "Nobody could foresee", "All four"))


def test_a_rewind_and_an_end_follow_everyone_into_the_next_fight():
    game = sturdy(version=1)
    game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 30}])
    start = game.state.size
    game.give("advance")
    game.give("rewind", to=start, reason="Again.")
    game.give("end", reason="Again.")
    skirmish(game)
    assert latest(game) == for_all("rewind") | for_all("abandoned")
    assert (lone(game).flags, lone(game).sees_earlier) == ([], False)
    assert "A lone proof cannot see flags from before its fight. The campaign's export can." in report(lone(game))
    assert latest(skirmish(game)) == {}
    assert counts(audited(game.file()).flags) == for_all("rewind") | for_all("abandoned")


def test_a_rewind_takes_back_typed_dice_too_and_one_over_no_dice_is_only_steering():
    game = asking()
    asked = game.state.size
    game.give("decline", who="c1", by="m2")
    game.give("rewind", to=asked, reason="A slip.")
    assert latest(game) == for_all("steered")
    game.give(
        "rewind", to=next(one.n for one in game.records if getattr(one.event, "faces", None)) - 1, reason="Again."
    )
    assert latest(game) == for_all("steered") | for_all("rewind")


def test_a_flag_outlives_a_walkover_and_a_fight_that_was_ended():
    game = sturdy()
    game.give("ruling", character="c4", set={"attack": 5}, reason="A sprain.")
    walkover(game)
    game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 30}])
    while "c4" not in (game.shown()["waiting"].get("who") or ()):
        waiting = game.shown()["waiting"]
        game.give("advance") if waiting["for"] != "rescue" else game.give("pass")
    game.give("decline", who="c4", by="m5")
    game.give("end", reason="Dawn.")
    (flag,) = (one for one in audited(skirmish(game).file()).fights[-1].flags if one.kind == "ruling")
    assert (flag.character, flag.count, flag.earlier, flag.fights_ago) == ("c4", 1, 1, 3)
    assert (flag.changes, flag.reason) == ((Change("attack", 6, 5, "c4"),), "A sprain.")
    assert latest(skirmish(game)) == {}


def test_with_no_player_flags_add_up_and_say_how_long_ago():
    game = sturdy(players=False)
    for attack in (5, 6):
        game.give("ruling", character="c4", set={"attack": attack}, reason="Why not.")
        skirmish(game)
    said = [line.strip() for line in report(audited(skirmish(game).file()))]
    assert "Dia: 2 changes by hand (earlier). The latest was 2 fights ago." in said


@pytest.mark.parametrize("taken", ["seat", "token"])
def test_a_borrowed_seat_cannot_wipe_the_slate(taken):
    game = sturdy()
    game.give("ruling", character="c4", set={"attack": 5}, reason="A sprain.")
    game.give("add_member", name="Dia", characters=["c4"]) if taken == "seat" else game.give(
        "reissue_token", member="m5"
    )
    skirmish(game)
    game.give("change_member", member="m5", characters=["c4"]) if taken == "seat" else game.give(
        "reissue_token", member="m5"
    )
    assert latest(skirmish(game)) == {("ruling", "c4"): 1, ("seat_changed", "c4"): 2}
    assert latest(skirmish(game)) == {}


def away_and_back(game):
    game.give("add_member", name="Ben", characters=["c2"])
    game.give("decline", who="c2", by="m6")
    game.give("change_member", member="m3", characters=["c2"])


def unseated_first(game):
    game.give("add_member", name="Ben")
    for member, characters in (("m3", []), ("m6", ["c2"])):
        game.give("change_member", member=member, characters=characters)
    game.give("decline", who="c2", by="m6")
    game.give("change_member", member="m3", characters=["c2"])


def token_taken(game):
    game.give("reissue_token", member="m3")
    game.give("decline", who="c2", by="m3")


def delegate_imposed(game):
    game.give("delegate", character="c2", to="m2")
    game.give("decline", who="c2", by="m2")


def played_by_the_moderator(game):
    game.give("decline", who="c2")
    game.give("give_orders", character="c2", rescue="ask", by="m3")


def second_moderator(game):
    game.give("change_member", member="m4", role="moderator")
    game.give("give_orders", character="c2", rescue="ask", by="m3")
    game.give("decline", who="c2", by="m4")


def made_an_npc(game):
    game.give("give_orders", character="c2", rescue="ask", by="m3")
    game.give("ruling", character="c2", set={"npc": True}, reason="For now.")
    game.give("decline", who="c2")


def answer_dropped(game):
    game.now += 61
    game.give("timeout", by="timeout")


@pytest.mark.parametrize(
    ("cheat", "flags"),
    [
        (away_and_back, {("seat_changed", "c2"): 2}),
        (token_taken, {("seat_changed", "c2"): 1}),
        (delegate_imposed, {("played_by_another", "c2"): 1}),
        (played_by_the_moderator, {("played_by_another", "c2"): 1}),
        (second_moderator, {("played_by_another", "c2"): 1}),
        (made_an_npc, {("ruling", "c2"): 1, ("played_by_another", "c2"): 1}),
        (answer_dropped, for_all("timed_out")),
        (lambda game: game.give("pass"), for_all("steered")),
        (lambda game: game.give("deadline", seconds=1), for_all("steered")),
    ],
)
def test_a_cheat_within_a_fight_shows_in_the_export_and_in_the_lone_proof(cheat, flags):
    game = asking()
    cheat(game)
    game.give("give_orders", character="c1", rescue="never", by="m2")
    assert latest(game) == counts(lone(game).flags) == flags


def test_a_seat_that_is_emptied_first_has_still_changed_hands():
    game = asking(version=1)
    unseated_first(game)
    game.give("give_orders", character="c1", rescue="never", by="m2")
    assert (latest(game), counts(lone(game).flags)) == ({("seat_changed", "c2"): 3}, {("seat_changed", "c2"): 1})


def test_a_players_own_delegate_is_named_and_no_flag_until_their_token_is_taken():
    game = asking()
    game.give("reissue_token", member="m3", by="m3")
    game.give("delegate", character="c2", to="m2", by="m3")
    game.give("decline", who="c2", by="m2")
    assert latest(game) == counts(lone(game).flags) == {}
    assert "  - Ben was played by a delegate, Ana." in report(audited(game.file()))
    game.give("reissue_token", member="m2")
    assert latest(game) == {("seat_changed", "c1"): 1, ("seat_changed", "c2"): 1}


@pytest.mark.parametrize(
    ("command", "args", "flags"),
    [
        ("configure", {"settings": {"bite_die": 900}}, for_all("ruling")),
        ("configure", {"dice": "sealed"}, {}),
        ("rest", {"characters": ["c1", "c2", "c3"]}, {("steered", "c4"): 1}),
        ("rest", {"characters": list(EVERYONE)}, {}),
        ("give_orders", {"character": "c4", "rescue": "auto"}, {("played_by_another", "c4"): 1}),
        ("ruling", {"character": "c4", "infection_hours": 90, "reason": "A scratch."}, {("ruling", "c4"): 1}),
        ("secret_ruling", {"character": "c4", "infection_hours": 90, "reason": "Hush."}, {("ruling", "c4"): 1}),
        ("revoke_token", {"member": "m5"}, {("seat_changed", "c4"): 1}),
        ("change_member", {"member": "m5", "name": "Dee"}, {}),
    ],
)
def test_what_is_done_between_fights_shows_in_the_next(command, args, flags):
    game = sturdy()
    game.give(command, **args)
    game.give("start_fight", **SET_UP)
    assert latest(game) == latest(game, member=None) == flags


def test_a_fight_that_is_kept_open_does_not_hide_a_missed_rest():
    game = sturdy()
    game.give("start_fight", party=["c4"], zombies=[{"count": 1}])
    game.give("rest")
    finish(game)
    walkover(game)
    assert latest(game) == {("steered", "c4"): 1}


@pytest.mark.parametrize("seats", [[], ["c1", "c2", "c3"]])
def test_the_moderators_own_characters_may_not_help_everyone_but_one(seats):
    game = sturdy(players=False)
    game.give("change_member", member="m1", characters=seats)
    game.give("add_member", name="Dia", characters=["c4"])
    game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 30}])
    while waiting := game.shown()["waiting"]:
        who = waiting["who"][0] if waiting["for"] == "rescue" else None
        helps = who and who != "c4" and game.fight().board.chance.target != "c4"
        game.give("rescue" if helps else "decline", who=who, by=player_of(game, who)) if who else game.give("advance")
    assert list(latest(game)) == [("steered", "c4")]


def test_new_orders_for_the_moderators_own_character_steer_a_fight_that_has_players():
    game = sturdy(players=False)
    game.give("add_member", name="Dia", characters=["c4"])
    game.give("give_orders", character="c1", rescue="auto")
    game.give("start_fight", **SET_UP)
    assert latest(game) == {}
    game.give("give_orders", character="c1", rescue="never")
    assert latest(game) == {("steered", "c4"): 1}


def test_a_rescue_against_its_orders_by_the_moderators_character_steers_the_other_players():
    game = party(dice="table")
    for who in ("c1", "c2", "c4"):
        game.give("add_member", name=who, characters=[who])
    game.give("give_orders", character="c3", rescue="never")
    game.give("start_fight", **SET_UP)
    game.give("advance", faces=DIA_FAILS)
    game.give("rescue", who="c3")
    assert latest(game) == {("steered", "c1"): 1, ("steered", "c2"): 1}


def with_a_medic(**dia):
    """Ana is an NPC with bandages. Ben and Dia are hurt, Cem is not, and the three have players."""
    game = Game("d20")
    game.add("Ana", npc=True, items={"bandage": 3})
    for name, sheet in (("Ben", {"life": 60}), ("Cem", {}), ("Dia", {"life": 60, **dia})):
        game.give("add_member", name=name, characters=[game.add(name, **sheet)])
    return game


def meet_a_shambler(game, party=EVERYONE):
    game.give("start_fight", party=list(party), enemies=[{"kind": "shambler"}], first="party")
    return game


def test_an_npcs_item_for_one_steers_those_who_are_hurt_and_get_none():
    game = with_a_medic()
    game.give("use_item", character="c1", item="bandage")
    game.give("use_item", character="c1", item="bandage", target="c2")
    assert latest(meet_a_shambler(game)) == {("steered", "c4"): 1}
    game.give("use", who="c1", item="bandage", target="c2")
    assert latest(game) == {("steered", "c4"): 2}


@pytest.mark.parametrize(
    ("move", "args", "flags"),
    [
        ("flee", {"then": "leave"}, {("steered", "c4"): 1}),
        ("attack", {"target": "e1", "weapon": "fists"}, {}),
    ],
)
def test_an_npc_who_runs_steers_those_who_stay(move, args, flags):
    game = meet_a_shambler(with_a_medic(), ("c1", "c4"))
    game.give(move, who="c1", **args)
    assert latest(game) == flags


def test_a_skipped_turn_is_a_flag_for_whoever_has_a_player_whatever_the_sheet_says():
    game = meet_a_shambler(with_a_medic(npc=True), ("c1", "c4"))
    game.give("advance")
    assert latest(game) == {("steered", "c4"): 1}


def test_an_aimed_attack_a_skipped_turn_and_a_new_weapon_are_steering():
    game = Game("d20")
    for name in ("Ana", "Ben"):
        game.give("add_member", name=name, characters=[game.add(name)])
    game.give("start_fight", party=["c1", "c2"], enemies=[{"kind": "shambler", "count": 1}], first="party")
    game.give("protect", who="c1", by="m2")
    game.give("advance")
    assert latest(game) == counts(lone(game).flags) == {("steered", "c2"): 1}
    weapon = game.fight().board.enemy_sheets["e1"].weapons[0].name
    game.give("attack", who="e1", target="c2", weapon=weapon)
    assert latest(game) == {("steered", "c2"): 2}
    game.give("define_weapon", name="axe2", damage="1d6")
    assert counts(audited(game.file()).flags) == {("steered", "c1"): 1, ("steered", "c2"): 3}


def test_a_withheld_check_is_a_flag_only_in_the_file_that_withholds_it():
    game = skirmish(sturdy(secret_bites=True, bite_die=1_000))
    assert latest(game) == {}
    assert set(latest(game, member="m5")) == {("unchecked_secret", who) for who in ("c1", "c2", "c3")}
    stranger = lone(game, member=None)
    assert sum(flag.count for flag in stranger.flags) == stranger.pending > 0
    assert {(flag.earlier, flag.fights_ago) for flag in stranger.flags} == {(0, 0)}


def test_an_export_has_the_lowest_standing_and_lists_each_fight():
    game = sturdy()
    walkover(game)
    forger = Forger(skirmish(game))
    verdict = audited(forger.changed(forger.find("rescue_declined"), target="c9"))
    assert (verdict.standing, [fight.standing for fight in verdict.fights]) == ("failed", ["lawful", "failed"])
    assert "  - Fight 1, sealed dice: lawful, with no flags." in report(verdict)


def test_a_file_that_the_campaign_did_not_sign_flags_nobody():
    game = asking()
    game.give("end", reason="Dawn.")
    verdict = audited(game.file(1).replace(b"Dawn", b"Dusk"))
    assert (verdict.standing, verdict.flags, verdict.fights) == ("failed", [], [])


def test_namesakes_are_told_apart():
    game = seated(dice="cut")
    game.give("add_member", name="B\u0435n")
    game.give("ruling", character="c3", name="dia", set={"attack": 1}, reason="A twin.")
    game.give("start_fight", **SET_UP)
    game.give("advance")
    game.give("cut", by="m6", cut="5a" * 16)
    verdict = audited(game.file())
    assert verdict.names.items() >= {"m3": "Ben #3", "m6": "B\u0435n #6", "c3": "dia (c3)", "c4": "Dia (c4)"}.items()
    assert "  - dia (c3): 1 change by hand." in report(verdict)
    assert any("cut by B\u0435n #6 with" in line for line in report(verdict))


@pytest.mark.parametrize(
    "forged",
    [
        b'"command":"end"',
        b'"command":"reinforce"',
        b'"command":"nothing"',
        b'"command":7',
        b'"command":"add_member","discretion":"pass"',
        b'"command":"add_member","discretion":"enemy_ruling"',
    ],
)
def test_a_lone_proof_survives_nonsense_outside_its_fight(forged):
    game = asking()
    away_and_back(game)
    assert audited(game.file(1).replace(b'"command":"add_member"', forged)).checks["log"] == "failed"


@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_the_fold_reads_nothing_that_several_cores_or_a_projection_skip(rules):
    book = rulebook(rules)
    telling = {kind for kind, event in book.events.items() if event.conduct is not Event.conduct}
    source = "".join(path.read_text() for path in Path(flags.__file__).parent.glob("*.py"))
    named = set(re.findall(r'"([a-z]+_[a-z]+)"', source)) & book.events.keys()
    assert telling and named and not (named | telling) & book.inert


@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_a_lone_proof_raises_no_kind_of_seat_flag_that_the_export_does_not(rules):
    story = Story(rules, "sealed", 3)
    story.play(150)
    verdict = audited(story.game.file())
    assert json.loads("".join(verdict.json_pieces())) == verdict.as_json()
    whole, of_seats = set(counts(verdict.flags)), partial(filter, lambda one: one[0] != "steered")
    assert whole
    for fight in verdict.fights:
        assert set(of_seats(counts(audited(story.game.file(fight.fight)).flags))) <= whole
