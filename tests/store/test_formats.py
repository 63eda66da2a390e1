"""The format of a database and its backups says whether release 1.0.0 can read them."""

import gzip
import io
import json

import pytest

from tests.store.scribe import Scribe
from tests.support.http import Site
from tracker.store import Batch, Conflict, Key
from tracker.store.backup import Backup, write_backup
from tracker.store.database import meta


def quiet(*_):
    pass


def backup_of(database):
    write_backup(database, file := io.BytesIO(), "secret", "token", 0, quiet, {})
    return file.getvalue()


def formats_of(database):
    return meta(database, "format"), json.loads(gzip.decompress(backup_of(database)).splitlines()[0])["format"]


@pytest.mark.parametrize("upgraded", [True, False], ids=["upgraded", "created"])
def test_the_first_event_of_version_2_raises_the_format_and_a_restore_follows_it(tmp_path, database_url, upgraded):
    with Site(tmp_path, database_url=database_url) as site:
        database, moderator = site.service.store.database, site.campaign(version=1)
        moderator.post("rolls", {"dice": "d6"})
        assert formats_of(database) == ("1", "reckon-backup/1")
        old = backup_of(database)
        moderator = moderator if upgraded else site.campaign(version=2)
        if upgraded:
            moderator.post("upgrade")
        assert formats_of(database) == ("2", "reckon-backup/2")
        site.restart()
        assert moderator.get("")["version"] > 1
        database = site.service.store.database
        for backup, wanted in [(old, "1"), (backup_of(database), "2")]:
            Backup(io.BytesIO(backup)).restore(database, "print", quiet, replace=True)
            assert meta(database, "format") == wanted


@pytest.mark.parametrize(("n", "key"), [(9, None), (4, Key("s", "m1", "k", "digest"))], ids=["late", "key taken"])
def test_an_upgrade_that_is_not_written_raises_nothing(store, n, key):
    scribe = Scribe(store).write(3, key=key)
    upgrade = (n, "campaign_upgraded", b'{"data":{"version":2},"kind":"campaign_upgraded","n":%d}' % n)
    with pytest.raises(Conflict):
        store.append(scribe.id, [upgrade], Batch(None, [], None, "Test", key))
    assert meta(store.database, "format") == "1"
