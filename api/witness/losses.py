"""Stores the receipts whose loss a reader has accepted, on that reader's device, for `verify` and `watch`."""

from collections.abc import Iterable
from pathlib import Path

from tracker.audit.history import Pasted
from tracker.whole_file import whole_file


def how_to_accept(receipt: str) -> str:
    return f"If the host restored a backup, and you accept the loss, run this again with: --accept-loss {receipt}"


class Losses:
    """`named` are the texts given as `--accept-loss`."""

    def __init__(self, home: Path, campaign: str, named: Iterable[str] = ()) -> None:
        self._file = home / campaign / "lost.txt"
        self._named = set(map(str, Pasted.read(named).receipts))
        kept = self._file.read_text("ascii", errors="replace") if self._file.is_file() else ""
        self.accepted = set(kept.split())

    @property
    def is_asked(self) -> bool:
        return bool(self._named - self.accepted)

    def accept(self, lost: Iterable[str]) -> bool:
        """Only if one of them is named for the first time, so an option left in a script accepts no later loss."""
        new = set(lost) - self.accepted
        if not new & self._named:
            return False
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with whole_file(self._file) as file:
            file.write("".join(f"{receipt}\n" for receipt in sorted(self.accepted | new)).encode())
        self.accepted |= new
        return True
