"""Tagged hashes: T(tag, parts...) = SHA-256("reckon/v1/" + tag + 0x00 + u32(len(part)) + part + ...)."""

from hashlib import sha256

HASH_SIZE = 32


def u32(number: int) -> bytes:
    return number.to_bytes(4, "big")


def preimage(tag: str, *parts: bytes) -> bytes:
    """Each part carries its length, so that no two lists of parts give the same bytes."""
    return b"".join([b"reckon/v1/", tag.encode(), b"\0", *[u32(len(part)) + part for part in parts]])


def tagged(tag: str, *parts: bytes) -> bytes:
    return sha256(preimage(tag, *parts)).digest()


def campaign_id(public_key: bytes) -> str:
    """The id is made from the key, so a link to a campaign also pins who may sign for it."""
    return tagged("campaign", public_key).hex()[:32]


def from_hex(text: object, size: int | None = None) -> bytes:
    """The bytes of lower-case hex, the only spelling that the protocol writes. Anything else is a ValueError."""
    if not isinstance(text, str):
        raise ValueError("not text")
    raw = bytes.fromhex(text)
    if raw.hex() != text or size not in (None, len(raw)):
        raise ValueError("not lower-case hex of the right length")
    return raw
