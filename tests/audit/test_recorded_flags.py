"""From version 2 on, a joining records the flags that stand, and a player can acknowledge them."""

import pickle

import pytest

from tests.audit.stories import Story, audited
from tests.audit.test_flags import EVERYONE, counts, for_all, latest, lone, sturdy
from tracker.audit.report import caveats
from tracker.rules.refusal import Malformed, NotNow, NotYours
from tracker.rules.slates import StandingFlag

RULED = {("ruling", "c4"): 1}


def rule(game):
    game.give("ruling", character="c4", set={"speed": game.state.sheet("c4").speed + 1}, reason="A gift.")
    return next(record.n for record in reversed(game.records) if record.event.kind == "command_given")


def start(game):
    return game.give("start_fight", party=list(EVERYONE), zombies=[{"count": 30}])[0]


def acknowledge(game, by="m5", through=None):
    game.give("acknowledge", character="c4", through=through or game.state.size, by=by)


def test_a_lone_proof_shows_the_flags_that_its_fight_recorded():
    game = sturdy()
    n = rule(game)
    dia = start(game).sheets[3].slate
    assert (dia.player, dia.flags) == ("m5", (StandingFlag(kind="ruling", count=1, n=n, fights_ago=0),))
    verdict = lone(game)
    assert [(one.kind, one.character, one.earlier, one.n, one.player) for one in verdict.flags] == [
        ("ruling", "c4", 1, n, "m5")
    ]
    assert verdict.sees_earlier and not any("lone proof" in line for line in caveats(verdict))


def test_version_1_records_nothing_and_its_flags_survive_the_upgrade():
    game = sturdy(version=1)
    rule(game)
    start(game)
    game.give("end", reason="Late.")
    assert b'"slate"' not in game.file()
    game.upgrade()
    start(game)
    assert counts(lone(game).flags) == latest(game) == RULED | for_all("abandoned") | for_all("steered")


def test_a_host_who_records_a_clean_slate_fails_the_exports_audit():
    game = sturdy()
    clean = game.state.characters["c4"].slate
    rule(game)
    game.state.update("c4", slate=clean)
    start(game)
    verdict = audited(game.file())
    assert (verdict.checks["rules"], verdict.problems[0].n) == ("failed", game.fight().first + 1)


def test_an_acknowledgement_clears_only_what_the_player_saw():
    game = sturdy()
    seen = rule(game)
    game.give("rest", characters=["c1", "c2", "c3"])
    acknowledge(game, through=seen)
    start(game)
    assert counts(lone(game).flags) == latest(game) == {("steered", "c4"): 1}


def test_a_flag_raised_again_behind_the_players_back_stays():
    game = sturdy()
    seen = rule(game)
    rule(game)
    acknowledge(game, through=seen)
    start(game)
    assert counts(lone(game).flags) == {("ruling", "c4"): 2}


def test_an_acknowledgement_takes_nothing_from_the_fight_that_is_under_way():
    game = sturdy()
    rule(game)
    start(game)
    acknowledge(game)
    rule(game)
    assert counts(lone(game).flags) == latest(game) == {("ruling", "c4"): 2}


def test_nobody_else_acknowledges_and_nobody_does_it_in_advance():
    game = sturdy()
    rule(game)
    game.give("delegate", character="c4", to="m2", by="m5")
    for by in ("m1", "m2", "m3"):
        with pytest.raises(NotYours):
            acknowledge(game, by)
    with pytest.raises(Malformed):
        acknowledge(game, through=game.state.size + 1)


@pytest.mark.parametrize("by_token", [False, True])
def test_a_second_account_or_a_taken_token_cannot_acknowledge(by_token):
    game = sturdy()
    rule(game)
    game.give("reissue_token", member="m5") if by_token else game.give("add_member", name="Dia", characters=["c4"])
    with pytest.raises(NotNow):
        acknowledge(game, "m5" if by_token else "m6")


def test_a_second_account_that_is_seated_first_wipes_nothing():
    game = sturdy(players=False)
    rule(game)
    game.give("add_member", name="Puppet", characters=["c4"])
    acknowledge(game, "m2")
    game.give("add_member", name="Dia", characters=["c4"])
    start(game)
    assert counts(lone(game).flags) == RULED | {("seat_changed", "c4"): 1}


def test_a_fight_whose_notes_are_gone_can_be_rewound_and_is_flagged():
    game = sturdy()
    start(game)
    size = game.state.size
    game.give("end", reason="Late.")
    other = game.add("Eve", speed=1, attack=6, defence=1, max_stamina=900)
    for _ in range(9):
        game.give("start_fight", party=[other], zombies=[{"count": 30}])
        game.give("end", reason="Late.")
    assert len(game.state.flag_notes.fights) == 5
    game.give("rewind", fight=1, to=size, reason="Again.")
    assert counts(audited(game.file()).fights[0].flags) == for_all("abandoned") | for_all("rewind")
    assert game.folded() == game.state


@pytest.mark.parametrize("rules", ["horde", "d20"])
def test_a_proof_a_snapshot_and_the_events_agree_with_the_export(rules):
    story = Story(rules, "sealed", 3)
    story.play(150)
    game = story.game
    assert game.folded() == game.state == pickle.loads(pickle.dumps(game.state))
    assert game.book.revive_state(game.book.dump_state(game.state)) == game.state
    fights = audited(game.file()).fights
    assert any(flag.earlier for fight in fights for flag in fight.flags)
    for fight in fights:
        earlier = [
            {(flag.kind, flag.character): flag.earlier for flag in flags if flag.earlier}
            for flags in (fight.flags, audited(game.file(fight.fight)).flags)
        ]
        assert earlier[0] == earlier[1]
