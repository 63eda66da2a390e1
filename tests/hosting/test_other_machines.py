"""Machines and databases that are set up otherwise than the one that runs the tests."""

import io
import sqlite3
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from projections.engine import redis_link
from tests.support.http import HOST_TOKEN, Site
from tests.support.party import SET_UP, seated
from tracker import keys, owner_only
from tracker.application.installation import back_up, restore
from tracker.config import ConfigError
from tracker.store import StoreRefused, encryption, sqlite_connections
from tracker.store.connecting import connect
from tracker.store.sqlite_version import has_wal_reset_bug

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
BEACON, LIBPQ, JSON, LOOP = "py-arkworks-bls12381", "psycopg[binary]", "orjson", "uvloop"


def quietly(done, total):
    pass


@pytest.mark.parametrize(
    ("system", "machine", "python", "left_out"),
    [
        ("linux", "x86_64", "3.14", set()),
        ("linux", "x86_64", "3.15", {JSON, LOOP}),
        ("linux", "aarch64", "3.15", {BEACON, JSON, LOOP}),
        ("linux", "armv7l", "3.13", {LIBPQ, LOOP}),
        ("win32", "AMD64", "3.14", {LOOP}),
        ("win32", "AMD64", "3.15", {BEACON, JSON, LOOP}),
        ("win32", "ARM64", "3.13", {LIBPQ, LOOP}),
        ("darwin", "arm64", "3.14", set()),
        ("darwin", "arm64", "3.15", {BEACON, JSON, LOOP}),
    ],
)
def test_a_machine_is_not_asked_for_what_has_no_wheel_there(system, machine, python, left_out):
    environment = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    asked = {
        one.name + "".join(f"[{extra}]" for extra in one.extras)
        for one in map(Requirement, PROJECT["dependencies"])
        if not one.marker or one.marker.evaluate(environment)
    }
    assert {BEACON, LIBPQ, JSON, LOOP, "psycopg", "cryptography"} - asked == left_out


def test_without_the_beacons_library_all_other_dice_work(tmp_path, monkeypatch, request):
    with Site(tmp_path) as site:
        older = seated(site.campaign(dice="beacon"))
    monkeypatch.setitem(sys.modules, "py_arkworks_bls12381", None)
    keys.installed_beacon_check.cache_clear()
    request.addfinalizer(keys.installed_beacon_check.cache_clear)
    with Site(tmp_path) as site:
        older, new = older.through(site), {"name": "New", "rules": "horde", "dice": "beacon"}
        for refused in (site.caller(HOST_TOKEN).send("POST", "campaigns", new), older.send("POST", "fights", SET_UP)):
            assert refused.status_code == 409 and BEACON in refused.get_json()["error"]["message"]
        older.post("settings", {"dice": "sealed"})
        older.post("fights", SET_UP)
        older.post("fights/1/advance")
        assert older.get("fights/1/audit")["ok"]


def test_without_libpq_or_the_cipher_the_error_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tracker.store.postgres", None)
    monkeypatch.setitem(sys.modules, "cryptography.cobblestone", None)
    with pytest.raises(StoreRefused, match="lacks libpq"):
        connect(tmp_path, "postgresql:///reckon")
    with pytest.raises(StoreRefused, match="cryptography 50"), encryption.encrypting(io.BytesIO(), "a passphrase"):
        pass


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """Stand-ins for its two programs. `icacls` notes the size of the file and what it is asked."""
    programs = tmp_path / "System32"
    programs.mkdir()
    noting = '[ -s "$1" ] && [ -f "$1" ] && echo too late; echo "$@"'
    scripts = {"whoami": """echo '"pc\\\\zoé","S-1-5-21-1-2-3-1001"'""", "icacls": f'({noting}) >> "$0.log"'}
    for name, script in scripts.items():
        (programs / f"{name}.exe").write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
        (programs / f"{name}.exe").chmod(0o700)
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    monkeypatch.setattr(owner_only, "WINDOWS", True)
    return programs


def test_on_windows_a_backup_is_closed_to_others_before_it_is_written(tmp_path, windows, caplog):
    with Site(tmp_path / "data") as site:
        back_up(site.config, tmp_path / "a.backup", quietly)
        folder, database, backup = (windows / "icacls.exe.log").read_text(encoding="utf-8").splitlines()
        rights = "/inheritance:r /grant:r *S-1-5-21-1-2-3-1001:F *S-1-5-18:F *S-1-5-32-544:F"
        assert folder == f"{tmp_path / 'data'} {rights.replace(':F', ':(OI)(CI)F')}"
        assert database.endswith(f"reckon.sqlite3 {rights}")
        assert "a.backup" in backup and backup.endswith(rights)
        (windows / "icacls.exe").write_text("#!/bin/sh\nexit 1\n", encoding="utf-8")
        back_up(site.config, tmp_path / "b.backup", quietly)
    assert (tmp_path / "b.backup").exists() and "cannot keep other users out" in caplog.text


def test_races_are_won_in_turn_where_postgresql_defaults_to_serializable(tmp_path, postgres, postgres_url):
    name = postgres_url.rpartition("/")[2]
    postgres.execute(f"ALTER DATABASE {name} SET default_transaction_isolation = serializable")
    with Site(tmp_path, database_url=postgres_url) as one, Site(tmp_path, database_url=postgres_url) as other:
        assert one.service.store.database.query("SHOW transaction_isolation") == [("read committed",)]
        moderator = one.campaign()
        with ThreadPoolExecutor(4) as pool:
            callers = [moderator, moderator.through(other)] * 20
            replies = pool.map(lambda caller: caller.send("POST", "rolls", {"dice": "d6"}), callers)
            assert {reply.status_code for reply in replies} == {201}


@pytest.mark.parametrize("encoding", ["WIN1252", "SQL_ASCII"])
def test_any_text_is_kept_in_a_database_that_is_not_utf8(tmp_path, postgres, encoding):
    postgres.execute(f"CREATE DATABASE narrow_{encoding} ENCODING '{encoding}' TEMPLATE template0")
    url, name, note = postgres.url(f"narrow_{encoding.lower()}"), "Łódź 🧟 €", "Ж \x1a000041 é"
    with Site(tmp_path, database_url=url) as site:
        moderator = site.campaign(name=name)
        moderator.post("characters", {"name": "Łucja Жук", "speed": 5, "attack": 5, "defence": 5, "max_stamina": 9})
        assert [sheet["name"] for sheet in moderator.items("characters")] == ["Łucja Жук"]
        assert moderator.items("story", q="жук") and not moderator.items("story", q="жуж")
        assert site.service.store.swap_note(moderator.id, "note", None, "é")
        assert site.service.store.swap_note(moderator.id, "note", "é", note)
        back_up(site.config, tmp_path / "a.backup", quietly)
    restore(tmp_path / "a.backup", tmp_path / "again", {"RECKON_DATABASE_URL": url}, quietly, replace=True)
    restore(tmp_path / "a.backup", tmp_path / "sqlite", {}, quietly, replace=False)
    for place in (site.config, replace(site.config, data=tmp_path / "sqlite", database_url=None)):
        with Site(place.data, database_url=place.database_url) as site:
            assert site.caller(HOST_TOKEN).items("host/campaigns")[0]["name"] == name
            assert site.service.store.note(moderator.id, "note") == note


def test_an_old_sqlite_or_redis_stops_the_start(tmp_path, monkeypatch, redis_url):
    monkeypatch.setattr(redis_link, "LOWEST", 99)
    with pytest.raises(ConfigError, match=r"names Redis \d+\.\d+.* needs 99.0 or later"):
        redis_link.RedisLink(redis_url, "any")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    with pytest.raises(StoreRefused, match=r"has SQLite 3\.22\.0"):
        connect(tmp_path, None)
    assert not list(tmp_path.iterdir())


def test_the_releases_with_the_wal_reset_bug_are_known(monkeypatch):
    for version in [(3, 40, 1), (3, 44, 5), (3, 45, 9), (3, 50, 6), (3, 51, 2)]:
        monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
        assert has_wal_reset_bug()
    for version in [(3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0)]:
        monkeypatch.setattr(sqlite3, "sqlite_version_info", version)
        assert not has_wal_reset_bug()


def test_with_that_bug_nobody_can_commit_during_a_checkpoint(tmp_path, monkeypatch):
    def watched(connection, sql, values):
        if "wal_checkpoint" in sql:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                rival.execute("BEGIN IMMEDIATE")
            checkpoints.append(sql)
        return fetch(connection, sql, values)

    fetch, checkpoints = sqlite_connections._fetch, []
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 51, 2))
    monkeypatch.setattr(sqlite_connections, "_fetch", watched)
    monkeypatch.setattr(sqlite_connections, "COMMITS_A_CHECKPOINT", 10)
    path = tmp_path / "reckon.sqlite3"
    with closing(connect(tmp_path, None)) as database, closing(sqlite3.connect(path, timeout=0)) as rival:
        for number in range(100):
            database.execute("INSERT INTO reckon_meta VALUES (?, '')", (str(number),))
        with database.transaction() as session:
            assert session.query("PRAGMA wal_autocheckpoint") == [(0,)]
        assert len(checkpoints) == 10
        assert Path(f"{path}-wal").stat().st_size < 40 * 4_096, "the log starts again after each"
