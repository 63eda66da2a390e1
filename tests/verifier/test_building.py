import threading
from hashlib import sha256
from pathlib import Path
from urllib.request import urlopen

import pytest
from click.testing import CliRunner

from api.cli import reckon
from api.verifier import build, pyodide
from tests.support.http import Site
from tests.support.ports import free_port
from tests.support.relay import stand_in
from tests.support.servers import Reckon, wait_for


@pytest.fixture(autouse=True)
def newcomer(package, tmp_path, monkeypatch):
    """An empty cache, an empty folder, and an npm setting that leads nowhere."""
    monkeypatch.setattr(pyodide, "cache_file", lambda: tmp_path / "cache" / pyodide.NAME)
    monkeypatch.delenv("NPM_CONFIG_REGISTRY", raising=False)
    monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{free_port()}")
    monkeypatch.chdir(tmp_path)


def verifier(*options):
    return CliRunner().invoke(reckon, ["verifier", *map(str, options)], catch_exceptions=False)


def test_the_package_is_fetched_once_and_every_build_gives_the_same_bytes(package, monkeypatch):
    asked = []
    with stand_in(lambda request: asked.append(request.path) or (200, package.read_bytes())) as registry:
        monkeypatch.setenv("npm_config_registry", f"{registry}/npm/")
        first, again = verifier(), verifier("--output", "a/b.html")
    assert (first.exit_code, again.exit_code, asked) == (0, 0, [f"/npm/pyodide/-/{pyodide.NAME}"])
    page = Path("reckon-verifier.html").read_bytes()
    assert page == Path("a/b.html").read_bytes()
    assert sha256(page).hexdigest() in first.output


def test_a_package_with_one_other_byte_is_refused_wherever_it_comes_from(package):
    other = package.read_bytes()[:-1] + b"!"
    Path("other.tgz").write_bytes(other)
    with stand_in(lambda _: (200, other)) as registry:
        refusals = verifier("--registry", registry), verifier("--package", "other.tgz")
    assert all(refusal.exit_code == 1 and "not the pinned one" in refusal.stderr for refusal in refusals)
    assert [path.name for path in Path().iterdir()] == ["other.tgz"]


def test_a_damaged_cache_is_fetched_again(package):
    pyodide.cache_file().parent.mkdir()
    pyodide.cache_file().write_bytes(b"half")
    with stand_in(lambda _: (200, package.read_bytes())) as registry:
        assert verifier("--registry", registry).exit_code == 0
    assert pyodide.cached() == package.read_bytes()


def test_with_no_network_it_says_how_to_go_on_and_that_works(package):
    stuck = verifier()
    assert stuck.exit_code == 1 and "--package" in stuck.stderr
    assert verifier("--package", package).exit_code == 0


def test_the_registry_is_the_one_that_npm_would_use(monkeypatch):
    Path("user-npmrc").write_text(
        "; registry=no\n@scope:registry=no\nregistry = https://user.test/\n", encoding="utf-8"
    )
    monkeypatch.setenv("npm_config_userconfig", "user-npmrc")
    monkeypatch.setenv("npm_config_registry", "https://environment.test")
    assert pyodide.npm_registry() == "https://environment.test"
    monkeypatch.delenv("npm_config_registry")
    assert pyodide.npm_registry() == "https://user.test/"
    Path(".npmrc").write_bytes(b'\xef\xbb\xbfregistry="https://folder.test"\r\n')
    assert pyodide.npm_registry() == "https://folder.test"


def test_the_server_says_how_to_get_a_verifier_until_it_has_one(package, tmp_path):
    with Site(tmp_path / "data") as site:
        client = site.app.test_client()
        missing = client.get("/verifier.html")
        assert "reckon verifier" in missing.text and "only as good as that server" in missing.text

        assert verifier("--package", package, "--data", tmp_path / "data").exit_code == 0
        pyodide.cache_file().unlink()

        with client.get("/verifier.html") as offered:
            assert offered.data == build.build(package.read_bytes())
            assert offered.headers["Content-Disposition"] == "attachment; filename=reckon-verifier.html"


def test_a_server_with_the_package_cached_replaces_an_older_verifier(package, tmp_path):
    pyodide.obtain(package=package)
    with Site(tmp_path / "data") as site:
        (tmp_path / "data" / "verifier.html").write_bytes(b"of an older release")
        with site.app.test_client().get("/verifier.html") as offered:
            assert offered.data == build.build(package.read_bytes())


def test_an_older_verifier_is_rebuilt_from_its_own_package_or_else_not_offered(package, tmp_path):
    current = build.build(package.read_bytes())
    with Site(tmp_path / "data") as site:
        client, kept = site.app.test_client(), tmp_path / "data" / "verifier.html"
        kept.write_bytes(b'<script id="package">b3RoZXI=</script>')
        assert "Wenn du spielst" in client.get("/verifier.html", headers={"Accept-Language": "de-CH"}).text
        kept.write_bytes(current.replace(b"def audit(", b"def older("))
        with client.get("/verifier.html") as offered:
            assert offered.data == current


def test_a_first_start_fetches_the_package_while_it_serves(package, tmp_path, monkeypatch):
    slow = threading.Event()
    with stand_in(lambda request: slow.wait(60) and (200, package.read_bytes())) as registry:
        monkeypatch.setenv("npm_config_registry", registry)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
        with Reckon(fetch_verifier="on") as server:
            with urlopen(f"{server.url}/verifier.html") as page:
                assert b"Ask whoever runs this server" in page.read()
            slow.set()
            wait_for(lambda: "built the offline verifier" in server.log(), "the verifier")
            with urlopen(f"{server.url}/verifier.html") as page:
                assert page.read() == build.build(package.read_bytes())


def test_a_start_that_cannot_fetch_tells_the_host_why_and_how(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    with Reckon(fetch_verifier="on") as server:
        wait_for(lambda: f"reckon verifier --data {server.data}" in server.log(), "the advice")
        assert "Cannot fetch" in server.log()


def test_with_no_setting_npm_is_asked_and_with_no_npm_the_way_round_is_named(monkeypatch, tmp_path):
    monkeypatch.delenv("npm_config_registry")
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "absent"))
    (tmp_path / "global-npmrc").write_text("registry=https://global.test/\n", encoding="utf-8")
    monkeypatch.setenv("npm_config_globalconfig", str(tmp_path / "global-npmrc"))
    assert pyodide.npm_registry() == "https://global.test/"
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(pyodide.NoPyodide, match="--package"):
        pyodide.npm_registry()
