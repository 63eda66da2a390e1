"""What a witness signs: its seat, its anchor for a fight, and checkpoints, as in C2SP's tlog-cosignature."""

from base64 import b64encode
from hashlib import sha256

from tracker.fairness.hashing import preimage

_COSIGNATURE_TYPE = b"\x04"


def enrolment_message(campaign: str, member: str) -> bytes:
    return preimage("enrol", campaign.encode(), member.encode())


def anchor_message(campaign: str, root: bytes, anchor: bytes) -> bytes:
    """`root` is that of the tree just before the command that started the fight."""
    return preimage("anchor", campaign.encode(), root, anchor)


def cosigned_message(body: str, time: int) -> bytes:
    """`body` is a checkpoint without its signatures, and `time` is in UTC seconds."""
    return f"cosignature/v1\ntime {time}\n{body}".encode()


def cosigner_name(key: bytes) -> str:
    return f"reckon-witness/{key.hex()}"


def cosignature_line(name: str, key: bytes, time: int, signature: bytes) -> str:
    """The line that adds a cosignature to a signed note."""
    key_id = sha256(name.encode() + b"\n" + _COSIGNATURE_TYPE + key).digest()[:4]
    return f"— {name} {b64encode(key_id + time.to_bytes(8, 'big') + signature).decode()}\n"
