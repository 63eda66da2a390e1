import os
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.ports import free_port
from tests.support.servers import RECKON, Reckon


def refusal(*options, **settings):
    environ = os.environ | {f"RECKON_{name.upper()}": value for name, value in settings.items()}
    command = [RECKON, "serve", "--port", "0", *map(str, options)]
    ended = subprocess.run(command, env=environ, capture_output=True, encoding="utf-8", timeout=60)
    assert ended.returncode == 1
    assert "Traceback" not in ended.stderr
    return ended.stderr


def test_a_first_start_makes_its_secrets_logs_none_and_stops_cleanly():
    with Reckon(secret=None, host_token=None) as server:
        secret, token = ((server.data / name).read_text(encoding="ascii").strip() for name in ("secret", "host-token"))
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            body = '{"name": "First", "rules": "horde", "dice": "sealed"}'
            connection.request("POST", "/api/v1/campaigns", body, {"Authorization": f"Bearer {token}"})
            assert connection.getresponse().status == 201
            process = server.process
            server.stop()
        assert process.returncode == 0
        assert server.url in server.log()
        assert secret not in server.log()
        assert token not in server.log()
        # Closed properly, SQLite leaves no write-ahead log beside its file.
        kept = sorted(path.name for path in server.data.iterdir())
        assert kept == ["database-expected", "host-token", "reckon.sqlite3", "secret"]


def test_a_server_with_the_wrong_secret_or_a_taken_port_says_so(database_url):
    with Reckon(database_url=database_url) as server:
        settings = {"database_url": database_url or ""}
        assert "another master secret" in refusal("--data", server.data, secret="another", **settings)
        assert "Cannot listen" in refusal(
            "--data", server.data, "--port", server.port, secret=server.secret, **settings
        )


@pytest.mark.parametrize(("secret", "message"), [("", "RECKON_SECRET is not"), ("s", "Cannot reach PostgreSQL")])
def test_a_server_that_cannot_use_postgresql_says_why(tmp_path, secret, message):
    url = f"postgresql://reckon:hunter2@127.0.0.1:{free_port()}/reckon"
    said = refusal("--data", tmp_path, database_url=url, secret=secret)
    assert message in said
    assert "hunter2" not in said
