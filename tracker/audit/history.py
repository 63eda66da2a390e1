"""The `history` check: is this the past that the player was shown at the time?"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.audit.verdict import Answer, Problem, Reading
from tracker.fairness.checkpoint import SignatureCheck
from tracker.fairness.logfile import Header
from tracker.fairness.receipts import Receipt, find_receipts

_DAMAGED_SHOWN = 20
_DOUBTS_SHOWN = 3


class Live(NamedTuple):
    """The campaign as it stands now. Unlike a file, it has no excuse for being shorter than a receipt."""

    size: int
    root_at: Callable[[int], bytes]


@dataclass(frozen=True, slots=True)
class Pasted:
    """The receipts in what a player handed over, and what only looked like one."""

    receipts: tuple[Receipt, ...]
    unusable: tuple[Reading, ...]

    @classmethod
    def read(cls, texts: Iterable[str]) -> "Pasted":
        receipts: dict[Receipt, None] = {}
        unusable = []
        for text in texts:
            found = find_receipts(text)
            receipts |= dict.fromkeys(found.receipts)
            unusable += [
                Reading(start, None, "unusable", f"The receipt that begins {start} is unusable: it is incomplete.")
                for start in found.damaged[:_DAMAGED_SHOWN]
            ]
            if text.strip() and not found.receipts and not found.damaged:
                start = ascii(text.strip()[:28])
                said = f"The text that begins {start} is unusable: it holds no receipt. Receipts begin with RECKON1."
                unusable.append(Reading(start[1:-1], None, "unusable", said))
        return cls(tuple(receipts), tuple(unusable))


@dataclass(slots=True)
class History:
    """Weighs receipts against the roots that the file's tree had on its way. `roots` is empty for an unsigned file."""

    header: Header
    last: int
    roots: Mapping[int, bytes]
    live: Live | None
    witnessed: int = 0
    readings: list[Reading] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    _seen: dict[int, bytes] = field(default_factory=dict)

    def weigh(self, pasted: Pasted, check: SignatureCheck) -> None:
        self.readings += pasted.unusable
        for receipt in sorted(pasted.receipts, key=lambda receipt: receipt.size):
            reading = self._read(receipt, check)
            self.readings.append(reading)
            if reading.status == "matches":
                self.witnessed = receipt.size
            elif reading.status == "disagrees":
                self.problems.append(Problem(receipt.size, "history", reading.message))

    def answer(self, last_audited: int) -> Answer:
        if self.problems:
            return "failed"
        return "proved" if self.witnessed >= max(last_audited, 1) else "unproved"

    def doubts(self) -> Iterator[str]:
        """Why receipts showed nothing. A saved thread may hold hundreds, so only a few of each kind are named."""
        for status in ("unusable", "outside"):
            said = [reading.message for reading in self.readings if reading.status == status]
            yield from said[-_DOUBTS_SHOWN:]
            if len(said) > _DOUBTS_SHOWN:
                yield f"The same goes for {len(said) - _DOUBTS_SHOWN} more of the receipts."

    def _read(self, receipt: Receipt, check: SignatureCheck) -> Reading:
        size, text, header = receipt.size, str(receipt), self.header
        this = f"The receipt for event {size}"
        if not header.campaign.startswith(receipt.prefix):
            whose = f"it is from campaign {receipt.prefix}, and this file is from {header.campaign[:8]}"
            return Reading(text, size, "unusable", f"{this} is unusable: {whose}. Check that you have the right file.")
        if not receipt.checkpoint(header.campaign).is_signed_by(header.key, check):
            said = f"{this} is unusable: its signature does not hold, so it may be mistyped. It accuses nobody."
            return Reading(text, size, "unusable", said)

        def two_histories(because: str) -> Reading:
            said = f"{this} is validly signed, {because}: the campaign has had two histories."
            return Reading(text, size, "disagrees", said)

        root = self.roots.get(size)
        if root is None and self.live is not None:
            if size > self.live.size:
                return two_histories(f"yet the campaign now has only {self.live.size} events")
            root = self.live.root_at(size)
        if root == receipt.root:
            return Reading(text, size, "matches", f"{this} matches: the past is fixed up to there.")
        if root is not None:
            return two_histories("and it disagrees with the signed log that is shown now")
        if self._seen.setdefault(size, receipt.root) != receipt.root:
            return two_histories("and so is a different receipt for the same event")
        return Reading(text, size, "outside", f"{this} {self._where_to_look(size)}")

    def _where_to_look(self, size: int) -> str:
        campaign = f"/api/v1/campaigns/{self.header.campaign}"
        if size < self.header.first - 1:
            return f"lies before this file, which begins at {self.header.first}. Fetch the export: {campaign}/export"
        if size <= self.last:
            return "cannot be compared with a file that is not the one that the campaign signed."
        file = "export" if self.header.fight is None else f"fights/{self.header.fight}/proof"
        return (
            f"lies beyond this file, which ends at {self.last} and may just be older. "
            f"Fetch one that reaches it: {campaign}/{file}?through={size}"
        )
