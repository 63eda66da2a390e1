"""The short form of the cheats against a witness."""

from click.testing import CliRunner

from benchmarks.cheats.witnessed.__main__ import main
from benchmarks.cheats.witnessed.strategies import STRATEGIES
from benchmarks.cheats.witnessed.table import WitnessedTable


def test_no_strategy_changes_a_blind_fight_unflagged():
    run = CliRunner().invoke(main, ["--fights", "1"], catch_exceptions=False)
    assert run.exit_code == 0, run.output
    assert all(run.output.count(name) == 2 for name in STRATEGIES)


def test_it_fails_against_a_witness_that_forgets(monkeypatch):
    def forgetful(table, backup):
        restore(table, backup)
        table.home.store.clear(table.id)
        table.give("rolls", dice="d6")

    restore = WitnessedTable.restore
    monkeypatch.setattr(WitnessedTable, "restore", forgetful)
    run = CliRunner().invoke(main, ["--fights", "2", "--game", "horde", "--only", "restore until"])
    assert run.exit_code == 1 and "no flag names her" in run.output
