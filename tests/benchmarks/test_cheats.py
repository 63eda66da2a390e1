"""The short form of the benchmark of cheats: one fight for each strategy and game."""

from dataclasses import replace

import pytest
from click.testing import CliRunner

from benchmarks.cheats.__main__ import main
from benchmarks.cheats.scenes import GAMES
from benchmarks.cheats.strategy import Limit, every_strategy
from benchmarks.cheats.trials import bench_in
from tracker.rules.campaign.flags.fold import Flags
from tracker.rules.registry import rulebook


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with bench_in(tmp_path_factory.mktemp("cheats"), fights=1) as bench:
        yield bench


@pytest.fixture(scope="module")
def results(bench):
    """Under version 1 each strategy plays every game; under version 2, which raises flags by the same fold, one."""
    every = every_strategy()
    first = [bench.run(one, game) for one in every for game in one.games]
    later = [one for one in every if one.scene.version == 1]
    return first + [bench.run(one, one.games[index % len(one.games)], 2) for index, one in enumerate(later)]


def test_no_cheat_leaves_a_clean_verdict_and_honest_play_has_no_flag(bench, results):
    assert [fault for result in (*results, *bench.honest_results()) for fault in result.faults()] == []


def test_whoever_chooses_the_dice_gets_the_victim_and_is_no_more_than_lawful(results):
    trials = [trial for one in results if one.strategy.limit is Limit.HOSTS_DICE for trial in one.trials]
    assert {(trial.bitten, trial.verdict["standing"]) for trial in trials} == {(True, "lawful")}


@pytest.mark.parametrize("game", GAMES)
def test_every_command_of_a_moderators_is_tried_by_some_strategy(results, game):
    tried = {command for one in results if one.game == game for trial in one.trials for command in trial.commands}
    assert {name for name, kind in rulebook(game).logged.items() if kind.giver == "moderator"} - tried == set()


def test_a_limit_that_is_not_declared_is_a_fault(results):
    excused = next(one for one in results if one.strategy.name == "Send Dia in with one ally")
    assert list(replace(excused, strategy=replace(excused.strategy, limit=None)).faults())


def test_the_command_fails_when_a_flag_is_missing(monkeypatch):
    monkeypatch.setattr(Flags, "_ruling", lambda *_: None)
    run = CliRunner().invoke(main, ["--fights", "1", "--only", "by a secret ruling"])
    assert run.exit_code == 1
    assert "the top of the verdict is clean" in run.output
