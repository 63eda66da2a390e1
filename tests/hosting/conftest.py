import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.http import HOST_TOKEN, SECRET


@pytest.fixture
def command():
    """Runs `reckon` in this process, with the secrets of a `Site` and any other settings."""

    def run(*words, secret=SECRET, **settings):
        settings = {"secret": secret, "host_token": HOST_TOKEN, **settings}
        environ = {f"RECKON_{name.upper()}": value for name, value in settings.items()}
        return CliRunner().invoke(reckon, [str(word) for word in words], env=environ, catch_exceptions=False)

    return run
