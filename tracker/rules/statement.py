"""What the log keeps of a member's signature on a command."""

from dataclasses import dataclass
from typing import Any

from tracker.rules.values import Hash, Number, Signature


@dataclass(frozen=True, kw_only=True)
class Seal:
    """A member's signature, with the size and the root of the receipt that they had last seen."""

    size: Number
    root: Hash
    signature: Signature


@dataclass(frozen=True, kw_only=True)
class Statement(Seal):
    sent: dict[str, Any]
    """The command's fields and typed faces as they were sent: with no defaults, and with dice as they were typed."""
