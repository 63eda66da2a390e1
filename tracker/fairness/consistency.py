"""Consistency proofs on a file's checkpoint line, which let receipts from outside the file be checked.

{"checkpoint": note, "consistency": {"latest": note, "proofs": [{"size": n, "root": hex, "proof": [hex]}]}}

Every proof leads from the tree of `size` events to one signed tree: that of `latest` if it is there, or else the
file's own. With `latest`, one proof is for the file's own size. A size that the campaign had not reached has no root.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import HASH_SIZE, from_hex
from tracker.fairness.lineage import MAX_MOVES
from tracker.fairness.merkle import consistency_proof, is_consistent
from tracker.language.phrases import said

MAX_SIZES = 200
"""As many as fit in an address that any proxy passes on. An export covers any number of receipts."""


def prove(sizes: Iterable[int], newest: int, subtree: Callable[[int, int], bytes]) -> list[dict[str, Any]]:
    """The `proofs` that lead to the tree of `newest` events."""
    node = cache(subtree)
    return [
        {
            "size": size,
            "root": node(0, size).hex(),
            "proof": list(map(bytes.hex, consistency_proof(size, newest, node))),
        }
        if size <= newest
        else {"size": size}
        for size in sorted(sizes)
    ]


@dataclass(frozen=True, slots=True)
class Consistency:
    """What the proofs show, provided that the file's checkpoint and `latest` are validly signed."""

    roots: dict[int, bytes]
    latest: Checkpoint | None = None
    unreached: frozenset[int] = frozenset()
    """Sizes that were asked for, and that the campaign had not reached. Nobody signed that."""

    @classmethod
    def read(cls, fields: Any, own: Checkpoint, key: bytes) -> "Consistency":
        """Raises ValueError unless every proof holds."""
        try:
            latest = Checkpoint.parse(fields["latest"], key) if "latest" in fields else None
            proofs, newest = fields["proofs"], latest or own
            if len(proofs) > MAX_SIZES + MAX_MOVES + 1:
                raise ValueError(said("there are too many"))
            roots = dict(_proved(one, newest) for one in proofs if one.keys() != {"size"})
            unreached = frozenset(one["size"] for one in proofs if one.keys() == {"size"})
            if any(size <= newest.size for size in unreached):
                raise ValueError(said("one is missing"))
        except (AttributeError, KeyError, TypeError):
            raise ValueError(said("they are malformed")) from None
        if latest and (latest.campaign != own.campaign or roots.get(own.size) != own.root):
            raise ValueError(said("the later checkpoint is not shown to extend this file"))
        return cls(roots | {newest.size: newest.root}, latest, unreached)


def _proved(one: dict[str, Any], newest: Checkpoint) -> tuple[int, bytes]:
    size, root = one["size"], from_hex(one["root"], HASH_SIZE)
    nodes = [from_hex(node, HASH_SIZE) for node in one["proof"]]
    if type(size) is not int or not is_consistent(size, root, newest.size, newest.root, nodes):
        raise ValueError(said("one does not lead to the signed root"))
    return size, root
