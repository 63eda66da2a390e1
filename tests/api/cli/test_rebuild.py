from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from api.cli import reckon
from projections.engine import catch_up
from projections.engine.documents import NOTHING, Document
from tests.projections.documents import documents_of, reached, shelves_of
from tests.projections.stored import Stored
from tests.support.http import HOST_TOKEN, SECRET, Site


def rebuild(site, *options):
    config = site.config
    settings = {
        "SECRET": SECRET,
        "HOST_TOKEN": HOST_TOKEN,
        "DATABASE_URL": config.database_url,
        "REDIS_URL": config.redis_url,
    }
    environment = {f"RECKON_{name}": value for name, value in settings.items()}
    return CliRunner().invoke(reckon, ["rebuild", "--data", str(config.data), *options], env=environment)


@pytest.mark.parametrize("shared", [False, True])
def test_a_rebuild_mends_documents_and_indexes_while_the_server_answers(tmp_path, shared, request, monkeypatch):
    monkeypatch.setattr(catch_up, "STRIDE", 50)
    urls = {"database_url": "postgres_url", "redis_url": "redis_url"} if shared else {}
    with Site(tmp_path, **{name: request.getfixturevalue(url) for name, url in urls.items()}) as site:
        stored, offline = Stored(site).play(250), Stored(site, "d20", seed=2)
        site.service.store.set_offline(offline.id, True)
        histories, live, events = stored.histories(), shelves_of(stored), stored.caller().items("fights/1/events")
        held = documents_of(site).read(stored.id, NOTHING).position
        documents_of(site).advance(stored.id, held, held, [Document("sheets/", 99, b"{}")])
        site.service.store.database.execute("DELETE FROM reckon_spans WHERE fight = 1")
        with ThreadPoolExecutor(1) as pool:
            job = pool.submit(rebuild, site, "--all")
            while not job.done():
                assert stored.histories() == histories
        size = stored.game.state.size + offline.game.state.size
        assert (job.result().exit_code, job.result().output) == (0, f"Rebuilt 2 campaigns ({size:,} events).\n")
        assert shelves_of(stored) == live
        assert stored.caller().items("fights/1/events") == events
        assert site.service.store.snapshot(stored.id) and reached(site, offline.id) == offline.game.state.size


def test_a_damaged_campaign_is_named_and_the_others_are_rebuilt(tmp_path):
    with Site(tmp_path) as site:
        damaged, whole = sorted((Stored(site, seed=seed) for seed in (1, 2)), key=lambda one: one.id)
        site.service.store.database.execute(
            "DELETE FROM reckon_events WHERE originator_id = ? AND originator_version = 9", (damaged.id,)
        )
        result = rebuild(site)
        assert result.exit_code == 1 and f"Event 9 of campaign {damaged.id}" in result.output
        assert reached(site, whole.id) == whole.game.state.size


def test_a_mistyped_directory_is_an_error_and_stays_absent(tmp_path):
    result = CliRunner().invoke(reckon, ["rebuild", "--data", str(tmp_path / "typo")])
    assert (result.exit_code, (tmp_path / "typo").exists()) == (1, False)
    assert "no installation" in result.output
