"""Checks on what a member signs: the signature itself, and the checkpoint that it speaks of."""

from tracker.fairness.hashing import HASH_SIZE
from tracker.fairness.public_keys import is_weak
from tracker.language.phrases import say
from tracker.rules.campaign.batch import Batch
from tracker.rules.refusal import Malformed, NotNow

RECENT = 1_000
"""A signed checkpoint is at most this many events old, so an audit or a witness can forget the tree behind that."""


class StaleCheckpoint(NotNow):
    """Its sender catches up, and signs again."""

    code = "stale_checkpoint"


def insist_on_signature(batch: Batch, key: str, signature: str, message: bytes, field: str) -> None:
    public, signed = bytes.fromhex(key), bytes.fromhex(signature)
    # If the server took a signature that a browser rejects, its sender could frame an honest host.
    weak = is_weak(public) or is_weak(signed[:HASH_SIZE])
    if weak or not batch.inputs.signed(batch.records[0].n, public, signed, message):
        raise Malformed(say("The signature does not hold."), field)


def insist_on_root(batch: Batch, size: int, root: str, field: str) -> None:
    """The tree had this root at this size, shortly before the command."""
    before = batch.records[0].n - 1
    if size < before - RECENT:
        raise StaleCheckpoint(say("That checkpoint is more than {n:,} events old.", n=RECENT), field)
    if size > before or batch.inputs.root(size) not in (None, bytes.fromhex(root)):
        raise Malformed(say("That checkpoint is not of this campaign's history."), field)
