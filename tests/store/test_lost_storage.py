"""A database that is gone stops writes and says so, while serving and at the next start."""

import shutil

import psycopg
import pytest

from tests.support.http import Site
from tracker.application.installation import back_up, restore
from tracker.config import MARKER_FILE, SQLITE_FILE
from tracker.store import StoreRefused


def replace(data):
    shutil.copy(data / SQLITE_FILE, data / "copy")
    (data / "copy").replace(data / SQLITE_FILE)


LOSSES = {
    "directory": shutil.rmtree,
    "database": lambda data: (data / SQLITE_FILE).unlink(),
    "log": lambda data: (data / f"{SQLITE_FILE}-wal").unlink(),
    "replaced": replace,
}


@pytest.mark.parametrize("loss", LOSSES)
def test_no_command_is_acknowledged_once_the_storage_is_lost(tmp_path, loss, caplog):
    with Site(tmp_path / "data") as site:
        moderator, client = site.campaign(), site.app.test_client()
        assert client.get("/readyz").status_code == 200
        LOSSES[loss](site.config.data)

        response = moderator.send("POST", "rolls", {"dice": "d6"})
        assert (response.status_code, response.get_json()["error"]["code"]) == (503, "storage_lost")
        assert str(tmp_path) not in response.text
        assert (client.get("/readyz").status_code, client.get("/healthz").status_code) == (503, 200)
        assert "restore the last backup" in caplog.text


@pytest.mark.parametrize("way_out", ["restore", "begin again"])
def test_a_server_does_not_start_empty_where_it_had_a_database(tmp_path, way_out):
    data = tmp_path / "data"
    with Site(data) as site:
        site.campaign()
        back_up(site.config, tmp_path / "backup", lambda *_: None)
    (data / SQLITE_FILE).unlink()
    with pytest.raises(StoreRefused, match="is missing or empty"):
        Site(data)
    assert not (data / SQLITE_FILE).exists()

    if way_out == "restore":
        restore(tmp_path / "backup", data, {}, lambda *_: None, replace=False)
    else:
        (data / MARKER_FILE).unlink()
    with Site(data) as site:
        assert len(site.service.store.campaigns()) == (way_out == "restore")


@pytest.mark.parametrize("way_out", ["restore", "begin again"])
def test_a_server_does_not_start_on_a_postgresql_database_that_was_emptied(tmp_path, postgres, postgres_url, way_out):
    data = tmp_path / "data"
    data.mkdir()
    with Site(data, database_url=postgres_url) as site:
        site.campaign()
        back_up(site.config, tmp_path / "backup", lambda *_: None)
    [marker] = data.glob(f"{MARKER_FILE}-*")
    with psycopg.connect(postgres_url) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    for _ in range(2):
        with pytest.raises(StoreRefused, match=f"has been emptied.*delete .*{marker.name}"):
            Site(data, database_url=postgres_url)
    with postgres.database() as another, Site(data, database_url=another) as site:
        assert site.service.store.campaigns() == []

    if way_out == "restore":
        restore(tmp_path / "backup", data, {"RECKON_DATABASE_URL": postgres_url}, lambda *_: None, replace=False)
    else:
        marker.unlink()
    with Site(data, database_url=postgres_url) as site:
        assert len(site.service.store.campaigns()) == (way_out == "restore")


def test_a_restore_over_a_corrupt_file_keeps_it_and_says_what_to_do(tmp_path):
    with Site(tmp_path / "data") as site:
        back_up(site.config, tmp_path / "backup", lambda *_: None)
    (tmp_path / "data" / SQLITE_FILE).write_bytes(corrupt := b"no database " * 1_000)
    with pytest.raises(StoreRefused, match=r"Nothing was restored: .*not a database\. .* a new directory with --data"):
        restore(tmp_path / "backup", tmp_path / "data", {}, lambda *_: None, replace=True)
    assert (tmp_path / "data" / SQLITE_FILE).read_bytes() == corrupt
