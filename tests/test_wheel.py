"""The wheel holds all of the product, and runs away from the checkout on a machine that knows only ASCII."""

import ast
import errno
import json
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import Distribution, distribution
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace
from urllib.request import urlopen

import pytest
from packaging.requirements import Requirement

from api.cli import output
from tests.support.http import Site

ROOT = Path(__file__).parents[1]
PACKAGES = ("api", "projections", "tracker")
POSIX_ONLY = {"fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "syslog", "termios", "tty"} | {
    *(f"os.{name}" for name in ("fork", "getuid", "geteuid", "chown", "fchmod", "killpg", "nice", "setsid", "uname")),
    *(f"signal.{name}" for name in ("SIGHUP", "SIGKILL", "SIGPIPE", "SIGQUIT", "SIGUSR1", "alarm", "setitimer")),
    *("os.fdatasync", "os.sched_getaffinity", "os.O_NONBLOCK", "socket.AF_UNIX", "time.tzset"),
}


def sources():
    found = (path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.is_file())
    return [path for path in found if "__pycache__" not in path.parts and not path.name.startswith(".")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "installed")
    return folder / "installed"


def needed_by(package, extras=()):
    for one in map(Requirement, package.requires or ()):
        if not one.marker or any(one.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield (library := distribution(one.name))
            yield from needed_by(library, one.extras)


@pytest.fixture(scope="module")
def libraries(installed):
    """Links to what a plain install brings, and to nothing from an extra."""
    folder, wheel = installed.with_name("libraries"), Distribution.at(next(installed.glob("*.dist-info")))
    folder.mkdir()
    tops = {file.parts[0]: library for library in needed_by(wheel) for file in library.files}
    for name in tops.keys() - {"..", "__pycache__"}:
        (folder / name).symlink_to(tops[name].locate_file(name))
    assert "flask" in tops and not {"discord", "waitress", "pytest"} & tops.keys()
    return folder


@pytest.fixture
def reckon(installed, libraries, tmp_path):
    """Starts the wheel's own entry point. With -S, Python never hears of the checkout's editable install."""
    entry_points = next(installed.glob("*.dist-info/entry_points.txt")).read_text(encoding="utf-8")
    module, function = re.search(r"reckon = (\S+):(\w+)", entry_points).groups()
    path = os.pathsep.join([str(installed), str(libraries)])
    plain = {"PYTHONPATH": path, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    plain["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def start(*arguments, **environ):
        command = [sys.executable, "-S", "-c", f"from {module} import {function}; {function}()", *arguments]
        return subprocess.Popen(command, cwd=tmp_path, env=os.environ | plain | environ, stdout=subprocess.PIPE)

    return start


def said(process):
    written, _ = process.communicate(timeout=120)
    assert process.returncode == 0, written
    return written


def fetched(url):
    with urlopen(url, timeout=60) as reply:
        return reply.read()


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(installed):
    held = {path.relative_to(installed) for path in installed.rglob("*") if path.is_file()}
    ours = {path for path in held if not path.parts[0].endswith(".dist-info") and path.suffix != ".pyc"}
    assert ours == {path.relative_to(ROOT) for path in sources()}
    assert {".html", ".js", ".css", ".po", ".svg"} <= {path.suffix for path in ours}


def test_the_demo_serves_its_pages_and_proofs_that_are_verified_and_told(reckon, tmp_path):
    with reckon("demo", "--port", "0") as demo:
        try:
            tour = b"".join(takewhile(lambda line: not line.startswith(b"Ctrl-C"), demo.stdout)).decode()
            proof = re.search(r"\S+/proof", tour)[0]
            key, witnessed = re.search(r"--trust (\w+)\s+(\S+)/proof", tour).groups()
            site = proof.partition("/api/")[0]
            for page in ("/", "/api/v1/docs/"):
                parts = re.findall(r'(?:src|href)="(/[^"]+)"', fetched(site + page).decode())
                assert parts and all(fetched(site + part) for part in parts)
            for language in ("de", "fr"):
                assert len(json.loads(fetched(f"{site}/catalogues/{language}.json"))) > 1
            assert b"reckon verifier" in fetched(f"{site}/verifier.html")
            assert json.loads(fetched(f"{site}/api/v1/openapi.json"))["paths"]
            (tmp_path / "fight.jsonl").write_bytes(fetched(proof))
            (tmp_path / "witnessed.jsonl").write_bytes(fetched(f"{witnessed}/proof"))
            assert json.loads(fetched(f"{witnessed}/audit?trust={key}"))["standing"] == "blind"
        finally:
            demo.terminate()
            demo.communicate(timeout=60)
    assert re.search(rb"dice +proved", said(reckon("verify", "fight.jsonl")))
    assert json.loads(said(reckon("verify", "witnessed.jsonl", "--trust", key, "--json")))["standing"] == "blind"
    assert "Würfel" in said(reckon("replay", "fight.jsonl", "--lang", "de")).decode()
    on_windows = said(reckon("replay", "fight.jsonl", "--lang", "de", PYTHONIOENCODING="cp1252")).decode("cp1252")
    assert "ü" in on_windows and "\\u" not in on_windows


def test_a_secret_and_a_reason_mean_the_same_in_every_locale(reckon, tmp_path):
    with Site(tmp_path / "Räume", secret="Schlüssel") as site:
        moderator = site.campaign(name="Straße")
        arguments = ("restore-access", moderator.id, "--reason", "Gerät weg.", "--data", "Räume")
        assert "Straße" in said(reckon(*arguments, RECKON_SECRET="Schlüssel")).decode()
        assert "Gerät weg." in moderator.with_token(None).download("export").decode()


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL], ids=["on POSIX", "on Windows"])
def test_a_pager_that_is_closed_early_is_no_error(tmp_path, monkeypatch, number):
    def closed(_):
        raise OSError(number, os.strerror(number))

    with (tmp_path / "pipe").open("wb") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", SimpleNamespace(encoding="ascii", write=closed, fileno=pipe.fileno))
        output.write(["proved"])
        pipe.write(b"What Python flushes as it exits.")
    assert (tmp_path / "pipe").read_bytes() == b""


def on_windows(node):
    """The nodes that can run there."""
    yield node
    for child in ast.iter_child_nodes(node):
        test = ast.unparse(child.test) if isinstance(child, ast.If) else ""
        if test in ("sys.platform != 'win32'", "sys.platform == 'linux'"):
            child.body = []
        yield from on_windows(child)
        if test == "sys.platform == 'win32'" and isinstance(child.body[-1], ast.Return):
            return


def test_nothing_needs_what_windows_lacks():
    used = set()
    for path in (path for path in sources() if path.suffix == ".py"):
        for node in on_windows(ast.parse(path.read_bytes())):
            match node:
                case ast.Import(names):
                    used |= {alias.name for alias in names}
                case ast.ImportFrom(module, names):
                    used |= {module, *(f"{module}.{alias.name}" for alias in names)}
                case ast.Attribute(ast.Name(module), name):
                    used.add(f"{module}.{name}")
    assert "signal.SIGINT" in used
    assert not used & POSIX_ONLY
