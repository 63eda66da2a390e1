"""The connection to Redis. Calls time out quickly, and after a failure none is made for a moment."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from redis import ConnectionPool, Redis, RedisError
from redis.backoff import NoBackoff
from redis.client import PubSub
from redis.connection import parse_url
from redis.retry import Retry

from tracker.config import ConfigError
from tracker.store import Unavailable

LOWEST = 6
"""The first Redis with the protocol that redis-py speaks."""
TIMEOUT = 0.25
REST = 2.0
"""Seconds after a failure in which nothing is asked of it."""

log = logging.getLogger(__name__)


def _options(url: str) -> dict[str, Any]:
    given: dict[str, Any] = dict(parse_url(url))  # type: ignore[no-untyped-call]
    patience = {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT, "retry": Retry(NoBackoff(), 0)}
    keepalive = {} if url.startswith("unix:") else {"socket_keepalive": True}  # A Unix socket's class refuses it.
    # `from_url` lets a URL overrule everything, and one copied from another program may ask for text replies.
    return {**patience, **keepalive, **given, "decode_responses": False}


def version_at(url: str) -> str | None:
    """None if Redis does not answer, or does not say."""
    # In the older protocol, or a Redis that is too old would only seem to be down.
    pool = ConnectionPool(**{**_options(url), "protocol": 2})
    with suppress(RedisError, OSError, LookupError), Redis.from_pool(pool) as client:
        told: Any = client.info("server")
        return str(told["redis_version"])
    return None


def _insist_on_version(url: str) -> None:
    version = version_at(url) or ""
    major = version.partition(".")[0]
    if major.isdecimal() and int(major) < LOWEST:
        raise ConfigError(
            f"RECKON_REDIS_URL names Redis {version}, and Dead Reckoning needs {LOWEST}.0 or later. "
            "Upgrade it, or unset the variable: Redis is optional."
        )


class RedisLink:
    def __init__(self, url: str, installation: str) -> None:
        try:
            pool = ConnectionPool(**_options(url))
            self.client = Redis.from_pool(pool)
            pool.connection_class(**pool.connection_kwargs)  # It connects to nothing, but checks the URL's options.
        except (ValueError, TypeError):
            raise ConfigError("RECKON_REDIS_URL is malformed, or has an option that Redis doesn't know.") from None
        _insist_on_version(url)
        self.prefix = f"reckon:{installation}:"
        self.up = True
        """Whether the last call was answered."""
        self._rests_until = 0.0

    @contextmanager
    def calling(self) -> Iterator[Redis]:
        """Raises `Unavailable` for any trouble, and at once while it rests."""
        if not self.up:
            if time.monotonic() < self._rests_until:
                raise Unavailable("Redis failed a moment ago.")
            self._rests_until = time.monotonic() + REST  # One caller finds out, and the others stay away.
        try:
            yield self.client
        except (RedisError, OSError) as error:
            if self.up:
                log.warning("Redis is not usable, and everything goes on without it: %s", error)
            self.up, self._rests_until = False, time.monotonic() + REST
            raise Unavailable(f"Redis: {error}") from error
        if not self.up:
            self.up = True
            log.info("Redis answers again.")

    def messages(self, channel: str, until: threading.Event) -> Iterator[str]:
        """What is published from now on, after an empty message that says so. Raises `Unavailable` if it breaks."""
        with self.calling() as client:
            client.ping()
        try:
            with closing(PubSub(self.client.connection_pool)) as subscription:
                subscription.subscribe(self.prefix + channel)
                while not until.is_set():
                    if message := subscription.get_message(timeout=TIMEOUT):
                        yield message["data"].decode(errors="replace") if message["type"] == "message" else ""
        except (RedisError, OSError) as error:
            raise Unavailable(f"Redis: {error}") from error

    def close(self) -> None:
        self.client.close()
