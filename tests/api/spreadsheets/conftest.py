import pytest

from tests.support.http import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture
def horde(site):
    return site.campaign("horde")


@pytest.fixture
def d20(site):
    return site.campaign("d20")
