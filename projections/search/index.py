"""What a database's full-text index must do for the search."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol


class Shelf(NamedTuple):
    """One campaign's story in one language."""

    campaign: str
    language: str


class Entry(NamedTuple):
    key: int
    terms: Collection[str]


class Query(NamedTuple):
    """Up to `limit` keys from `low` to `high`, of entries that have every term of one of the `choices`."""

    choices: Sequence[Collection[str]]
    low: int
    high: int
    limit: int
    backwards: bool


class Index(Protocol):
    """Disposable: it may lose a shelf at any moment, but only whole. Any method may raise `Unavailable`."""

    def position(self, shelf: Shelf) -> str | None: ...

    def advance(self, shelf: Shelf, old: str | None, new: str, entries: Sequence[Entry]) -> bool:
        """Writes all of it if the position is still `old`, and otherwise nothing."""

    def find(self, shelf: Shelf, position: str, query: Query) -> list[int] | None:
        """None if the shelf is no longer at that position."""

    def forget(self, campaign: str) -> None: ...
