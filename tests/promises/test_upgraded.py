"""The golden campaigns of release 1.0.0 upgrade and play on. That release, from the history, then refuses them."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.promises.golden import GOLDEN, Release, Reopened
from tests.promises.saga import DICE, Saga, StoredGame
from tests.support.http import Caller
from tests.support.relay import check_our_beacon
from tests.support.skirmish import GAMES, push_on, skirmish
from tracker.application.installation import back_up
from tracker.audit import audit
from tracker.config import SQLITE_FILE
from tracker.keys import check_ed25519
from tracker.rules.registry import versions

FIRST = Release(GOLDEN / "1.0.0")
FIRST_COMMIT = "48db858"
WHY = {"reason": "Time for new rules."}


class Upgraded(NamedTuple):
    moderator: Caller
    receipts: list
    """All that the release gave out for it."""
    fights: dict
    """One played after the upgrade, by its dice mode."""


def upgrade(site, rules):
    writes = FIRST.recorded("writes")
    made = next(answer["body"] for request, answer in writes if request["body"].get("rules") == rules)
    receipts = [answer["body"]["receipt"] for request, answer in writes if made["id"] in request["path"]]
    receipts += [one for name, kept in FIRST.recorded("verdicts").items() if rules in name for one in kept["receipts"]]
    site.now = max(site.now, *(request["now"] for request, _ in FIRST.recorded("reads")))
    moderator = Caller(site, f"/api/v1/campaigns/{made['id']}", made["token"])
    for number in moderator.get()["open_fights"]:
        moderator.refuses("upgrade", status=409)
        moderator.post(f"fights/{number}/end", WHY)
    moderator.post("upgrade")
    saga = Saga(StoredGame(moderator), 1)
    return Upgraded(moderator, receipts, {dice: saga.rewound_fight(dice) for dice in DICE})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Reopened(FIRST.unpack(tmp_path_factory.mktemp("data"))) as site:
        yield site


@pytest.fixture(scope="module")
def upgraded(site):
    return {rules: upgrade(site, rules) for rules in GAMES}


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    """Runs its `reckon`, and gives the exit code and all that it said."""
    folder = tmp_path_factory.mktemp("release")
    packed = subprocess.check_output(["git", "archive", FIRST_COMMIT], cwd=Path(__file__).parents[2])
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    environ = {name: value for name, value in os.environ.items() if not name.startswith("RECKON_")}

    def run(*arguments):
        command = [sys.executable, "-m", "api", *map(str, arguments)]
        options = {"cwd": folder, "env": {**environ, "PYTHONPATH": str(folder)}, "timeout": 300}
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        return done.returncode, done.stdout + done.stderr

    return run


def verdict_on(caller, path, receipts):
    file = io.BytesIO(caller.download(path))
    return audit(file, receipts, check_signature=check_ed25519, check_beacon=check_our_beacon)


def saved(caller, path, folder):
    (folder / "file").write_bytes(caller.download(path))
    return folder / "file"


@pytest.mark.parametrize("rules", GAMES)
def test_it_verifies_whole_with_its_old_receipts(upgraded, rules):
    moderator, receipts, _ = upgraded[rules]
    for reader in (moderator, moderator.with_token(None)):
        verdict = verdict_on(reader, "export", [*receipts, moderator.get()["receipt"]])
        assert (verdict.problems, verdict.checks["rules"], verdict.checks["history"]) == ([], "proved", "proved")
        assert len(verdict.receipts) > 10 and {one.status for one in verdict.receipts} == {"matches"}


@pytest.mark.parametrize("rules", GAMES)
@pytest.mark.parametrize("dice", DICE)
def test_each_dice_mode_plays_on_under_the_latest_version(upgraded, rules, dice):
    moderator, receipts, fights = upgraded[rules]
    fight = moderator.get(f"fights/{fights[dice]}")
    assert (fight["version"], fight["dice"]) == (versions(rules)[-1], dice)
    checks = moderator.post(f"fights/{fights[dice]}/audit", {"receipt": [*receipts, fight["receipt"]]})["checks"]
    assert checks == dict.fromkeys(checks, "proved") | {"dice": "unproved" if dice == "table" else "proved"}


@pytest.mark.parametrize("rules", GAMES)
def test_the_first_release_refuses_its_new_files_and_still_verifies_its_old_fights(
    upgraded, first_release, tmp_path, rules
):
    moderator, _, fights = upgraded[rules]
    for path in ("export", f"fights/{fights['sealed']}/proof"):
        code, said = first_release("verify", saved(moderator, path, tmp_path))
        assert (code, "reckon-log/2" in said) == (2, True), said
    code, said = first_release("verify", saved(moderator, "fights/1/proof", tmp_path))
    assert code == 0, said


def test_the_first_release_refuses_its_database_and_backup(site, upgraded, first_release, tmp_path):
    data = site.config.data
    code, said = first_release("campaigns", "list", "--data", data)
    assert (code, "storage format 2" in said) == (1, True), said
    back_up(site.config, tmp_path / "backup", lambda *_: None)
    code, said = first_release("restore", tmp_path / "backup", "--data", tmp_path / "restored")
    assert (code, "reckon-backup/2" in said) == (1, True), said
    assert not (tmp_path / "restored" / SQLITE_FILE).exists()


def test_the_first_release_reads_all_that_was_played_without_an_upgrade(first_release, tmp_path):
    with Reopened(FIRST.unpack(tmp_path / "data")) as site:
        for rules in GAMES:
            moderator, _ = skirmish(site, rules, version=1, settings={"secret_bites": True, "bite_die": 2})
            start = moderator.get("fights/1")["size"]
            for _ in range(3):
                push_on(moderator)
            receipt = moderator.post("fights/1/rewind", {"to": start, **WHY})["receipt"]
            for path in ("export", f"fights/1/proof?size={moderator.get('fights/1')['first'] - 3}"):
                code, said = first_release("verify", saved(moderator, path, tmp_path), "--receipt", receipt)
                assert (code, said.count(" proved ")) == (0, 4), said
        back_up(site.config, tmp_path / "backup", lambda *_: None)
    assert first_release("rebuild", "--all", "--data", tmp_path / "data")[0] == 0
    assert first_release("restore", tmp_path / "backup", "--data", tmp_path / "restored")[0] == 0
