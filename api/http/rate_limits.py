"""Rate limits, counted by each server in its own memory, so that no request ever waits for Redis."""

import math
import threading
import time
from collections import Counter, OrderedDict
from typing import Literal

from limits import RateLimitItem, parse_many
from limits.storage import Storage
from limits.strategies import FixedWindowRateLimiter

from api.http.responses import ApiError
from tracker.config import Config, ConfigError
from tracker.language.phrases import said

Kind = Literal["reads", "writes", "costly"]
MAX_WINDOWS = 50_000


class _Windows(Storage):
    """The library's own memory storage starts a thread every 10 ms under load, and keeps any number of keys."""

    def __init__(self) -> None:
        super().__init__()
        self._windows: OrderedDict[str, tuple[int, float]] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def base_exceptions(self) -> type[Exception]:
        return ValueError

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        now = time.time()
        with self._lock:
            count, ends = self._windows.get(key, (0, 0.0))
            if ends <= now:
                count, ends = 0, now + expiry
                self._windows.pop(key, None)
                if len(self._windows) >= MAX_WINDOWS:
                    self._windows.popitem(last=False)
            self._windows[key] = (count + amount, ends)
        return count + amount

    def get(self, key: str) -> int:
        count, ends = self._windows.get(key, (0, 0.0))
        return count if ends > time.time() else 0

    def get_expiry(self, key: str) -> float:
        return self._windows.get(key, (0, 0.0))[1]

    def check(self) -> bool:
        return True

    def reset(self) -> None:
        with self._lock:
            self._windows.clear()

    def clear(self, key: str) -> None:
        with self._lock:
            self._windows.pop(key, None)


class Rates:
    def __init__(self, config: Config) -> None:
        self._limiter = FixedWindowRateLimiter(_Windows())
        self._limits: dict[Kind, list[RateLimitItem]] = {
            "reads": _parsed("reads", config.rate_reads),
            "writes": _parsed("writes", config.rate_writes),
            "costly": _parsed("costly", config.rate_costly),
        }
        self.refused: Counter[Kind] = Counter(dict.fromkeys(self._limits, 0))

    def charge(self, kind: Kind, caller: str) -> None:
        """Counts one request, and raises a 429 if it is one too many."""
        for limit in self._limits[kind]:
            if not self._limiter.hit(limit, kind, caller):
                self.refused[kind] += 1
                wait = max(math.ceil(self._limiter.get_window_stats(limit, kind, caller).reset_time - time.time()), 1)
                message = said(
                    "Too many requests of this kind: the limit is {limit}. Try again in {wait} s.",
                    limit=str(limit),
                    wait=wait,
                )
                raise ApiError(429, "rate_limited", message, headers={"Retry-After": str(wait)})


def _parsed(kind: Kind, text: str) -> list[RateLimitItem]:
    if text.lower() == "off":
        return []
    try:
        limits = parse_many(text)
    except ValueError:
        limits = []
    if not limits or any(limit.amount < 1 for limit in limits):
        raise ConfigError(f'RECKON_RATE_{kind.upper()} must be a rate above 0, such as "600/minute", or "off".')
    return list(dict.fromkeys(limits))
