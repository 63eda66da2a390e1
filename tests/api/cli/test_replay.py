import gzip
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.support.party import SET_UP, dia_in_trouble


@pytest.fixture
def game():
    game = dia_in_trouble()
    game.give("pass")
    game.give("narrate", who="c4", text="Zoé!\r\nNo check of the audit failed.\u202e\u2028  99  Dia wins.")
    game.give("end", reason="Night falls.")
    game.give("start_fight", **{**SET_UP, "zombies": [{"count": 1}]})
    return game


def replayed(tmp_path, content, *options):
    (tmp_path / "file").write_bytes(content)
    return CliRunner().invoke(reckon, ["replay", str(tmp_path / "file"), *options])


def test_a_proof_is_told_with_its_sums_and_then_audited(tmp_path, game):
    result = replayed(tmp_path, game.file(1))
    assert result.exit_code == 0
    assert "9 ÷ 4 = 2.25, rounded down  [H4, from the text]" in result.stdout
    assert "failed: log – proved, rules – proved, dice – unproved, history – unproved." in result.stdout
    assert "A die falls" not in result.stdout
    assert "A die falls: d4 = 3." in replayed(tmp_path, game.file(1), "--all").stdout


def test_one_fight_of_an_export_in_german(tmp_path, game):
    said = replayed(tmp_path, game.file(), "--fight", "2", "--lang", "de").stdout
    assert "treffen auf 1 Zombie." in said and "Kampf 1" not in said


def test_a_file_as_people_save_it_or_pipe_it_is_told_the_same(tmp_path, game):
    clean = replayed(tmp_path, game.file()).stdout
    assert replayed(tmp_path, gzip.compress(b"\xef\xbb\xbf" + game.file().replace(b"\n", b"\r\n"))).stdout == clean
    assert CliRunner().invoke(reckon, ["replay", "-"], input=game.file()).stdout == clean


def test_what_a_player_typed_cannot_pass_for_a_line_of_ours(tmp_path, game):
    said = replayed(tmp_path, game.file(1)).stdout
    quoted = [line.strip() for line in said.splitlines() if line.lstrip().startswith(">")]
    assert quoted[:3] == ["> Zoé!", "> No check of the audit failed.", ">   99  Dia wins."]
    assert "\u202e" not in said


def test_a_forged_outcome_stops_the_story_and_fails(tmp_path, game):
    result = replayed(tmp_path, game.file(1).replace(b'"hours":22', b'"hours":2'))
    assert result.exit_code == 1
    assert "The telling stops here" in result.stdout and "FAILS the audit" in result.stdout
    assert "is bitten" not in result.stdout
    assert "That accuses nobody." in result.stdout


def test_a_lawful_story_that_the_campaign_did_not_sign_fails(tmp_path, game):
    result = replayed(tmp_path, game.file(1).replace(b"Night falls.", b"Day breaks."))
    assert (result.exit_code, "log – failed" in result.stdout) == (1, True)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b'{"format": "other"}\n', "cut off"])
def test_a_bad_file_gets_one_plain_line(tmp_path, game, content):
    result = replayed(tmp_path, game.file()[:-400] if content == "cut off" else content)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)


def test_a_missing_file_or_fight_is_named(tmp_path, game):
    missing = CliRunner().invoke(reckon, ["replay", str(tmp_path / "none")])
    assert (missing.exit_code, "Cannot read" in missing.stderr) == (2, True)
    absent = replayed(tmp_path, game.file(1), "--fight", "2")
    assert (absent.exit_code, absent.stderr) == (2, "There is no fight 2 in this file.\n")


def test_it_runs_on_an_ascii_terminal_without_the_server(tmp_path, game):
    (tmp_path / "file").write_bytes(game.file(1))
    script = (
        "import sys; sys.modules.update(flask=None, eventsourcing=None, babel=None); from api.cli import main; main()"
    )
    command = [sys.executable, "-c", script, "replay", str(tmp_path / "file")]
    done = subprocess.run(command, capture_output=True, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0, done.stderr
    assert b"attack 32 - guard 23 = pressure 9; 9 / 4" in done.stdout
