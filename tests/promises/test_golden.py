"""What a release stored, every later one opens. If one of these fails, mend the code and not the files."""

import gzip
import io
import json
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from api.cli import reckon
from projections.telling.replay import replay
from tests.promises import make_golden, postgres_dump
from tests.promises.golden import GOLDEN, Release, Reopened, departures, releases
from tests.promises.saga import DICE
from tests.support.relay import check_our_beacon
from tests.support.skirmish import GAMES
from tracker.audit import audit
from tracker.keys import check_ed25519

LOGS = [(release, log) for release in releases() for log in release.logs()]
each_log = pytest.mark.parametrize(("release", "log"), LOGS, ids=[f"{one.name}/{log.name}" for one, log in LOGS])


def succeeds(*arguments, **environ):
    result = CliRunner().invoke(reckon, list(map(str, arguments)), env=environ, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def answers_as_it_did(site, release):
    """A write that is repeated with its key must record nothing, or the reads after it would differ."""
    for exchanges in ("writes", "reads", "play"):
        assert site.departures(release.recorded(exchanges)) == []


def test_this_release_has_left_its_files_for_later_ones():
    this = Release(GOLDEN / version("dead-reckoning"))
    kinds = ("export", *DICE, "secret-withheld", "secret-revealed", "prepared", "moved-export", "moved-proof")
    assert {log.name for log in this.logs()} == {f"{rules}-{kind}.jsonl.gz" for rules in GAMES for kind in kinds}


@pytest.mark.parametrize(("name", "rules_version"), [("1.0.0", 1), ("2.0.0", 2)])
def test_a_release_has_left_every_command_and_kind_of_event_of_its_rules(name, rules_version):
    assert make_golden.never_used(Release(GOLDEN / name), rules_version) == set()


def test_what_a_release_has_not_left_shows():
    assert {"link_given", "plan in d20"} <= make_golden.never_used(Release(GOLDEN / "1.0.0"), 2)


def test_an_old_database_keeps_its_keys_and_receipts_and_plays_on_with_the_same_dice(release, data):
    with Reopened(data) as site:
        assert site.service.store.database.query("SELECT 1 FROM reckon_snapshots")
        answers_as_it_did(site, release)


def test_an_old_postgresql_database_does_too(release, data, postgres_url):
    postgres_dump.load(release, postgres_url)
    with Reopened(data, database_url=postgres_url) as site:
        answers_as_it_did(site, release)


def test_an_old_database_is_the_same_after_a_rebuild(release, data):
    succeeds("rebuild", "--all", "--data", data)
    with Reopened(data) as site:
        answers_as_it_did(site, release)


def test_an_old_backup_restores_to_the_same_installation(release, tmp_path, database_url):
    succeeds("restore", release.backup, "--data", tmp_path, RECKON_DATABASE_URL=database_url)
    with Reopened(tmp_path, database_url=database_url) as site:
        answers_as_it_did(site, release)


@each_log
def test_an_old_file_gets_the_same_verdict(release, log):
    recorded = release.recorded("verdicts")[log.name]
    receipts, trust = recorded["receipts"], recorded.get("trust", ())
    with log.open("rb") as file:
        verdict = audit(file, receipts, trust=trust, check_signature=check_ed25519, check_beacon=check_our_beacon)
    assert verdict.ok and verdict.witnessed
    assert list(departures(recorded["verdict"], json.loads(json.dumps(verdict.as_json())))) == []
    if "secret" in log.name:
        assert bool(verdict.pending) == ("withheld" in log.name)
    if "witnessed" in log.name:
        assert verdict.standing == "blind"


@pytest.mark.parametrize("rules", GAMES)
def test_an_old_fight_can_still_be_told(release, rules):
    proof = gzip.decompress((release.folder / f"{rules}-sealed.jsonl.gz").read_bytes())
    steps = list(replay(io.BytesIO(proof), "de"))
    assert len(steps) == len(proof.splitlines()) - 2
    assert any(step.undone for step in steps)


@pytest.mark.parametrize(
    ("now", "departs"),
    [
        ({"face": 1, "who": ["c1"], "message": "Not now.", "what": "wound", "more": 0}, False),
        ({"face": 1, "who": ["c1"], "message": "Not just now.", "what": "wound"}, False),
        ({"face": 2, "who": ["c1"], "message": "Not now.", "what": "wound"}, True),
        ({"face": True, "who": ["c1"], "message": "Not now.", "what": "wound"}, True),
        ({"who": ["c1"], "message": "Not now.", "what": "wound"}, True),
        ({"face": 1, "who": ["c1", "c2"], "message": "Not now.", "what": "wound"}, True),
        ({"face": 1, "who": ["c1"], "message": None, "what": "wound"}, True),
        ({"face": 1, "who": ["c1"], "message": "Not now.", "what": "bite"}, True),
    ],
)
def test_only_a_new_field_or_a_reworded_sentence_is_no_departure(now, departs):
    then = {"face": 1, "who": ["c1"], "message": "Not now.", "what": "wound"}
    assert any(departures([then], [now])) == departs


@pytest.mark.parametrize(("file", "flags"), [("backup.gz", []), ("notes.txt", ["--force"])])
def test_the_maker_replaces_nothing_but_golden_files_and_only_if_told(tmp_path, file, flags):
    (tmp_path / file).write_bytes(b"precious")
    with pytest.raises(SystemExit, match="left as it is"):
        make_golden.main([str(tmp_path), *flags])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"precious"]
