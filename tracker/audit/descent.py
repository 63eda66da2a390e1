"""Holds a file's lineage against its tree and its events, and says what a move or a restore means for a receipt."""

from collections.abc import Iterator, Mapping

from tracker.audit.signing import Claim
from tracker.audit.verdict import Move, Problem
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.lineage import Loss
from tracker.fairness.logfile import Header, parse_line
from tracker.fairness.receipts import Receipt
from tracker.language.phrases import said

# Quotes in users' text are escaped, so these bytes can only be an event's own.
_CONTINUED = b'"kind":"campaign_continued","n":'
_RESTORED = b'"kind":"restore_declared","n":'


class Descent:
    def __init__(self, header: Header) -> None:
        self._header, self._lineage = header, header.lineage
        self.sizes = [one.checkpoint.size for one in header.lineage.moves]
        self._unmet = dict(zip(self.sizes, header.lineage.moves, strict=True))
        self._wrong_at = 0

    def read(self, first: int, lines: list[bytes]) -> None:
        """Takes every line of the file, even after the rules have failed."""
        for restore in self._lineage.restores:
            if 0 <= restore.n - first < len(lines) and _RESTORED not in lines[restore.n - first]:
                self._wrong_at = self._wrong_at or restore.n
        if _CONTINUED in b"".join(lines):
            for n, line in enumerate(lines, first):
                if _CONTINUED in line and not self._is_listed(line):
                    self._wrong_at = self._wrong_at or n

    def _is_listed(self, line: bytes) -> bool:
        match parse_line(line):
            case {"data": {"move": {"size": int(size)} as move}} if size in self._unmet:
                return all(move.get(name) == value for name, value in self._unmet.pop(size).dump().items())
        return False

    def problem(self, roots: Mapping[int, bytes], last: int) -> Problem | None:
        """`roots` are those that the file's tree and its consistency proofs give."""
        first = self._header.first
        for old in (one.checkpoint for one in self._lineage.moves):
            if roots.get(old.size) != old.root:
                why = said(
                    "The file claims to continue campaign {id}, and its events are not that one's.", id=old.campaign
                )
                return Problem(first, "log", why)
        missing = [size + 1 for size in self._unmet if first - 1 <= size < last]
        if self._wrong_at or missing or self.sizes != sorted(set(self.sizes)):
            n = self._wrong_at or min(missing, default=first)
            return Problem(n, "log", said("The lineage in the file's header is not the one that its events record."))
        return None

    def claims(self) -> Iterator[Claim]:
        header = self._header
        if self._lineage:
            yield header.key, self._lineage.signature, self._lineage.message(header.campaign)
        for one in self._lineage.moves:
            yield one.key, one.checkpoint.signature, one.checkpoint.message

    def readings_of(self, receipt: Receipt) -> list[tuple[bytes, Checkpoint]]:
        """The key and the checkpoint, for each of the campaign's ids that begins as the receipt says."""
        keys = {self._header.campaign: self._header.key}
        keys |= {one.checkpoint.campaign: one.key for one in self._lineage.moves}
        return [(key, receipt.checkpoint(id)) for id, key in keys.items() if id.startswith(receipt.prefix)]

    def moves(self) -> list[Move]:
        return [Move(one.checkpoint.campaign, one.checkpoint.size, one.consent) for one in self._lineage.moves]

    def limits(self) -> Iterator[str]:
        for move in self.moves():
            if move.consent:
                yield said("After event {size}, the campaign moved from the id {id}.", size=move.size, id=move.campaign)
            else:
                yield said(
                    "After event {size}, the campaign was continued from an export of {id}, without the old host's "
                    "consent. Later events of that campaign may have been left out, and others may continue it too.",
                    size=move.size,
                    id=move.campaign,
                )
        for restore in self._lineage.restores:
            yield said("Event {n} declares that the campaign was restored from an older backup.", n=restore.n)


def under_an_old_key(size: int, old: Move) -> str:
    if size > old.size and not old.consent:
        return said(
            "The receipt for event {size} is of events that were left behind: the campaign was continued from an "
            "export of only {n} events. It has had two histories, and that shows no forgery by anyone.",
            size=size,
            n=old.size,
        )
    return said(
        "The receipt for event {size} is a genuine one from the earlier server, as {id}, and disagrees with what that "
        "server passed on. The campaign has had two histories, and that accuses only the old host.",
        size=size,
        id=old.campaign,
    )


def a_declared_loss(size: int, loss: Loss) -> str:
    return said(
        "The receipt for event {size} is of a declared loss: event {n} says that a restore lost events up to {lost}. "
        "The campaign has had two histories. You can accept that loss once.",
        size=size,
        n=loss.n,
        lost=loss.lost,
    )
