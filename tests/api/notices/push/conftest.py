import pytest

from tests.support.push import PushService
from tests.support.skirmish import SeededSite


@pytest.fixture
def service():
    with PushService() as service:
        yield service


@pytest.fixture
def site(tmp_path, service):
    with SeededSite(tmp_path, push_hosts=(service.host,)) as site:
        yield site
