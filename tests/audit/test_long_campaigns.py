"""What a big export needs: forgetting, several cores, and a walk through it."""

import io
from functools import partial

import pytest

from tests.audit.forger import Forger
from tests.audit.stories import Story, audited
from tests.audit.tables import fought, play_round
from tests.support.game import Game
from tests.support.relay import check_our_beacon
from tracker.audit import archive, examine
from tracker.audit.parallel import Doubt, examine_in_parallel, shared_steps
from tracker.audit.walk import Fault, walk
from tracker.fairness.dice import THROWS
from tracker.fairness.logfile import LogFile
from tracker.keys import check_ed25519

SHARED = partial(shared_steps, cores=2, stretch_bytes=3_000)


@pytest.fixture(scope="module", params=[("horde", "beacon"), ("d20", "cut")], ids=str)
def game(request):
    return Story(*request.param, seed=4).play(300)


def test_several_cores_give_the_verdict_of_one(game):
    file, receipt = game.file(member="m2"), game.checkpoint().receipt()
    shared = examine(io.BytesIO(file), [receipt], check_beacon=check_our_beacon, player=SHARED).verdict(check_ed25519)
    assert shared == audited(file, receipt)
    assert shared.ok and shared.pending and shared.throws
    assert "rewind" in {choice.kind for choice in shared.discretion}


def test_a_forgery_that_the_fold_passes_over_is_found_by_a_worker_and_named_by_one_core(game):
    forger = Forger(game)
    last_die = max(index for index, event in enumerate(forger.events) if event["kind"] == "die_rolled")
    forged = forger.changed(last_die, face=0)
    with pytest.raises(Doubt):
        examine(io.BytesIO(forged), player=SHARED)
    found = examine_in_parallel(lambda: io.BytesIO(forged), cores=2, check_beacon=check_our_beacon)
    assert found.verdict(check_ed25519) == audited(forged)
    assert found.fault.n == last_die + 1


def test_a_forgery_that_breaks_the_fold_gets_the_verdict_of_one_core(game):
    forger = Forger(game)
    forged = forger.changed(forger.find("fight_started"), sheets=7)
    found = examine_in_parallel(lambda: io.BytesIO(forged), cores=2, check_beacon=check_our_beacon)
    assert found.verdict(check_ed25519) == audited(forged)
    assert found.fault


def test_packing_and_forgetting_old_fights_changes_no_verdict(game, monkeypatch):
    files = [game.file(fight, member=None) for fight in (None, 1, 2)]
    roomy = list(map(audited, files))
    monkeypatch.setattr(archive, "_LOOSE_BYTES", 0)
    monkeypatch.setattr(archive, "_LOOSE_FIGHTS", 0)
    assert list(map(audited, files)) == roomy


def test_a_fight_can_be_narrated_long_after_it_was_shelved():
    game = fought()
    for _ in range(40):
        game.give("start_fight", party=["c1"], zombies=[{"count": 1}])
        game.give("end", reason="It wanders off.")
    game.give("narrate", fight=1, who="c1", text="I remember that night.")
    assert audited(game.file()).checks["rules"] == "proved"


def test_free_rolls_pass_from_one_chain_to_the_next():
    game = fought()
    for _ in range(THROWS + 1):
        game.give("roll", dice="d6")
    assert [record.event.kind for record in game.records].count("chain_committed") == 3
    assert audited(game.file()).checks["dice"] == "proved"


def test_the_longest_lines_that_the_rules_allow_are_audited():
    game, name = Game("d20"), "🧟" * 100
    items, weapon = {f"i{number:031}": 999 for number in range(100)}, "w" * 32
    game.give("define_weapon", name=weapon, damage="1d6", ranged=True)
    for item in items:
        game.give("define_item", name=item, life=1)
    weapons = [{"name": weapon, "ammo": 999}] * 30
    game.give("import_characters", characters=[{"name": name, "weapons": weapons, "items": items}] * 1_000)
    enemy = {"kind": "raider", "label": name, "weapons": weapons[:10], "items": dict(list(items.items())[:10])}
    game.give("start_fight", party=[f"c{number + 1}" for number in range(200)], enemies=[{**enemy, "count": 1_000}])
    game.give("rewind", to=game.state.size, reason="To write the whole fight in one event.")
    file = game.file()
    assert max(map(len, file.splitlines())) > 5_000_000
    assert audited(file).checks["rules"] == "proved"


def test_a_walk_ends_in_the_state_that_the_server_has(game):
    moments = list(walk(LogFile(io.BytesIO(game.file()))))
    assert [moment.record for moment in moments] == game.records
    assert moments[-1].campaign == game.state
    for number in range(1, game.state.fights_started + 1):
        *_, last = walk(LogFile(io.BytesIO(game.file(number, through=game.state.size))))
        assert last.fight == game.fight(number)


def test_a_walk_stops_before_a_forged_command():
    game = fought(rounds=0)
    game.give("start_fight", party=["c1", "c2"], zombies=[{"count": 8}])
    play_round(game)
    forger, told = Forger(game, 2), []
    with pytest.raises(Fault):
        for moment in walk(LogFile(io.BytesIO(forger.changed(forger.find("stamina_changed"), after=1)))):
            told.append(moment.record.event.kind)
    assert told == ["command_given", "fight_started", "sides_formed"]
