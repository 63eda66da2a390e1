import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.store.scribe import Scribe
from tracker.application.persistence import CampaignApplication
from tracker.store import Conflict, Head, Key, Listing, StoreRefused, Unavailable, open_store, sqlite_connections
from tracker.store.database import OWNED


def test_campaigns_and_the_installations_name_outlast_a_restart(store, tmp_path, database_url):
    scribe = Scribe(store).write(3)
    store.close()
    with open_store(tmp_path, database_url, "print") as again:
        assert (again.installation, list(again.rows(scribe.id))) == (store.installation, scribe.rows)


def test_another_secret_is_refused(store, tmp_path, database_url):
    with pytest.raises(StoreRefused, match="another master secret"):
        open_store(tmp_path, database_url, "other")


def test_a_newer_format_is_refused_by_name_and_left_untouched(store, tmp_path, database_url):
    store.database.execute("UPDATE reckon_meta SET value = '3' WHERE name = 'format'")
    store.close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StoreRefused, match="storage format 3"):
        open_store(tmp_path, database_url, "print")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_servers_that_start_together_share_one_installation(tmp_path, database_url):
    def start(_):
        with open_store(tmp_path, database_url, "print") as store:
            return store.installation

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(start, range(6)))) == 1


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / "reckon.sqlite3").write_bytes(b"shopping list\n" * 100)
    with pytest.raises(Unavailable, match=r"reckon\.sqlite3.*not a database"):
        open_store(tmp_path, None, "print")
    assert (tmp_path / "reckon.sqlite3").read_bytes() == b"shopping list\n" * 100


def test_eventsourcings_own_settings_have_no_effect(tmp_path, monkeypatch):
    monkeypatch.setenv("PERSISTENCE_MODULE", "no.such.module")
    monkeypatch.setenv("CIPHER_KEY", "x")
    with open_store(tmp_path, None, "print") as store:
        scribe = Scribe(store).write(1)
        assert [entry[1:] for entry in CampaignApplication(store, 1, 1).events.get(scribe.id)] == scribe.rows
    with closing(sqlite3.connect(tmp_path / "reckon.sqlite3")) as file:
        assert file.execute("SELECT * FROM reckon_events").fetchall() == [(scribe.id, *scribe.rows[0])]
        assert file.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_sqlite_does_without_psycopg(tmp_path):
    script = "import sys, pathlib, tracker.store as s; s.open_store(pathlib.Path(sys.argv[1]), None, 'p')\n"
    subprocess.run([sys.executable, "-c", script + "assert 'psycopg' not in sys.modules", tmp_path], check=True)


def test_the_latest_sound_snapshot_is_found(store):
    for n in (10, 20, 20, 30):
        store.put_snapshot("a", n, b"state %d" % n)
    store.database.execute("UPDATE reckon_snapshots SET state = ? WHERE originator_version = 30", (b"spoilt",))
    found = [store.snapshot("a", at) for at in (9, 10, 19, None)]
    assert found == [None, (10, b"state 10"), (10, b"state 10"), (20, b"state 20")]
    store.drop_snapshots("a")
    assert store.snapshot("a") is None


def test_only_online_campaigns_fall_due(store):
    Scribe(store, "a").write(1, due=100)
    Scribe(store, "b").write(1, due=50).write(1, due=90)
    Scribe(store, "c").write(1, due=50).write(1)
    assert (store.due(89), store.due(100)) == ([], ["b", "a"])
    store.set_offline("b", True)
    assert (store.due(100), store.head("b")) == (["a"], Head(2, True))


def test_campaigns_are_listed_in_pages(store):
    for id in "cab":
        Scribe(store, id, name=f"100% {id}?").write(2)
    assert store.campaigns(None, 2) == [Listing("a", "100% a?", 2, False), Listing("b", "100% b?", 2, False)]
    assert [each.id for each in store.campaigns("b", 2)] == ["c"]
    assert [each.id for each in store.every_campaign()] == ["a", "b", "c"]


def test_a_note_changes_only_from_what_it_was(store):
    Scribe(store, "a").write(1)
    swaps = [(None, "1"), (None, "2"), ("2", "3"), ("1", "2"), (None, None), ("1", None)]
    assert [store.swap_note("a", "hook", *swap) for swap in swaps] == [True, False, False, True, False, False]
    assert not store.swap_note("purged", "hook", None, "1")
    assert (store.note("a", "hook"), store.noted("hook"), store.noted("other")) == ("2", ["a"], [])
    assert store.swap_note("a", "hook", "2", None)
    assert store.note("a", "hook") is None


def test_a_purge_that_a_backup_holds_up_can_be_repeated(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_connections, "PATIENCE", 0.1)
    with open_store(tmp_path, None, "print") as store:
        Scribe(store, "a", name="Slander").write(3)
        with store.database.moment() as reader, pytest.raises(Unavailable, match="backup"):
            assert reader.query("SELECT name FROM reckon_campaigns") == [("Slander",)]
            store.purge("a")
        assert store.listing("a") == Listing("a", "", 0, True)
        store.purge("a")
        assert store.listing("a") is None
        assert not any(b"Slander" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_purged_campaign_leaves_nothing_behind(store, tmp_path):
    doomed, kept = Scribe(store, "d" * 32, name="Slander"), Scribe(store, "k" * 32)
    for turn in range(20):
        doomed.write(5, fight=1, data={"text": "Slander"}, key=Key("s", "m1", str(turn), "digest"))
        kept.write(5)
    store.put_snapshot(doomed.id, 5, b"state")
    store.swap_note(doomed.id, "hook", None, "Slander")
    store.purge(doomed.id)
    for table, owner in OWNED.items():
        assert store.database.query(f"SELECT 1 FROM {table} WHERE {owner} = ?", (doomed.id,)) == []
    for path in tmp_path.iterdir():
        assert b"Slander" not in path.read_bytes()
    assert list(store.rows(kept.id)) == kept.rows
    with pytest.raises(Conflict):
        doomed.write(1)
