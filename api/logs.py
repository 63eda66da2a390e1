"""Writes the log of the server or the bot to standard error, and blanks out every secret in it."""

import logging
import re
import time

from tracker.config import Config

_SHAPES = [
    r"rk_[\w-]{16,}",  # a member's token
    r"(?<=Bearer )\S+",
    r"(?<=://)[^/\s@]+(?=@)",  # the user and password in a URL
    r"(?<=password=)[^\s&]+",
    r"(?<=/webhooks/)\S+",
    r"(?<=/interactions/)\S+",  # the token with which the bot answers one command
]
_SHORTEST_SECRET = 8
"""Blanking anything shorter would garble ordinary words."""


class RedactingFormatter(logging.Formatter):
    def __init__(self, *secrets: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        known = [re.escape(secret) for secret in secrets if len(secret) >= _SHORTEST_SECRET]
        self._secret = re.compile("|".join(known + _SHAPES))

    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[hidden]", super().format(record))


def start_logging(config: Config) -> None:
    log_without(config.secret, config.host_token, config.backup_passphrase or "", level=logging.INFO)


def log_without(*secrets: str, level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(*secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
