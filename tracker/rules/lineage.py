"""What a campaign remembers of the servers that it has left, and of the restores that it has declared."""

from dataclasses import dataclass

from tracker.rules.values import Hash, Signature


@dataclass(frozen=True, kw_only=True)
class Continuation:
    """`key`, `size`, `root` and `signature` are the old server's key and last checkpoint."""

    predecessor: str
    successor: str
    key: Hash
    size: int
    root: Hash
    signature: Signature
    consent: bool
    withheld: tuple[str, ...]
    """The characters whose secret events stayed behind."""


@dataclass(frozen=True, kw_only=True)
class Closure:
    by: str
    successor: str
    site: str | None = None
    """Where the moderator says that the successor is. No server ever fetches it."""


@dataclass(frozen=True, kw_only=True)
class Restore:
    n: int
    reason: str
    lost: int
    """The size of the highest lost receipt that is known, or 0."""
