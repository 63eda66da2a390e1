import logging
import sys

import pytest

from api.http.logs import Discreet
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
    ],
)
def test_no_secret_reaches_the_log_even_in_a_traceback(text, secret):
    try:
        raise ValueError(text)
    except ValueError:
        record = logging.LogRecord("api", logging.ERROR, "", 0, "failed: %s", (text,), sys.exc_info())
    written = Discreet("master-secret.+", "e").format(record)
    assert secret not in written
    assert "ValueError" in written
