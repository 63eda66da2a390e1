import pytest

from api.verifier import pyodide


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The real tarball. Only the first run on a machine fetches it."""
    path = tmp_path_factory.mktemp("npm") / pyodide.NAME
    path.write_bytes(pyodide.obtain())
    return path
