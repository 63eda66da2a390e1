"""Caches replies until their campaign has a new event. A repeated read of sheets or timers costs half as much."""

import threading
from collections import OrderedDict

ROOM = 8 << 20
_OVERHEAD = 400
"""Bytes that an entry takes beside its key and its body."""

Key = tuple[str, bytes, str]
"""The path, the query, and the member who asks."""


class ReplyCache:
    def __init__(self, room: int = ROOM) -> None:
        self._room, self.used = room, 0
        self._replies: OrderedDict[Key, tuple[bytes, bytes]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key, root: bytes) -> bytes | None:
        kept = self._replies.get(key)
        return kept[1] if kept and kept[0] == root else None

    def put(self, key: Key, root: bytes, body: bytes) -> None:
        """Makes room by dropping what was kept longest ago."""
        if _weight(key, body) > self._room // 4:
            return
        with self._lock:
            self._drop(key)
            self._replies[key] = (root, body)
            self.used += _weight(key, body)
            while self.used > self._room:
                self._drop(next(iter(self._replies)))

    def clear(self) -> None:
        with self._lock:
            self._replies.clear()
            self.used = 0

    def _drop(self, key: Key) -> None:
        if kept := self._replies.pop(key, None):
            self.used -= _weight(key, kept[1])


def _weight(key: Key, body: bytes) -> int:
    return _OVERHEAD + len(key[0]) + len(key[1]) + len(body)
