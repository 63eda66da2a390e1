"""The documents that projections write, and the interface of the stores that keep them."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tracker.quick_json import encode_sorted

LAST = 2**53


class Document(NamedTuple):
    """A whole value, never a difference, so writing it twice does no harm."""

    shelf: str
    key: int
    body: bytes

    @classmethod
    def of(cls, shelf: str, key: int, content: object) -> "Document":
        return cls(shelf, key, encode_sorted(content))


class Selection(NamedTuple):
    """Up to `limit` documents of one shelf, with keys from `low` to `high`, both included."""

    shelf: str
    low: int = 0
    high: int = LAST
    limit: int = 2**31 - 1
    backwards: bool = False

    @property
    def projection(self) -> str:
        """A shelf's name starts with its projection's, and a slash."""
        return self.shelf.partition("/")[0]


NOTHING = Selection("", limit=0)


class Position(NamedTuple):
    size: int
    root: bytes
    """The Merkle root at that size, which tells this log from any other."""
    rules: int
    """The version of the rules that the documents were shown under."""


class Found(NamedTuple):
    position: str | None
    """The positions of all the campaign's projections, as text."""
    bodies: list[bytes]


class DocumentStore(Protocol):
    """Disposable: it may lose a campaign at any moment, but only whole. Any method may raise `Unavailable`."""

    def read(self, campaign: str, selection: Selection) -> Found:
        """The position and the documents as they were at one moment."""

    def advance(self, campaign: str, old: str | None, new: str, documents: Sequence[Document]) -> bool:
        """Writes all of it if the position is still `old`, and otherwise nothing."""

    def drop(self, campaign: str, old: str, new: str, projections: Sequence[str]) -> bool:
        """Like `advance`, but deletes all the documents of these projections."""

    def forget(self, campaign: str) -> None: ...

    def close(self) -> None: ...
