"""One line of the doctor's report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    topic: Literal["address", "proxy", "certificates", "clock", "storage", "backups"]
    grade: Literal["ok", "note", "problem"]
    """A note is worth knowing, and may be just what the host wants."""
    text: str
