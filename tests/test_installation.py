import gzip
import json
import os

import pytest

from tests.store.scribe import Scribe
from tracker.application.installation import back_up, restore, store_of
from tracker.config import ConfigError, load_config
from tracker.store import Key, StoreRefused, log
from tracker.store.database import OWNED


def quietly(done, total):
    assert 0 < done <= total


def everything(config):
    """All that a backup must carry over, and the indexes that it must give again."""
    with store_of(config) as store:
        tables = OWNED.keys() - {"reckon_spans", "reckon_snapshots"}
        rows = {table: sorted(store.database.query(f"SELECT * FROM {table}")) for table in tables}
        rows["reckon_nodes"] = [row for row in rows["reckon_nodes"] if row[1]]  # Digests are cut into other rows.
        return config.secret, config.host_token, rows, list(store.fight_rows("a", 1))


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "PAGE", 4)
    config = load_config(tmp_path / "home", {})
    with store_of(config) as store:
        for id in "abcde":
            scribe = Scribe(store, id).write(3).write(70, fight=1, data={"kind": "x", "text": "\\N\t\n\u2028"})
            scribe.write(2, due=99, key=Key(id, "m1", "Schlüssel", "digest"))
            store.swap_note(id, "webhook", None, "private")
        store.set_offline("b", True)
    return config


@pytest.fixture
def backup(home, tmp_path):
    back_up(home, tmp_path / "backup", quietly)
    return tmp_path / "backup"


def test_an_installation_moves_to_postgresql_and_back(home, backup, tmp_path, postgres_url):
    environ = {"RECKON_DATABASE_URL": postgres_url}
    contents = restore(backup, tmp_path / "forum", environ, quietly, replace=False)
    assert (contents.campaigns, contents.events) == (5, 375)
    environ["RECKON_SECRET"] = (tmp_path / "forum" / "secret").read_text(encoding="utf-8")
    forum = load_config(tmp_path / "forum", environ)
    assert everything(forum) == everything(home)

    back_up(forum, backup, quietly)
    restore(backup, tmp_path / "laptop", {}, quietly, replace=False)
    assert everything(load_config(tmp_path / "laptop", {})) == everything(home)
    assert os.name != "posix" or backup.stat().st_mode & 0o077 == 0


def test_a_backup_taken_during_play_is_of_one_moment(tmp_path, database_url):
    config = load_config(tmp_path / "live", {"RECKON_DATABASE_URL": database_url or "", "RECKON_SECRET": "s"})
    with store_of(config) as store:
        Scribe(store, "a").write(3)
        scribe = Scribe(store, "b").write(3)
        before = everything(config)
        back_up(config, tmp_path / "backup", lambda done, _: scribe.write(2, key=Key("b", "m1", str(done), "d")))
    restore(tmp_path / "backup", tmp_path / "copy", {}, quietly, replace=False)
    assert everything(load_config(tmp_path / "copy", {})) == before


def test_campaigns_are_replaced_only_when_asked_and_never_under_a_server(home, backup, tmp_path, database_url):
    environ = {"RECKON_DATABASE_URL": database_url or "", "RECKON_SECRET": home.secret}
    target = load_config(tmp_path / "target", environ)
    with store_of(target) as running:
        Scribe(running, "z").write(1)
        with pytest.raises(StoreRefused, match="Stop it"):
            restore(backup, target.data, environ, quietly, replace=True)
    with pytest.raises(StoreRefused, match="--force"):
        restore(backup, target.data, environ, quietly, replace=False)
    with store_of(target) as store:
        assert [each.id for each in store.campaigns()] == ["z"]
    restore(backup, target.data, environ, quietly, replace=True)
    with store_of(target) as store:
        assert [each.id for each in store.campaigns()] == list("abcde")
        assert store.installation != running.installation


def test_a_secret_that_is_replaced_is_set_aside(home, backup, tmp_path):
    unused = load_config(tmp_path / "unused", {})
    store_of(unused).close()
    restore(backup, unused.data, {}, quietly, replace=False)
    assert everything(load_config(unused.data, {})) == everything(home)
    assert [path.read_text(encoding="utf-8").strip() for path in unused.data.glob("secret-*")] == [unused.secret]


def test_a_restore_under_another_secret_is_refused(backup, tmp_path):
    with pytest.raises(StoreRefused, match="RECKON_SECRET"):
        restore(backup, tmp_path / "new", {"RECKON_SECRET": "other"}, quietly, replace=False)


def edited(change):
    return lambda packed: gzip.compress(b"".join(change(gzip.decompress(packed).splitlines(keepends=True))))


SPOILT = {
    "empty": (lambda packed: b"", "not a backup"),
    "a spreadsheet": (lambda packed: b"Name;Stamina\n", "not a backup"),
    "a proof": (edited(lambda lines: [b'{"format": "reckon-log/1"}\n']), "reckon-log/1"),
    "newer": (edited(lambda lines: [b'{"format": "reckon-backup/3"}\n']), "format reckon-backup/3"),
    "half copied": (lambda packed: packed[: len(packed) // 2], "cut short"),
    "wrong checksum": (lambda packed: packed[:-8] + bytes(4) + packed[-4:], "damaged"),
    "no end": (edited(lambda lines: lines[:-1]), "cut short"),
    "an event gone": (edited(lambda lines: lines[:10] + lines[11:]), "event 8"),
    "a campaign gone": (edited(lambda lines: lines[:1] + lines[78:]), "does not end"),
    "a campaign twice": (edited(lambda lines: lines[:78] + lines[1:]), "damaged"),
    "a strange row": (edited(lambda lines: [lines[0], json.dumps(["keys", [{}]]).encode() + b"\n"]), "damaged"),
}


@pytest.mark.parametrize(("spoil", "message"), SPOILT.values(), ids=SPOILT)
def test_a_spoilt_backup_changes_nothing(home, backup, tmp_path, spoil, message):
    before = everything(home)
    backup.write_bytes(spoil(backup.read_bytes()))
    for data in (home.data, tmp_path / "new"):
        with pytest.raises(StoreRefused, match=message):
            restore(backup, data, {}, quietly, replace=True)
    assert everything(load_config(home.data, {})) == before
    assert list(tmp_path.glob("new/*")) == []


def test_a_backup_never_replaces_another_kind_of_file(home):
    with pytest.raises(StoreRefused, match="not a backup"):
        back_up(home, home.data / "reckon.sqlite3", quietly)


def test_a_mistyped_directory_is_not_taken_for_an_empty_installation(tmp_path):
    with pytest.raises(ConfigError, match="no installation"):
        load_config(tmp_path / "typo", {}, create=False)
    assert not (tmp_path / "typo").exists()
