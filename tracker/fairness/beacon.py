"""drand's quicknet: a public random value every three seconds, which nobody can know early."""

from collections.abc import Callable
from hashlib import sha256

QUICKNET = bytes.fromhex(
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
CHAIN_HASH = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
GENESIS = 1692803367
PERIOD = 3
SIGNATURE_SIZE = 48
SIGNATURE_TAG = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"

BeaconCheck = Callable[[int, bytes], bool]
"""(round, signature): whether quicknet signed that round so."""


def round_time(r: int) -> int:
    """When round r is due, in UTC seconds."""
    return GENESIS + PERIOD * (r - 1)


def round_for(now: int) -> int:
    """The round that a command logged at `now` fixes: two past the newest that anyone can have seen."""
    newest = max((now - GENESIS) // PERIOD + 1, 0)
    return newest + 2


def round_message(r: int) -> bytes:
    """What the beacon signs for round r."""
    return sha256(r.to_bytes(8, "big")).digest()
