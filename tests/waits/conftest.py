import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.relay import LocalRelay
from tests.support.skirmish import GAMES, SeededSite


@pytest.fixture(params=GAMES)
def rules(request):
    return request.param


@pytest.fixture
def relay():
    with LocalRelay() as relay:
        yield relay


@pytest.fixture
def site(tmp_path, relay):
    with SeededSite(tmp_path / "site", beacon_url=relay.url) as site:
        yield site


@pytest.fixture
def two_servers(tmp_path, relay, database_url):
    shared = {"database_url": database_url, "beacon_url": relay.url}
    with SeededSite(tmp_path, **shared) as one, SeededSite(tmp_path, seed=1, **shared) as other:
        yield one, other


@pytest.fixture
def race(two_servers, monkeypatch):
    """Runs a chore of both schedulers so that each has found the fight due before either gives its command."""

    def run(chore):
        both = threading.Barrier(2)

        def together(give):
            def gives(*args, **options):
                both.wait(30)
                return give(*args, **options)

            return gives

        with monkeypatch.context() as patch, ThreadPoolExecutor(2) as pool:
            for server in two_servers:
                patch.setattr(server.service, "give", together(server.service.give))
            list(pool.map(lambda server: getattr(server.runtime.scheduler, chore)(), two_servers))
        assert not both.broken

    return run
