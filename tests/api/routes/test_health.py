from tests.support.http import Site
from tests.support.servers import wait_for


def test_a_server_without_its_database_is_alive_but_not_ready(tmp_path, own_postgres):
    with Site(tmp_path, database_url=own_postgres.url()) as site:

        def status(path):
            return site.app.test_client().get(path).status_code

        assert (status("/healthz"), status("/readyz")) == (200, 200)
        own_postgres.stop()
        assert (status("/healthz"), status("/readyz")) == (200, 503)
        own_postgres.start()
        wait_for(lambda: status("/readyz") == 200, "readiness")


def test_a_full_database_refuses_commands_answers_reads_and_recovers(tmp_path):
    with Site(tmp_path) as site:
        moderator = site.campaign()
        roll = {"dice": "900d6", "reason": "Filling the disk"}
        # SQLite reports this limit with the same error as a disk that is full.
        site.service.store.database.execute("PRAGMA max_page_count = 1")
        before = moderator.get()
        assert moderator.refuses("rolls", roll, 503)["code"] == "unavailable"
        assert moderator.get() == before
        site.service.store.database.execute("PRAGMA max_page_count = 1000000")
        assert len(moderator.post("rolls", roll)["faces"]) == 900
