"""What a witness is given by the program that runs it, and what it gives back."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Protocol

from tracker.fairness.lineage import Lineage


class Identity(NamedTuple):
    """Keep `secret`, the private key and the stored pages together: a witness that forgets would sign two histories."""

    campaign: str
    campaign_key: bytes
    member: str
    key: bytes
    """The witness's own public key."""
    secret: bytes
    """32 random bytes, from which its chains come."""
    lineage: Lineage = Lineage()
    """The campaign's earlier keys, as its server signs them. The audit holds them against the log."""


class World(Protocol):
    """Everything is awaited, since a browser's keys and storage are asynchronous. No reply of the server is trusted."""

    async def recall(self, name: str) -> str | None:
        """What an earlier `Turn.store` of this campaign had under that name."""

    async def sign(self, message: bytes) -> bytes: ...

    async def check(self, key: bytes, signature: bytes, message: bytes) -> bool: ...

    async def checkpoint(self, size: int) -> str:
        """The server's signed note for that size."""

    async def line(self, n: int) -> bytes:
        """Event n, as the server shows it now."""

    async def fight_lines(self, number: int) -> Sequence[bytes]: ...


class Request(NamedTuple):
    path: str
    """To be posted to, under the campaign. If it is refused, look again."""
    body: dict[str, Any]


class Alarm(NamedTuple):
    kind: Literal["two_histories", "unlawful"]
    n: int
    message: str
    checkpoints: Sequence[str]
    """The campaign's signed notes that show it."""
    lines: Sequence[str] = ()
    """The lines of the last look, if one of them is unlawful."""


class Turn(NamedTuple):
    """Write all of `store` durably, in one transaction. Only then send."""

    size: int
    store: dict[str, str]
    send: Sequence[Request] = ()
    alarm: Alarm | None = None


class Unusable(Exception):
    """What was fetched is altered or incomplete. That accuses nobody, and nothing is stored: fetch it again."""


class Behind(Unusable):
    """The server shows fewer events than the witness has seen, as after a restore."""


class Unlawful(Exception):
    """An event that the campaign signed is wrong."""

    def __init__(self, n: int, message: str) -> None:
        super().__init__(message)
        self.n = n
