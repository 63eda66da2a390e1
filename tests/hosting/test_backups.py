"""The backups that a server takes by itself, and encrypted ones."""

import gzip
import hashlib
import os
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from cryptography.cobblestone import Cobblestone128Decryptor

from tests.support.http import SECRET, Site
from tests.support.servers import wait_for
from tracker.application.backups import folder, schedule
from tracker.application.backups.record import last_backup
from tracker.application.installation import Incomplete, check_backup
from tracker.store import StoreRefused, encryption

HOUR, DAY = 3_600, 86_400
PASSPHRASE = "zwölf müde Zombies"
SPOIL = "UPDATE reckon_events SET state = CAST(replace(CAST(state AS TEXT), 'Test', 'Tost') AS BLOB)"


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "data") as site:
        site.moderator = site.campaign()
        yield site


@pytest.fixture
def cheap_keys(monkeypatch):
    monkeypatch.setattr(encryption, "SCRYPT_COST", 16)


def take(site, **config):
    return folder.take(replace(site.config, **config), site.now, lambda *_: None)[0]


def kept(site):
    return sorted(folder.folder_of(site.config).iterdir())


def test_of_several_servers_one_takes_each_backup(tmp_path, database_url):
    with Site(tmp_path, database_url=database_url) as one, Site(tmp_path, database_url=database_url) as other:
        assert not schedule.BackupSchedule(one.service).take_if_due(), "there is nothing to keep yet"
        moderator = one.campaign()
        assert moderator.get("backup") == {"automatic": True, "taken": None, "failing": False}
        for hours, tries in [(0, 1), (2, 0), (1, 1)]:
            one.now = other.now = one.now + hours * HOUR
            with ThreadPoolExecutor() as pool:
                assert (
                    sum(pool.map(lambda site: schedule.BackupSchedule(site.service).take_if_due(), (one, other)))
                    == tries
                )
        assert len(kept(one)) == 2
        assert moderator.through(other).get("backup") == {"automatic": True, "taken": one.now, "failing": False}


def test_a_running_server_takes_one_that_can_be_restored(site, monkeypatch, command, tmp_path):
    monkeypatch.setattr(schedule, "TICK", 0.05)
    site.runtime.start()
    file = wait_for(lambda: last_backup(site.service.store).file, "a backup")
    assert os.stat(file).st_mode & 0o077 == 0  # noqa: PTH116
    assert "Restored 1 campaign" in command("restore", file, "--data", tmp_path / "new").output


def test_a_failure_is_shown_and_tried_again_within_the_hour(tmp_path):
    with Site(tmp_path / "data", backup_dir=tmp_path / "stick") as site:
        moderator = site.campaign()
        assert schedule.BackupSchedule(site.service).take_if_due()
        assert moderator.get("backup") == {"automatic": True, "taken": None, "failing": True}
        assert "RECKON_BACKUP_DIR" in last_backup(site.service.store).trouble
        (tmp_path / "stick").mkdir()
        site.now += HOUR
        assert schedule.BackupSchedule(site.service).take_if_due()
        assert moderator.get("backup") == {"automatic": True, "taken": site.now, "failing": False}


def test_neither_a_server_that_died_nor_a_wrong_clock_holds_backups_up(site, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    backups = schedule.BackupSchedule(site.service)
    monkeypatch.setattr(backups, "_take", die)
    with pytest.raises(KeyboardInterrupt):
        backups.take_if_due()
    monkeypatch.setattr(backups, "_take", lambda _: None)
    assert not backups.take_if_due()
    site.now += schedule.LEASE
    assert backups.take_if_due()
    site.now -= 365 * DAY
    assert backups.take_if_due()


def test_a_stop_ends_the_backup_which_is_no_failure_and_stays_due(site):
    backups = schedule.BackupSchedule(site.service)
    backups.stop()
    assert backups.take_if_due()
    assert last_backup(site.service.store) == (None, None, None)
    assert backups.take_if_due()


def test_the_newest_and_one_a_day_are_kept_and_no_other_file_is_touched(site):
    site.now -= site.now % DAY
    others = [take(site).with_name(name) for name in ("mine.backup", "reckon-0badcafe-2020-01-01-000000.backup")]
    for other in others:
        other.touch()
    start, taken = site.now, {}
    for day, hour in [(0, 9), (1, 8), (1, 20), (90, 1), (90, 2), (91, 1), (91, 2), (91, 3), (91, 4)]:
        site.now = start + day * DAY + hour * HOUR
        taken[day, hour] = take(site, backup_days=3)
    assert set(kept(site)) == {*others, *(taken[when] for when in [(1, 20), (90, 2), (91, 2), (91, 3), (91, 4)])}


def test_damage_pushes_no_good_backup_out(site):
    good = take(site, backup_days=1)
    site.service.store.database.execute(SPOIL)
    for _ in range(5):
        site.now += DAY
        with pytest.raises(Incomplete):
            take(site, backup_days=1)
    assert sorted(path.suffix for path in kept(site)) == [".backup", ".incomplete"]
    assert last_backup(site.service.store).file == str(good)


def test_a_backup_that_fails_its_check_is_not_kept(site, monkeypatch):
    def badly(config, path, progress):
        contents = back_up(config, path, progress)
        path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b'"name":"Test"', b'"name":"Tost"')))
        return contents

    back_up = folder.back_up
    monkeypatch.setattr(folder, "back_up", badly)
    with pytest.raises(StoreRefused, match="has been changed"):
        take(site)
    assert (kept(site), last_backup(site.service.store).taken) == ([], None)


def test_a_backup_leaves_room_for_play_and_makes_no_lost_directory_again(site, monkeypatch):
    monkeypatch.setattr(folder, "ROOM_FOR_PLAY", 2**60)
    with pytest.raises(StoreRefused, match="too full"):
        take(site)
    shutil.rmtree(site.config.data)
    with pytest.raises(StoreRefused, match="is gone"):
        take(site)
    assert not site.config.data.exists()


def test_an_encrypted_backup_opens_as_its_format_says(site):
    stored = take(site, backup_passphrase=unicodedata.normalize("NFD", PASSPHRASE)).read_bytes()
    name, salt, rest = stored[:19], stored[19:35], stored[35:]
    key = hashlib.scrypt(PASSPHRASE.encode(), salt=salt, n=2**17, r=8, p=1, dklen=16, maxmem=2**28)
    cipher = Cobblestone128Decryptor(key, b"reckon-encrypted/1\n")
    assert name == b"reckon-encrypted/1\n"
    assert SECRET.encode() in gzip.decompress(cipher.update(rest) + cipher.finalize())


def test_only_its_passphrase_restores_or_repairs_from_an_encrypted_backup(site, command, tmp_path, cheap_keys):
    file, data, new = tmp_path / "a.backup", site.config.data, tmp_path / "new"
    for _ in range(2):  # The second replaces the first.
        assert "It is encrypted" in command("backup", file, "--data", data, backup_passphrase=PASSPHRASE).output
    for passphrase, cause in [(None, "Set RECKON_BACKUP_PASSPHRASE"), ("another passphrase", "not this backup's")]:
        refused = command("restore", file, "--data", new, backup_passphrase=passphrase)
        assert refused.exit_code == 1 and cause in refused.output and not new.exists()
    assert command("restore", file, "--data", new, backup_passphrase=PASSPHRASE).exit_code == 0
    site.service.store.database.execute(SPOIL)
    assert "is repaired" in command("check", "--repair", file, "--data", data, backup_passphrase=PASSPHRASE).output


def test_no_change_to_an_encrypted_backup_passes(site, cheap_keys):
    site.service.store.swap_note(site.moderator.id, "long", None, hashlib.shake_128().hexdigest(150_000))
    file = take(site, backup_passphrase=PASSPHRASE)
    whole = file.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (17, 20, 40, 100_000, len(whole) - 1)]
    cut = [whole[:length] for length in (0, 19, 30, 60, 91 + 5 * 16_400, len(whole) - 1)]
    for spoilt in [*flipped, *cut, whole + b"\n"]:
        file.write_bytes(spoilt)
        with pytest.raises(StoreRefused):
            check_backup(file, PASSPHRASE)


@pytest.mark.parametrize("setting", [{"backup_hours": "-1"}, {"backup_days": "0"}, {"backup_passphrase": "short"}])
def test_a_bad_setting_is_named(site, command, setting):
    refused = command("backup", "--data", site.config.data, **setting)
    assert refused.exit_code == 1 and f"RECKON_{next(iter(setting)).upper()} must" in refused.output
