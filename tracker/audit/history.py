"""The `history` check: is this the past that the player was shown at the time?"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.audit.descent import a_declared_loss, under_an_old_key
from tracker.audit.log_check import LogCheck
from tracker.audit.verdict import Answer, Problem, Reading
from tracker.fairness.checkpoint import SignatureCheck
from tracker.fairness.consistency import MAX_SIZES
from tracker.fairness.receipts import Receipt, find_receipts
from tracker.language.phrases import Value, said, say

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
    guessed: frozenset[Receipt] = frozenset()

    @classmethod
    def read(cls, texts: Iterable[str]) -> "Pasted":
        receipts: dict[Receipt, None] = {}
        unusable, guessed = [], set[Receipt]()
        for text in texts:
            found = find_receipts(text)
            receipts |= dict.fromkeys(found.receipts)
            guessed |= found.guessed
            unusable += [
                Reading(
                    start,
                    None,
                    "unusable",
                    said("The receipt that begins {start} is unusable: it is incomplete.", start=start),
                )
                for start in found.damaged[:_DAMAGED_SHOWN]
            ]
            if text.strip() and not found.receipts and not found.damaged:
                start = ascii(text.strip()[:28])
                why = said(
                    "The text that begins {start} is unusable: it holds no receipt. Receipts begin with RECKON1.",
                    start=start,
                )
                unusable.append(Reading(start[1:-1], None, "unusable", why))
        return cls(tuple(receipts), tuple(unusable), frozenset(guessed))


@dataclass(slots=True)
class History:
    """Weighs receipts against the roots that the file's tree had on its way, and those that its proofs lead from."""

    log_check: LogCheck
    last_audited: int
    whole: bool
    """Otherwise even its key may be a stranger's, so no receipt is held against the campaign."""
    live: Live | None
    lost: Collection[str]
    witnessed: int = 0
    readings: list[Reading] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    _seen: dict[tuple[str, int], bytes] = field(default_factory=dict)

    def weigh(self, pasted: Pasted, check: SignatureCheck) -> None:
        self.readings += pasted.unusable
        for receipt in sorted(pasted.receipts, key=lambda receipt: receipt.size):
            reading = self._read(receipt, check)
            self.readings.append(reading)
            if reading.status == "matches":
                self.witnessed = receipt.size
            elif reading.status == "disagrees":
                self.problems.append(Problem(receipt.size, "history", reading.message))
        # A receipt that was read in two ways is not also unusable for the wrong one.
        guessed = set(map(str, pasted.guessed))
        solved = {one.size for one in self.readings if one.receipt in guessed and one.status != "unusable"}
        self.readings = [
            one
            for one in self.readings
            if not (one.status == "unusable" and one.receipt in guessed and one.size in solved)
        ]

    def answer(self) -> Answer:
        if self.problems:
            return "failed"
        return "proved" if self.witnessed >= max(self.last_audited, 1) and not self._sizes("outside") else "unproved"

    def doubts(self) -> Iterator[str]:
        """Why receipts showed nothing. A saved thread may hold hundreds, so only a few of each kind are named."""
        for status in ("lost", "unusable", "outside"):
            why = [reading.message for reading in self.readings if reading.status == status]
            yield from why[-_DOUBTS_SHOWN:]
            if len(why) > _DOUBTS_SHOWN:
                yield said("The same goes for {n} more of the receipts.", n=len(why) - _DOUBTS_SHOWN)
        if self.whole and self._sizes("outside") - self.log_check.consistency.unreached:
            yield said(
                "To check every receipt, fetch this from the campaign's server: {file}", file=self._file_to_fetch()
            )

    def _sizes(self, *statuses: str) -> set[int]:
        return {reading.size or 0 for reading in self.readings if reading.status in statuses}

    def _read(self, receipt: Receipt, check: SignatureCheck) -> Reading:
        size, text, header = receipt.size, str(receipt), self.log_check.header
        claims = self.log_check.descent.readings_of(receipt)
        if not claims:
            why = said(
                "The receipt for event {size} is unusable: it is from campaign {prefix}, and this file is from "
                "{campaign}. Check that you have the right file.",
                size=size,
                prefix=receipt.prefix,
                campaign=header.campaign[:8],
            )
            return Reading(text, size, "unusable", why)
        signer = next((claim.campaign for key, claim in claims if claim.is_signed_by(key, check)), None)
        if signer is None:
            why = said(
                "The receipt for event {size} is unusable: it is not genuine as it stands, and may be mistyped. It "
                "accuses nobody.",
                size=size,
            )
            return Reading(text, size, "unusable", why)
        if not self.whole:
            return Reading(
                text,
                size,
                "outside",
                said("The receipt for event {size} cannot be compared with an altered or incomplete file.", size=size),
            )

        old = next((move for move in self.log_check.descent.moves() if move.campaign == signer), None)

        def two_histories(because: Value) -> Reading:
            if old:
                return Reading(text, size, "disagrees", under_an_old_key(size, old))
            if loss := header.lineage.declaring(size):
                return Reading(text, size, "disagrees", a_declared_loss(size, loss))
            why = said(
                "The receipt for event {size} is genuine, {because}: the campaign has had two histories.",
                size=size,
                because=because,
            )
            return Reading(text, size, "disagrees", why)

        root = self.log_check.roots.get(size) or self.log_check.consistency.roots.get(size)
        if root is None and self.live is not None and size <= self.live.size:
            root = self.live.root_at(size)
        if old and size > old.size:
            root = b""  # That key signed nothing of this history beyond the move.
        if root == receipt.root:
            return Reading(
                text,
                size,
                "matches",
                said("The receipt for event {size} matches: the past is fixed up to there.", size=size),
            )
        if text in self.lost:
            why = said(
                "The receipt for event {size} is of a history that was lost. You have accepted that loss, so it "
                "is set aside.",
                size=size,
            )
            return Reading(text, size, "lost", why)
        if root is not None:
            return two_histories(say("and it disagrees with the log that is shown now"))
        if self.live is not None:
            return two_histories(say("yet the campaign now has only {n} events", n=self.live.size))
        if self._seen.setdefault((signer, size), receipt.root) != receipt.root:
            return two_histories(say("and so is a different receipt for the same event"))
        return Reading(text, size, "outside", self._why_unchecked(size))

    def _why_unchecked(self, size: int) -> str:
        log_check = self.log_check
        if size < log_check.header.first - 1:
            return said(
                "The receipt for event {size} is not checked: it lies before this file, which begins at {first}.",
                size=size,
                first=log_check.header.first,
            )
        if size not in log_check.consistency.unreached:
            return said(
                "The receipt for event {size} is not checked: it lies beyond this file, which ends at {last} and "
                "may just be older.",
                size=size,
                last=log_check.last,
            )
        return said(
            "The receipt for event {size} is not checked: by this file, the campaign had only {n} events when "
            "it was fetched. If you fetched it yourself, after you got the receipt, those events were lost, "
            "as in a restore. No file can prove that; `reckon watch --once --receipt` asks the live campaign.",
            size=size,
            n=max(log_check.consistency.roots),
        )

    def _file_to_fetch(self) -> str:
        header = self.log_check.header
        covered = range(header.first - 1, self.last_audited + 1)
        sizes = sorted(size for size in self._sizes("matches", "disagrees", "outside") if size not in covered)
        campaign = f"/api/v1/campaigns/{header.campaign}"
        if len(sizes) > MAX_SIZES:
            return f"{campaign}/export"
        file = "export" if header.fight is None else f"fights/{header.fight}/proof"
        return f"{campaign}/{file}?{'&'.join(f'size={size}' for size in sizes)}"
