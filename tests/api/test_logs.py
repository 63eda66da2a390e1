import logging
import os
import subprocess
import sys

import pytest

from api.logs import RedactingFormatter
from tracker.keys import Keyring

TOKEN = Keyring("s").token("campaign", "nonce")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("derived from master-secret.+", "master-secret"),
        (f"GET /play?token={TOKEN}", TOKEN[3:]),
        ("Authorization: Bearer hunter2", "hunter2"),
        ("postgresql://reckon:hunter2@127.0.0.1/reckon", "hunter2"),
        ("redis://127.0.0.1?password=hunter2", "hunter2"),
        ("Max retries exceeded with url: /api/webhooks/12/hunter2", "hunter2"),
        ("POST /api/v10/webhooks/12/hunter2?wait=true", "hunter2"),
        ("POST /api/v10/interactions/12/hunter2/callback", "hunter2"),
    ],
)
def test_no_secret_reaches_the_log_even_in_a_traceback(text, secret):
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.LogRecord("api", logging.ERROR, "", 0, "failed: %s", (text,), sys.exc_info())
    written = RedactingFormatter("master-secret.+", "e").format(record)
    assert secret not in written
    assert "ValueError" in written


def test_the_bots_log_hides_its_tokens_too(tmp_path):
    script = """
import logging
from api.bot import running
from api.cli import main

async def run(memory, token):
    logging.getLogger("discord.http").warning("failed: %s %s", token, [one.token for one in memory.campaigns.values()])

running.run = run
main()
"""
    command = [sys.executable, "-c", script, "bot", "--state", tmp_path, f"http://127.0.0.1/c/{'0' * 32}#token={TOKEN}"]
    ran = subprocess.run(
        command, env=os.environ | {"RECKON_DISCORD_TOKEN": "discords.own.token"}, capture_output=True, check=True
    )
    assert b"failed: [hidden] ['[hidden]']" in ran.stderr
