"""What a projection writes, and what it asks of the place where that is kept."""

import json
from collections.abc import Sequence
from typing import NamedTuple, Protocol

FORMAT = 3
"""Raise it when any document's content changes: a store in another format is emptied and filled again."""
LAST = 2**53

_encode = json.JSONEncoder(separators=(",", ":"), sort_keys=True, check_circular=False).encode


class Document(NamedTuple):
    """An absolute value, so writing it twice does no harm."""

    shelf: str
    key: int
    body: bytes

    @classmethod
    def of(cls, shelf: str, key: int, content: object) -> "Document":
        return cls(shelf, key, _encode(content).encode())


class Selection(NamedTuple):
    """Up to `limit` documents of one shelf, with keys from `low` to `high`, both included."""

    shelf: str
    low: int = 0
    high: int = LAST
    limit: int = 2**31 - 1
    backwards: bool = False


NOTHING = Selection("", limit=0)


class Position(NamedTuple):
    """How far a campaign's documents have come. The tree's root tells this log from any other of that size."""

    size: int
    root: bytes

    def __str__(self) -> str:
        return f"{FORMAT}:{self.size}:{self.root.hex()}"

    @classmethod
    def parse(cls, text: str) -> "Position | None":
        """None for anything that this release did not write."""
        try:
            _, size, root = text.split(":")
            position = cls(int(size), bytes.fromhex(root))
        except ValueError:
            return None
        return position if str(position) == text and position.size > 0 else None


class Found(NamedTuple):
    position: str | None
    bodies: list[bytes]


class DocumentStore(Protocol):
    """Disposable: it may lose a campaign at any moment, but only whole. Any method may raise `Unavailable`."""

    def read(self, campaign: str, selection: Selection) -> Found:
        """The position and the documents as they were at one moment."""

    def advance(self, campaign: str, old: str | None, new: str, documents: Sequence[Document]) -> bool:
        """Writes all of it if the position is still `old`, and otherwise nothing."""

    def forget(self, campaign: str) -> None: ...

    def close(self) -> None: ...
