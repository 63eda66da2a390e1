import threading
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from api.cli import reckon
from api.http.server import HttpServer
from tests.support.skirmish import SeededSite


@contextmanager
def serving(app):
    server = HttpServer(app, "127.0.0.1", 0, threads=6, max_body=2**20)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.stop()
        thread.join()
        server.finish()


@pytest.fixture
def site(tmp_path):
    """On loopback at `site.url`, which outlives `site.restart()`. `site.asked` has the paths that came that way."""

    def app(environ, start_response):
        site.asked.append(environ["PATH_INFO"].split("/", 5)[-1])
        return site.app(environ, start_response)

    with SeededSite(tmp_path / "data") as site, serving(app) as site.url:
        site.asked = []
        yield site
        site.runtime.streams.stop()


@pytest.fixture
def state(tmp_path):
    return tmp_path / "witness"


@pytest.fixture
def watch(state):
    def once(url, *options, **environ):
        command = ["watch", url, "--once", "--state", str(state), *options]
        return CliRunner().invoke(reckon, command, env=environ, catch_exceptions=False)

    return once
