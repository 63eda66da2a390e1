"""Reports trouble that goes on: once, and then once an hour."""

import time
from collections.abc import Callable

_REMINDER = 3_600


class Troubles:
    def __init__(self, say: Callable[[str], None], opening: str) -> None:
        self._say, self._opening = say, opening
        self._last, self._said_at = "", 0.0

    def note(self, trouble: str) -> None:
        if trouble != self._last or time.monotonic() > self._said_at + _REMINDER:
            self._last, self._said_at = trouble, time.monotonic()
            self._say(f"{self._opening} {trouble}")

    def end(self) -> bool:
        """Whether there was any."""
        had, self._last = bool(self._last), ""
        return had
