from contextlib import suppress

import pytest

from tests.store.scribe import Scribe
from tests.support.servers import wait_for
from tracker.store import StoreRefused, Unavailable, open_store, postgres


def answers(store):
    with suppress(Unavailable):
        store.ping()
        return True


def test_one_campaign_never_waits_for_another(tmp_path, postgres_url):
    with open_store(tmp_path, postgres_url, "print") as store:
        Scribe(store, "busy").write(1)
        with store.database.transaction() as transaction:
            transaction.execute("UPDATE reckon_campaigns SET size = 2 WHERE id = 'busy'")
            transaction.insert("reckon_events", [("busy", 2, "noted", b"{}")])
            Scribe(store, "free").write(2).write(2)
            assert store.head("free").size == 4


def test_the_urls_options_are_honoured(tmp_path, postgres_url):
    with pytest.raises(Unavailable, match="SSL"):
        open_store(tmp_path, postgres_url + "?sslmode=require", "print")
    with open_store(tmp_path, postgres_url, "print") as first:
        first.database.execute("CREATE SCHEMA forum")
        with open_store(tmp_path, postgres_url + "?options=-csearch_path%3Dforum", "other") as second:
            Scribe(second, "a").write(1)
            second.put_snapshot("a", 1, b"state")
            assert (first.head("a"), first.snapshot("a"), second.snapshot("a")) == (None, None, (1, b"state"))


def test_a_malformed_url_is_refused_without_its_password(tmp_path):
    with pytest.raises(StoreRefused, match="RECKON_DATABASE_URL") as refusal:
        open_store(tmp_path, "postgresql://reckon:hunter%zz2@127.0.0.1/reckon", "print")
    assert "hunter" not in str(refusal.value)


def test_commits_are_durable_whatever_the_servers_default(tmp_path, postgres_url):
    with open_store(tmp_path, postgres_url + "?options=-csynchronous_commit%3Doff", "print") as store:
        assert store.database.query("SELECT current_setting('synchronous_commit')") == [("on",)]


def test_the_store_outlasts_restarts_crashes_and_freezes(tmp_path, own_postgres, monkeypatch):
    with open_store(tmp_path, own_postgres.url(), "print") as store:
        scribe = Scribe(store).write(3)
        own_postgres.restart()
        assert store.head(scribe.id).size == 3

        scribe.write(2)
        own_postgres.kill()
        with pytest.raises(Unavailable):
            scribe.write(2)
        with pytest.raises(Unavailable):
            store.put_snapshot(scribe.id, 3, b"state")
        own_postgres.start()
        wait_for(lambda: answers(store), "the store")

        with monkeypatch.context() as patch, own_postgres.frozen(), pytest.raises(Unavailable, match="in time"):
            patch.setattr(postgres, "PATIENCE", 0.3)
            store.head(scribe.id)
        wait_for(lambda: answers(store), "the store")
        scribe.write(1)
        assert list(store.rows(scribe.id)) == scribe.rows
