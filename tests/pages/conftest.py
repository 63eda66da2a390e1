import pytest

from tests.pages.stage import Stage
from tests.support.browser import chromium


@pytest.fixture(scope="package")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    with chromium() as browser:
        yield browser


@pytest.fixture
def stage(browser, tmp_path):
    with Stage(browser, tmp_path) as stage:
        yield stage
