"""Keeps the workers' answers: small ones in memory, large ones in temporary files that have no name."""

import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

from api.http.workers.wire import Begun

CHUNK = 1 << 16
IN_MEMORY = 1 << 17
"""The largest answer that takes no file."""
MAX_REMEMBERED, MAX_REMEMBERED_FILES, MAX_REMEMBERED_BYTES = 200, 20, 256 << 20
MAX_FILES, MAX_BYTES = 100, 1 << 30
"""Of all large answers together, also those that are only kept because somebody still reads them."""
LIFETIME = 600.0


class Answer:
    """Any number of threads may read it at once. Its file goes with the last of them."""

    def __init__(self, begun: Begun) -> None:
        self.status, self.headers = begun.status, begun.headers
        self.size, self.made = 0, time.monotonic()
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def append(self, chunk: bytes) -> None:
        self.size += self._file.write(chunk)

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, CHUNK):
            with self._lock:
                self._file.seek(start)
                chunk = self._file.read(CHUNK)
            yield chunk


class Answers:
    """Not safe for threads: the pool's lock guards it."""

    def __init__(self) -> None:
        self._remembered: OrderedDict[bytes, Answer] = OrderedDict()
        self._large: weakref.WeakSet[Answer] = weakref.WeakSet()

    def recall(self, key: bytes) -> Answer | None:
        answer = self._remembered.get(key)
        if answer is None or answer.made + LIFETIME < time.monotonic():
            return None
        self._remembered.move_to_end(key)
        return answer

    def remember(self, key: bytes, answer: Answer) -> None:
        self._remembered[key] = answer
        self._remembered.move_to_end(key)
        if len(self._remembered) > MAX_REMEMBERED:
            self._remembered.popitem(last=False)
        large = {key: one.size for key, one in self._remembered.items() if one.size > IN_MEMORY}
        while len(large) > MAX_REMEMBERED_FILES or sum(large.values()) > MAX_REMEMBERED_BYTES:
            del self._remembered[oldest := next(iter(large))], large[oldest]

    def has_room_for(self, growing: Answer) -> bool:
        """One answer alone may be of any size, so that every campaign can be exported."""
        if growing.size <= IN_MEMORY:
            return True
        self._large.add(growing)
        return len(self._large) <= MAX_FILES and sum(one.size for one in self._large) - growing.size <= MAX_BYTES

    def clear(self) -> None:
        self._remembered.clear()
