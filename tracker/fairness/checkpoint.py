"""A checkpoint: the campaign's signature on the size and root of its tree, written as a C2SP signed note.

reckon/<campaign id>
<number of events>
<base64 root>

— reckon/<campaign id> <base64(key hash + signature)>
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from tracker.language.phrases import said

SignatureCheck = Callable[[bytes, bytes, bytes], bool]
"""(public key, signature, message): whether it is a valid Ed25519 signature."""

SIGNATURE_SIZE = 64

_BODY = re.compile(r"reckon/([0-9a-f]{32})\n(0|[1-9][0-9]{0,15})\n([A-Za-z0-9+/]{43}=)\n")
_BITS = bytes.maketrans(b"01", bytes(range(2)))
_DIGITS = bytes.maketrans(bytes(range(32)), b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")


def key_hash(name: str, public_key: bytes) -> bytes:
    return sha256(name.encode() + b"\n\x01" + public_key).digest()[:4]


def open_note(note: str, name: str, public_key: bytes) -> tuple[str, bytes | None]:
    """A signed note's text, and the unchecked signature that it holds from this key. Witnesses may add their own."""
    text, gap, signatures = note.rpartition("\n\n")
    if not gap or not signatures.endswith("\n"):
        raise ValueError(said("it is not a signed note"))
    for line in signatures.split("\n"):
        if line.startswith(f"— {name} "):
            raw = b64decode(line.removeprefix(f"— {name} "), validate=True)
            if raw[:4] == key_hash(name, public_key) and len(raw) == 4 + SIGNATURE_SIZE:
                return text + "\n", raw[4:]
    return text + "\n", None


def checkpoint_body(campaign: str, size: int, root: bytes) -> str:
    return f"reckon/{campaign}\n{size}\n{b64encode(root).decode()}\n"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    campaign: str
    size: int
    root: bytes
    signature: bytes

    @classmethod
    def signed(cls, campaign: str, size: int, root: bytes, sign: Callable[[bytes], bytes]) -> Self:
        return cls(campaign, size, root, sign(checkpoint_body(campaign, size, root).encode()))

    @classmethod
    def parse(cls, note: str, public_key: bytes) -> Self:
        """Read a note, or raise ValueError. Whether its signature holds is for `is_signed_by` to say."""
        body = _BODY.match(note)
        if body is None:
            raise ValueError(said("it does not begin with a campaign, a size and a root"))
        campaign, size, root = body[1], int(body[2]), b64decode(body[3])
        text, signature = open_note(note, f"reckon/{campaign}", public_key)
        if text != checkpoint_body(campaign, size, root):
            raise ValueError(said("it holds more than a campaign, a size and a root"))
        if signature is None:
            raise ValueError(said("it bears no signature by the campaign's key"))
        return cls(campaign, size, root, signature)

    @property
    def message(self) -> bytes:
        """What the signature covers."""
        return checkpoint_body(self.campaign, self.size, self.root).encode()

    def is_signed_by(self, public_key: bytes, check: SignatureCheck) -> bool:
        return check(public_key, self.signature, self.message)

    def note(self, public_key: bytes) -> str:
        name = f"reckon/{self.campaign}"
        stamp = b64encode(key_hash(name, public_key) + self.signature).decode()
        return f"{checkpoint_body(self.campaign, self.size, self.root)}\n— {name} {stamp}\n"

    def receipt(self) -> str:
        return f"RECKON1.{self.campaign[:8]}.{self.size}.{_base32(self.root + self.signature)}"


def _base32(raw: bytes) -> str:
    """`base64.b32encode` without its padding, in a fraction of its time. Every command's reply has a receipt."""
    bits = f"{int.from_bytes(raw):0{8 * len(raw)}b}" + "0" * (-8 * len(raw) % 5)
    ones = bits.encode().translate(_BITS)
    # Every fifth bit has the same weight in its digit, so five sums make all the digits, one in each byte.
    digits = sum(int.from_bytes(ones[place::5]) << (4 - place) for place in range(5))
    return digits.to_bytes(len(bits) // 5).translate(_DIGITS).decode()
