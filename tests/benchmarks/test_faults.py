"""Short forms of the fault drills. Each raises if a command is lost or doubled, or a read is wrong."""

from contextlib import closing

import pytest
from click.testing import CliRunner

from benchmarks.faults import __main__ as script
from benchmarks.faults import drills
from benchmarks.faults.client import Broken, Client
from benchmarks.faults.load import set_table, settle
from tracker.store.postgres import CONNECTION_PATIENCE

SET_UP = 4


def test_sixteen_clients_race_on_one_fight_through_two_servers(database_url):
    assert drills.race(database_url, commands_each=5).acknowledged == SET_UP + 16 * 5


def test_a_killed_server_loses_nothing_that_it_acknowledged(database_url):
    assert drills.kill(database_url, rounds=3).acknowledged > SET_UP * drills.CLIENTS


def test_play_goes_on_by_itself_after_postgresql_comes_back(own_postgres):
    # A shorter outage is waited out, and no client sees it.
    assert drills.postgres_outages(own_postgres, seconds=CONNECTION_PATIENCE * 2).refused > 0


def test_nothing_that_befalls_redis_stops_a_command():
    assert drills.redis_outages(None, seconds=0.3).refused == 0


def test_the_reckoning_notices_a_command_too_many_or_too_few():
    with drills.server() as server, closing(Client(server.port)) as client:
        campaign = set_table(client)
        settle(client, campaign)
        receipts = campaign.receipts
        for campaign.receipts in (receipts[:-1], receipts + receipts[-1:]):
            with pytest.raises(Broken):
                settle(client, campaign)


def test_a_large_disk_is_never_filled(tmp_path, monkeypatch):
    monkeypatch.setattr(script, "LARGEST_DISK", 0)
    result = CliRunner().invoke(script.main, ["--small-disk", str(tmp_path), "--only", "no such drill"])
    assert (result.exit_code, "would be filled up" in result.output) == (2, True)
