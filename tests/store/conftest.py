import pytest

from tracker.store import open_store


@pytest.fixture
def store(tmp_path, database_url):
    with open_store(tmp_path, database_url, "print") as store:
        yield store
