"""The bytes that a member signs with a command."""

from collections.abc import Mapping

from tracker.fairness.canonical import canonical
from tracker.fairness.hashing import preimage


def statement_message(
    campaign: str, by: str, command: str, fight: int | None, sent: Mapping[str, object], size: int, root: str
) -> bytes:
    """`fight` is the one that an action is addressed to. `size` and `root` are those of the receipt last seen."""
    fields = {"by": by, "campaign": campaign, "command": command, "root": root, "sent": sent, "size": size}
    return preimage("statement", canonical(fields if fight is None else {**fields, "fight": fight}))
