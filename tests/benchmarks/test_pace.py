"""The short form of the count of waits."""

from click.testing import CliRunner

from benchmarks.pace import WAYS, main, most, play


def test_orders_wait_for_a_player_once_a_round_at_most_and_change_no_outcome():
    counts = {way.name: [play(way, seed) for seed in range(2)] for way in WAYS}
    assert all(most(counts[way.name]) <= 1 for way in WAYS if way.version == 2)
    for by_hand, by_orders in (("asked each time", "`auto`"), ("asked at each hit", "`at_once`")):
        old, new = counts[f"version 1, {by_hand}"], counts[f"version 2, {by_orders}"]
        assert most(old) > 1
        assert [one.end for one in old] == [one.end for one in new]


def test_it_prints_a_row_for_each_way():
    run = CliRunner().invoke(main, ["--fights", "1"])
    assert run.output.count("| version") == len(WAYS)
