"""Real servers for any test that asks. Each pytest process starts its own, on first use."""

import gc
import os

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings

from tests.support.servers import Postgres, Redis
from tests.support.url_maps import SharedMap

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A developer's own installation must be out of every test's reach.
for variable in [name for name in os.environ if name.startswith("RECKON_")]:
    del os.environ[variable]
os.environ["RECKON_FETCH_VERIFIER"] = "off"

Flask.url_map_class = SharedMap

LONGEST = {
    *("test_every_form.py", "test_every_command.py", "test_schemathesis.py", "test_quick.py", "test_docker.py"),
    *("test_as_a_witness.py", "test_in_chromium.py", "test_years.py", "test_readme.py", "test_wheel.py"),
}


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


def pytest_collection_finish():
    """As `reckon serve` does. Otherwise the collector walks every module and every test, again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def postgres():
    """Shared: a test that stops or kills a server takes `own_postgres`."""
    with Postgres(settings=["fsync=off"]) as server:
        yield server


@pytest.fixture
def own_postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    with postgres.database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """Runs the test on both stores. None stands for SQLite, as in `Config`."""
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None


@pytest.fixture
def redis_server():
    """The test's own, to flush, freeze, kill or restart."""
    with Redis() as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.patient_url
