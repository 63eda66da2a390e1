"""A rented server: the settings that Compose works out, given to the real service and to real Caddy."""

import json
import os
import re
import shutil
import ssl
import subprocess
from contextlib import closing, suppress
from dataclasses import fields
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import pytest
import yaml

import run
from tests.support.ports import free_port
from tests.support.servers import Reckon, Server, program
from tracker.config import Config

ROOT = Path(__file__).parents[2]


class Caddy(Server):
    """On loopback, with its own authority, whose root it installs nowhere. So it asks nobody for a certificate."""

    def __init__(self):
        super().__init__()
        self.plain_port, self.site = free_port(), f"https://localhost:{self.port}"
        self.root = self.directory / "pki" / "authorities" / "local" / "root.crt"
        options = [
            *("admin off", "local_certs", "skip_install_trust", "ocsp_stapling off", "default_bind 127.0.0.1"),
            *(f"http_port {self.plain_port}", f"https_port {self.port}", f"storage file_system {self.directory}"),
            "grace_period 1ms",
        ]
        own = (ROOT / "Caddyfile").read_text(encoding="utf-8")
        (self.directory / "Caddyfile").write_text("\n".join(["{", *options, "}", own]), encoding="utf-8")
        self.environ = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self.directory))
        self._options = {"env": self.environ}

    def command(self):
        return [program("caddy"), "run", "--config", "Caddyfile"]

    def connect(self):
        return HTTPSConnection("localhost", self.port, timeout=30, context=ssl.create_default_context(cafile=self.root))

    def answers(self):
        with suppress(OSError), closing(self.connect()) as connection:
            connection.connect()
            return True
        return False

    def ask(self, path, body=None, token=""):
        with closing(self.connect()) as connection:
            headers = {"Authorization": f"Bearer {token}"}
            connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read() or "null")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in ("docker-compose.yml", "docker-compose.https.yml"):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.setattr(run, "ROOT", tmp_path)
    return tmp_path


def services(checkout):
    environ = {name: value for name, value in os.environ.items() if not name.startswith(("RECKON_", "COMPOSE_"))}
    told = subprocess.check_output([program("docker-compose"), "config"], cwd=checkout, env=environ)
    return yaml.safe_load(told)["services"]


def test_compose_passes_every_setting(checkout):
    run.main(["compose"])
    own = {"data", "secret", "host_token", "database_url", "redis_url"}
    settings = {f"RECKON_{one.name.upper()}": f"the-{one.name}" for one in fields(Config) if one.name not in own}
    with (checkout / ".env").open("a", encoding="ascii") as file:
        file.writelines(f"{name}={value}\n" for name, value in settings.items())
    found = services(checkout)
    assert "RECKON_RATE_READS" in settings and settings.items() <= found["reckon"]["environment"].items()
    assert "caddy" not in found


def test_the_secrets_are_written_once_and_for_their_owner(checkout):
    with pytest.raises(SystemExit, match="only the name"):
        run.main(["compose", "https://reckon.example.org"])
    run.main(["compose"])
    written = (checkout / ".env").read_bytes()
    with pytest.raises(SystemExit, match=r"RECKON_DOMAIN=reckon\.example\.org"):
        run.main(["compose", "reckon.example.org"])
    assert (checkout / ".env").read_bytes() == written and (checkout / ".env").stat().st_mode & 0o077 == 0


def test_a_host_gets_from_nothing_to_live_play_over_https(checkout, command, monkeypatch):
    run.main(["compose", "reckon.example.org"])
    found, caddy = services(checkout), Caddy()
    given = {name.removeprefix("RECKON_").lower(): value for name, value in found["reckon"]["environment"].items()}
    assert given["public_url"] == "https://reckon.example.org"
    assert found["caddy"]["environment"] == {"RECKON_DOMAIN": "reckon.example.org", "RECKON_UPSTREAM": "reckon:8000"}
    settings = {name: given[name] for name in ("secret", "host_token", "trusted_proxy")} | {"public_url": caddy.site}
    reckon = Reckon(**settings)
    caddy.environ |= {"RECKON_DOMAIN": "localhost", "RECKON_UPSTREAM": f"127.0.0.1:{reckon.port}"}

    def doctor():
        told = command("doctor", "--offline", "--port", reckon.port, "--data", reckon.data, secret=settings["secret"])
        return " ".join(told.output.split())

    with reckon, caddy:
        code = reckon.log().partition(f"{caddy.site}/#welcome=")[2].split()[0]
        host = caddy.ask("/api/v1/host/welcome", {"code": code})[1]["token"]
        made = caddy.ask("/api/v1/campaigns", {"name": "Rented", "rules": "horde"}, host)[1]
        with closing(caddy.connect()) as live:
            live.request("GET", f"/api/v1/campaigns/{made['id']}/feed", headers={"Accept-Encoding": "gzip"})
            stream = live.getresponse()
            assert caddy.ask(f"/api/v1/campaigns/{made['id']}/rolls", {"dice": "d6"}, made["token"])[0] == 201
            assert any(b"die_rolled" in line for line in stream)
        assert caddy.ask("/metrics")[0] == 404
        with closing(HTTPConnection("127.0.0.1", caddy.plain_port)) as plain:
            plain.request("GET", "/", headers={"Host": "localhost"})
            assert plain.getresponse().getheader("Location").startswith("https://localhost")

        assert "problem certificates" in doctor()
        monkeypatch.setenv("SSL_CERT_FILE", str(caddy.root))
        assert re.search("ok certificates.* ok proxy.* No problems", doctor())
        del reckon.environ["RECKON_TRUSTED_PROXY"]
        reckon.restart()
        assert "problem proxy The server does not believe" in doctor()
        assert [issuer.name for issuer in (caddy.directory / "certificates").iterdir()] == ["local"]
