"""What a later release wrote is refused by name, and left exactly as it was."""

import gzip
import re
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from api.app import resources
from api.cli import reckon
from tests.promises.golden import releases
from tests.support.http import HOST_TOKEN, filled
from tests.support.skirmish import SeededSite, skirmish
from tracker.application import repository
from tracker.application.installation import check_backup
from tracker.config import SQLITE_FILE
from tracker.rules import registry
from tracker.store.database import OWNED

NAMED = "version 99 of the horde rules"
NEWER_RULES = (rb'("rules":"horde",.*?"version":)\d+', rb"\g<1>99", NAMED)


@pytest.fixture
def release():
    """The first, whose backup has no hashes. A later one would take an edit for damage."""
    return releases()[0]


def run(*arguments, **environ):
    result = CliRunner().invoke(reckon, list(map(str, arguments)), env=environ, catch_exceptions=False)
    return result.exit_code, result.output


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edited(original, old, new, folder):
    content, count = re.subn(old, new, gzip.decompress(original.read_bytes()))
    assert count
    (folder / original.name).write_bytes(gzip.compress(content, 1))
    return folder / original.name


@pytest.mark.parametrize("command", ["verify", "replay", "luck"])
@pytest.mark.parametrize("log", ["horde-sealed", "horde-export"])
def test_a_file_in_a_newer_format_is_unreadable(release, tmp_path, command, log):
    """For newer rules in a known format, see tests/audit/test_versions.py."""
    file = edited(release.folder / f"{log}.jsonl.gz", b"reckon-log/1", b"reckon-log/3", tmp_path)
    before = files_in(tmp_path)
    code, said = run(command, file)
    assert (code, "reckon-log/3" in said) == (2, True), said
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [(b"reckon-backup/1", b"reckon-backup/3", "reckon-backup/3"), NEWER_RULES],
    ids=["backup", "rules"],
)
def test_a_newer_backup_replaces_nothing(release, data, tmp_path, old, new, named):
    backup = edited(release.backup, old, new, tmp_path)
    before = files_in(tmp_path)
    for target in (data, tmp_path / "empty"):
        code, said = run("restore", backup, "--force", "--data", target)
        assert (code, named in said) == (1, True), said
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    "command",
    [
        "serve --port 0",
        "demo --port 0",
        "rebuild",
        "backup {folder}/backup",
        "restore {backup} --force",
        "restore-access abc --reason Lost.",
        "campaigns list",
        "campaigns purge abc --yes",
    ],
)
def test_no_command_touches_a_newer_database(release, data, tmp_path, monkeypatch, command):
    monkeypatch.setattr("api.serving.start_logging", lambda _: None)
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database, database:
        database.execute("UPDATE reckon_meta SET value = '3' WHERE name = 'format'")
    before = files_in(tmp_path)
    code, said = run(*(word.format(folder=tmp_path, backup=release.backup) for word in command.split()), "--data", data)
    assert (code, "storage format 3" in said) == (1, True), said
    assert files_in(tmp_path) == before


@pytest.fixture(params=["created", "created, with snapshots", "upgraded", "upgraded, with snapshots"])
def downgraded(request, tmp_path, database_url, monkeypatch):
    """A server that has lost a version of the horde rules, and the moderators of a campaign in each game."""
    with monkeypatch.context() as later, SeededSite(tmp_path, database_url=database_url) as site:
        if "snapshots" in request.param:
            later.setattr(repository, "SNAPSHOT_EVERY", 5)
        known = skirmish(site, "d20")[0]
        if "upgraded" in request.param:
            newer = skirmish(site, "horde")[0]
            newer.post("fights/1/end", {"reason": "Enough"})
        later.setitem(registry.GAMES, ("horde", 99), registry.GAMES["horde", 1])
        if "upgraded" in request.param:
            assert newer.post("upgrade")["version"] == 99
        else:
            newer = skirmish(site, "horde", version=99)[0]
    # On its way to the upgrade, a load has every reason to take a snapshot.
    monkeypatch.setattr(repository, "SNAPSHOT_EVERY", 5)
    with SeededSite(tmp_path, seed=1, database_url=database_url) as site:
        yield site, newer.through(site), known.through(site)


def rows_of(site, campaign):
    query = site.service.store.database.query
    return {
        name: sorted(query(f"SELECT * FROM {name} WHERE {owner} = ?", (campaign,))) for name, owner in OWNED.items()
    }


def test_a_campaign_under_newer_rules_says_so_on_every_route_and_holds_up_no_other(downgraded, tmp_path):
    site, newer, known = downgraded
    before = rows_of(site, newer.id)
    for route in (route for resource in resources() for route in resource.routes if not route.path.startswith("/")):
        path = filled(route.path)
        response = newer.send(route.method, path)
        error = response.get_json()["error"]
        assert (response.status_code, error["code"], NAMED in error["message"]) == (409, "newer_rules", True), path
    assert known.post("fights/1/advance")["turn"] == "enemies"
    assert newer.id in [one["id"] for one in site.caller(HOST_TOKEN).items("host/campaigns")]

    environ = {"RECKON_DATABASE_URL": site.config.database_url, "RECKON_SECRET": site.config.secret}
    code, said = run("rebuild", "--data", tmp_path, **environ)
    assert (code, NAMED in said, "Rebuilt" in said) == (1, True, True), said
    code, said = run("restore-access", newer.id, "--reason", "Lost.", "--data", tmp_path, **environ)
    assert (code, NAMED in said) == (1, True), said
    code, said = run("rebuild", "--all", "--data", tmp_path, **environ)
    assert (code, NAMED in said) == (1, True), said
    assert run("check", "--data", tmp_path, **environ)[0] == 0
    assert run("backup", tmp_path / "backup", "--data", tmp_path, **environ)[0] == 0
    assert rows_of(site, newer.id) == before
    check_backup(tmp_path / "backup", None)  # Or no automatic backup would be kept, of any campaign.
    code, said = run("restore", tmp_path / "backup", "--data", tmp_path / "empty")
    assert (code, NAMED in said) == (1, True), said
