"""A file's lineage: the keys that its campaign had before, and its declared restores, signed by the present key.

"lineage": {"moves": [{"consent": true or false, "key": hex, "root": hex, "signature": hex, "size": n}],
            "restores": [{"lost": n, "n": n}], "signature": hex}

A move is an old server's key and last checkpoint. The file's tree, or a consistency proof, must give that root.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tracker.fairness.canonical import canonical
from tracker.fairness.checkpoint import SIGNATURE_SIZE, Checkpoint
from tracker.fairness.hashing import HASH_SIZE, campaign_id, from_hex, preimage

MAX_MOVES = 100
MAX_RESTORES = 100


class Ancestor(NamedTuple):
    key: bytes
    checkpoint: Checkpoint
    consent: bool

    @classmethod
    def read(cls, fields: Any) -> "Ancestor":
        """Raises KeyError, TypeError or ValueError."""
        key, root = from_hex(fields["key"], HASH_SIZE), from_hex(fields["root"], HASH_SIZE)
        signature = from_hex(fields["signature"], SIGNATURE_SIZE)
        return cls(
            key, Checkpoint(campaign_id(key), _number(fields["size"], 1), root, signature), fields["consent"] is True
        )

    def dump(self) -> dict[str, Any]:
        last = self.checkpoint
        signed = {"root": last.root.hex(), "signature": last.signature.hex(), "size": last.size}
        return {"consent": self.consent, "key": self.key.hex(), **signed}


class Loss(NamedTuple):
    """Event `n` declares a restore that lost receipts up to the size `lost`."""

    n: int
    lost: int


@dataclass(frozen=True, slots=True)
class Lineage:
    moves: tuple[Ancestor, ...] = ()
    restores: tuple[Loss, ...] = ()
    signature: bytes = b""

    def __bool__(self) -> bool:
        return bool(self.moves or self.restores)

    @classmethod
    def read(cls, fields: Any) -> "Lineage":
        """Raises KeyError, TypeError or ValueError."""
        if len(fields["moves"]) > MAX_MOVES or len(fields["restores"]) > MAX_RESTORES:
            raise ValueError("too long")
        restores = tuple(Loss(_number(one["n"], 1), _number(one["lost"], 0)) for one in fields["restores"])
        return cls(tuple(map(Ancestor.read, fields["moves"])), restores, from_hex(fields["signature"], SIGNATURE_SIZE))

    @classmethod
    def signed(
        cls, campaign: str, moves: Iterable[Ancestor], restores: Iterable[Loss], sign: Callable[[bytes], bytes]
    ) -> "Lineage":
        lineage = cls(tuple(moves), tuple(restores))
        return replace(lineage, signature=sign(lineage.message(campaign))) if lineage else lineage

    def dump(self) -> dict[str, Any]:
        return {**self._stated(), "signature": self.signature.hex()}

    def message(self, campaign: str) -> bytes:
        return preimage("lineage", campaign.encode(), canonical(self._stated()))

    def _stated(self) -> dict[str, Any]:
        return {"moves": [one.dump() for one in self.moves], "restores": [one._asdict() for one in self.restores]}

    def id_at(self, n: int, present: str) -> str:
        """The id that the campaign had when it wrote event `n`."""
        return next((one.checkpoint.campaign for one in self.moves if n <= one.checkpoint.size), present)

    def declaring(self, size: int) -> Loss | None:
        """The latest restore, of those since the last move, that covers a lost receipt of this size."""
        since = self.moves[-1].checkpoint.size if self.moves else 0
        return next((one for one in reversed(self.restores) if size <= one.lost and one.n > since), None)


def claim_message(campaign: str, key: str) -> bytes:
    """What a member signs to get their token on a new server. `key` is theirs, in hex."""
    return preimage("claim", campaign.encode(), key.encode())


def _number(value: object, least: int) -> int:
    if type(value) is not int or not least <= value < 2**53:
        raise ValueError("not a number in range")
    return value
