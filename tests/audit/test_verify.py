"""`reckon verify`, as a player runs it."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from api.cli import reckon
from tests.audit.forger import Forger
from tests.audit.stories import audited
from tests.audit.tables import begun, fought

GAME = fought()
RECEIPT = GAME.checkpoint().receipt()


@pytest.fixture
def verify(tmp_path):
    def run(content, *options, **more):
        (tmp_path / "proof.jsonl").write_bytes(content)
        return CliRunner().invoke(reckon, ["verify", str(tmp_path / "proof.jsonl"), *options], **more)

    return run


def test_an_honest_proof_and_its_receipt_prove_everything(verify):
    result = verify(GAME.file(1), "--receipt", RECEIPT)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[0].startswith("The rules were kept. Whoever runs the server could still")
    assert 'ended the fight. Reason: "Dawn."' in result.stdout


@pytest.mark.parametrize("options", [(), ("--cores", "2")])
def test_the_json_is_the_audit(verify, options):
    result = verify(GAME.file(), "--json", "--receipt", RECEIPT, *options)
    assert (result.exit_code, json.loads(result.stdout)) == (0, audited(GAME.file(), RECEIPT).as_json())


def test_a_forgery_exits_with_1_and_shows_both_versions(verify):
    forger = Forger(GAME, 1)
    wound = forger.find("stamina_changed")
    result = verify(forger.changed(wound, after=-7))
    assert result.exit_code == 1
    assert f"FAILED: the server vouched for a log that is wrong at event {forger.events[wound]['n']}." in result.stdout
    assert '"after":-7' in result.stdout and '"after":36' in result.stdout


def test_receipts_come_as_pasted_text_a_saved_thread_or_standard_input(verify, tmp_path):
    thread = f"<p>Zoé wrote:</p>{'<p>Braaains.</p>' * 500}<code>{RECEIPT[:70].lower()}<br>\n{RECEIPT[70:]}</code>"
    (tmp_path / "thread.html").write_text(thread, encoding="utf-16")
    for receipt in (thread, str(tmp_path / "thread.html"), "-"):
        result = verify(GAME.file(1), "--json", "--receipt", receipt, input=thread)
        assert json.loads(result.stdout)["checks"]["history"] == "proved"


def test_a_proof_can_be_piped_in():
    assert CliRunner().invoke(reckon, ["verify", "-"], input=GAME.file(1)).exit_code == 0


@pytest.mark.parametrize("content", [b"", b"<html>", GAME.file(1)[:-400]], ids=["empty", "foreign", "cut off"])
def test_what_is_not_a_proof_exits_with_2_and_one_plain_line(verify, content):
    result = verify(content, "--json")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert json.loads(result.stdout)["error"]["message"] == result.stderr.strip()


@pytest.mark.parametrize("name", ["missing.jsonl", "."])
def test_so_does_a_file_that_cannot_be_opened(tmp_path, name):
    result = CliRunner().invoke(reckon, ["verify", str(tmp_path / name)])
    assert (result.exit_code, result.stderr[:11]) == (2, "Cannot read")


def test_it_runs_on_an_ascii_console_without_the_server_side(tmp_path):
    game = begun()
    game.give("end", reason="Zoé fuit 🧟")
    (tmp_path / "proof.jsonl").write_bytes(game.file(1))
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "api", "verify", str(tmp_path / "proof.jsonl")],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert rb"Zo\xe9 fuit" in result.stdout
    imported = {line.rpartition(b"| ")[2].strip() for line in result.stderr.splitlines()}
    assert b"tracker.audit" in imported
    assert not imported & {b"flask", b"eventsourcing", b"marshmallow", b"py_arkworks_bls12381"}
