"""The README's commands and the examples, run as a newcomer would run them."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.support.servers import RECKON, Reckon

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return [block.splitlines() for block in re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)]


@pytest.fixture
def server(tmp_path):
    with Reckon(tmp_path / "reckon-data", secret=None, host_token=None) as server:
        yield server


def started(server, line):
    """In the folder that holds the server's data, with the installed `reckon` and the test's own port."""
    folder = server.data.parent
    line = re.sub(r"\$\(cat (\S+)\)", lambda found: (folder / found[1]).read_text("utf-8").strip(), line)
    words = shlex.split(line, comments=True)
    if words[:3] == ["python3", "run.py", "reckon"]:
        command = [RECKON, *words[3:]]
    else:
        command = [sys.executable, ROOT / words[1], *words[2:], server.url]
    environ = {**server.environ, "PYTHONUTF8": "1"}
    return subprocess.Popen(command, cwd=folder, env=environ, stdout=subprocess.PIPE, encoding="utf-8")


def run(server, line):
    with started(server, line) as process:
        said = process.stdout.read()
    return subprocess.CompletedProcess(line, process.returncode, said)


def test_a_newcomer_gets_from_nothing_to_a_blind_fight(server):
    _, serving, (play,), (witness,), (verify, replay) = blocks("sh")
    assert serving == ["python3 run.py reckon serve"]
    with ExitStack() as stack:
        playing = stack.enter_context(started(server, play))
        stack.callback(playing.kill)
        assert "Waiting for the witness" in playing.stdout.readline()
        stack.callback(stack.enter_context(started(server, witness)).kill)
        assert playing.wait(120) == 0
    server.stop()
    verified, told = run(server, verify), run(server, replay)
    assert (verified.returncode, told.returncode) == (0, 0)
    assert all(line in verified.stdout for line in blocks("text")[0]), verified.stdout
    assert "13 ÷ 4 = 3.25" in told.stdout
    assert "could still have chosen the dice" in run(server, verify.partition(" --trust")[0]).stdout

    proof = server.data.parent / "fight.jsonl"
    lines = proof.read_bytes().split(b"\n")
    index, event = next((i, json.loads(line)) for i, line in enumerate(lines) if b'"die_rolled"' in line)
    lines[index] = lines[index].replace(
        b'"face":%d' % event["data"]["face"], b'"face":%d' % (3 - event["data"]["face"])
    )
    proof.write_bytes(b"\n".join(lines))
    caught = run(server, verify)
    assert caught.returncode == 1
    assert f"vent {event['n']}" in caught.stdout


def test_the_example_bot_tells_a_campaign(server):
    campaign = re.search(r"/c/(\w+)", run(server, "python3 examples/first_fight.py").stdout)[1]
    command = [
        sys.executable,
        "-X",
        "utf8",
        ROOT / "examples/herald.py",
        f"{server.url}/api/v1/campaigns/{campaign}",
        "0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as bot:
        try:
            assert any(line.startswith("Ana and Ben face 9 zombies.") for line in bot.stdout)
        finally:
            bot.kill()


def test_every_address_that_the_demo_prints_answers_and_its_witnessed_fight_is_blind():
    with subprocess.Popen([RECKON, "demo", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as demo:
        try:
            tour = "".join(takewhile(lambda line: not line.startswith("Ctrl-C"), demo.stdout))
            addresses = re.findall(r"http://127\.0\.0\.1:\S+", tour)
            assert len(addresses) == 9
            for address in addresses:
                with urlopen(address, timeout=30) as reply:
                    assert reply.status == 200
            key, fight = re.search(r"--trust (\w+)\s+(\S+)/proof", tour).groups()
            with urlopen(f"{fight}/audit?trust={key}", timeout=30) as reply:
                assert json.load(reply)["standing"] == "blind"
        finally:
            demo.terminate()
