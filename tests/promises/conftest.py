import pytest

from tests.promises.golden import releases


@pytest.fixture(params=releases(), ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def data(release, tmp_path):
    """A copy of the installation that the release left."""
    return release.unpack(tmp_path / "data")
