"""Replies that follow from a campaign's size and who asks, kept as bytes so that a repeated read costs one query."""

import threading
from collections import OrderedDict

ROOM = 8 << 20
_OVERHEAD = 400
"""Bytes that an entry takes beside its question and its answer."""

Question = tuple[str, bytes, str]
"""The path, the query, and the member who asks."""


class Memo:
    def __init__(self, room: int = ROOM) -> None:
        self._room, self.used = room, 0
        self._answers: OrderedDict[Question, tuple[int, bytes]] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, question: Question, size: int) -> bytes | None:
        kept = self._answers.get(question)
        return kept[1] if kept and kept[0] == size else None

    def keep(self, question: Question, size: int, answer: bytes) -> None:
        """Makes room by dropping what was kept longest ago."""
        if _weight(question, answer) > self._room // 4:
            return
        with self._lock:
            self._drop(question)
            self._answers[question] = (size, answer)
            self.used += _weight(question, answer)
            while self.used > self._room:
                self._drop(next(iter(self._answers)))

    def clear(self) -> None:
        with self._lock:
            self._answers.clear()
            self.used = 0

    def _drop(self, question: Question) -> None:
        if kept := self._answers.pop(question, None):
            self.used -= _weight(question, kept[1])


def _weight(question: Question, answer: bytes) -> int:
    return _OVERHEAD + len(question[0]) + len(question[1]) + len(answer)
