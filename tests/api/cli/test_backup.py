import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.http import HOST_TOKEN, SECRET, Site

ANA = {"name": "Ana", "speed": 1, "attack": 1, "defence": 1, "max_stamina": 100, "armour": 11}


def run(*arguments, database_url=None, secret=SECRET, status=0):
    environ = {"RECKON_DATABASE_URL": database_url, "RECKON_SECRET": secret, "RECKON_HOST_TOKEN": secret and HOST_TOKEN}
    result = CliRunner().invoke(reckon, list(map(str, arguments)), env=environ, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture
def moderator(tmp_path):
    """In the middle of a fight."""
    with Site(tmp_path / "home") as site:
        moderator = site.campaign()
        moderator.post("characters", ANA)
        moderator.post("fights", {"party": ["c1"], "zombies": [{"count": 200}], "zombie_defence": 1})
        yield moderator


def test_a_fight_moves_to_postgresql_and_back_and_every_receipt_holds(moderator, tmp_path, postgres_url):
    file, once = tmp_path / "backup", {"Idempotency-Key": "first round"}
    rounds = [moderator.post("fights/1/advance", headers=once)]
    source = (tmp_path / "home", None)
    for data, url in [(tmp_path / "forum", postgres_url), (tmp_path / "laptop", None)]:
        assert "1 campaign (" in run("backup", file, "--data", source[0], database_url=source[1])
        assert "two histories" in run("restore", file, "--data", data, database_url=url, secret=None)
        kept = [(data / name).read_text(encoding="utf-8") for name in ("secret", "host-token")]
        assert kept == [f"{SECRET}\n", f"{HOST_TOKEN}\n"]
        with Site(data, database_url=url) as site:
            moderator = moderator.through(site)
            assert moderator.post("fights/1/advance", headers=once) == rounds[0]
            rounds.append(moderator.post("fights/1/advance"))
            audit = moderator.get("fights/1/audit", receipt=[each["receipt"] for each in rounds])
            assert set(audit["checks"].values()) == {"proved"}
        source = (data, url)
    assert [each["round"] for each in rounds] == [1, 2, 3]


def test_an_old_backup_fails_a_later_receipt_as_restore_warns(moderator, tmp_path):
    run("backup", tmp_path / "backup", "--data", tmp_path / "home")
    later = moderator.post("fights/1/advance")["receipt"]
    run("restore", tmp_path / "backup", "--data", tmp_path / "again")
    with Site(tmp_path / "again") as site:
        assert moderator.through(site).get("fights/1/audit", receipt=later)["checks"]["history"] == "failed"


def test_a_long_campaign_has_snapshots_again_after_a_restore(moderator, tmp_path):
    while moderator.post("fights/1/advance")["size"] < 1100:
        pass
    moderator.post("fights/1/advance")
    run("backup", tmp_path / "backup", "--data", tmp_path / "home")
    run("restore", tmp_path / "backup", "--data", tmp_path / "again")
    with Site(tmp_path / "again") as site:
        assert site.service.store.snapshot(moderator.id)[0] >= 1000


def test_mistakes_get_a_sentence(moderator, tmp_path):
    home, file = tmp_path / "home", tmp_path / "backup"
    assert "no installation" in run("backup", file, "--data", tmp_path / "typo", status=1)
    assert "no directory" in run("backup", tmp_path / "typo" / "backup", "--data", home, status=1)
    assert "another master secret" in run("backup", file, "--data", home, secret="another", status=1)
    assert "not a backup" in run("restore", home / "reckon.sqlite3", "--data", tmp_path / "new", status=1)
    assert [path.name for path in tmp_path.iterdir()] == ["home"]
