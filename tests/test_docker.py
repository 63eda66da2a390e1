"""The compose file and the image's steps, as far as they can be tried with no Docker engine."""

import json
import os
import shutil
import subprocess
import venv
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
import yaml

from tests.support.servers import Reckon, program

ROOT = Path(__file__).parent.parent
SECRETS = ["RECKON_SECRET", "RECKON_HOST_TOKEN", "POSTGRES_PASSWORD", "REDIS_PASSWORD"]


def compose(directory, *given):
    shutil.copy(ROOT / "docker-compose.yml", directory)
    (directory / ".env").write_text("".join(f"{name}=the-{name}\n" for name in given), encoding="ascii")
    environ = {name: value for name, value in os.environ.items() if name not in SECRETS}
    command = [program("docker-compose"), "config"]
    return subprocess.run(command, cwd=directory, env=environ, capture_output=True, encoding="utf-8")


def instructions(wanted):
    lines = (ROOT / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", "").splitlines()
    return [line.partition(" ")[2] for line in lines if line.startswith(f"{wanted} ")]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(tmp_path, missing):
    ended = compose(tmp_path, *(name for name in SECRETS if name != missing))
    assert ended.returncode != 0
    assert "set it in .env" in ended.stderr


def test_only_the_service_is_published_and_the_events_are_on_a_volume(tmp_path):
    services = yaml.safe_load(compose(tmp_path, *SECRETS).stdout)["services"]
    assert [name for name, service in services.items() if service.get("ports")] == ["reckon"]
    assert "/var/lib/postgresql/data" in str(services["postgres"]["volumes"])
    assert all("healthcheck" in services[name] for name in ("postgres", "redis"))
    assert instructions("USER") == ["10001"]


def test_the_images_own_steps_give_a_healthy_server(tmp_path, postgres_url, redis_url):
    source, scripts = tmp_path / "source", tmp_path / "python" / "bin"
    source.mkdir()
    allowed = (ROOT / ".dockerignore").read_text(encoding="utf-8").split()
    # Here both stages run in one folder, so nothing has to be copied between them.
    for *names, target in (step.split() for step in instructions("COPY") if not step.startswith("--from")):
        for name in names:
            assert f"!{name}" in allowed
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / target)
    venv.create(scripts.parent, with_pip=True)
    path = {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}
    lazily = {"PIP_COMPILE": "no"}  # Python then compiles only the modules that are used.
    for step in instructions("RUN"):
        if not step.startswith("useradd"):  # That one would change this machine.
            subprocess.run(step, shell=True, cwd=source, env=os.environ | path | lazily, check=True)

    class Image(Reckon):
        def here(self, instruction):
            words = (
                instruction[instruction.index("[") :].replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port))
            )
            return [str(self.data) if word == "/data" else word for word in json.loads(words)]

        def command(self):
            return self.here(*instructions("CMD"))

        def answers(self):
            check = self.here(*instructions("HEALTHCHECK"))
            return subprocess.run(check, env=self.environ, capture_output=True).returncode == 0

    image = Image(database_url=postgres_url, redis_url=redis_url)
    image.environ.update(path)
    assert not image.answers()
    with image:
        assert "from PostgreSQL, with Redis" in image.log()
        with closing(HTTPConnection("127.0.0.1", image.port)) as connection:
            connection.request("GET", "/verifier.html")
            assert len(connection.getresponse().read()) > 1_000_000
