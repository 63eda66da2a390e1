import pytest

from tests.pages.stage import Stage
from tests.support.browser import chromium


@pytest.fixture(scope="module")
def browser():
    """For one module at a time, since a process can hold only one Playwright and other tests start their own."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def stage(browser, tmp_path):
    with Stage(browser, tmp_path) as stage:
        yield stage
