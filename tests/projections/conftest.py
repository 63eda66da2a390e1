import pytest

from tests.support.http import Site


@pytest.fixture(params=["sqlite", "postgresql", "redis"])
def settings(request):
    """Runs the test with its projections in each kind of store."""
    if request.param == "sqlite":
        return {}
    if request.param == "redis":
        return {"redis_url": request.getfixturevalue("redis_url")}
    return {"database_url": request.getfixturevalue("postgres_url")}


@pytest.fixture
def site(tmp_path, settings):
    with Site(tmp_path, **settings) as site:
        yield site


@pytest.fixture
def plain_site(tmp_path):
    with Site(tmp_path) as site:
        yield site
