import pytest

from tests.pages.stage import Stage
from tests.support.browser import chromium
from tests.support.odds import with_few_runs


@pytest.fixture(scope="package")
def browser():
    """Not for the session: while Playwright runs, no other test can start an event loop."""
    with chromium(whole=False) as browser:
        yield browser


@pytest.fixture(autouse=True)
def _odds(request, monkeypatch):
    if not request.node.get_closest_marker("whole_odds"):
        with_few_runs(monkeypatch)


@pytest.fixture
def stage(browser, tmp_path):
    with Stage(browser, tmp_path) as stage:
        yield stage
