"""The `log` check: is the file whole, and signed by this campaign?"""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from tracker.audit.batches import Batch, batches, withheld_leaf
from tracker.audit.descent import Descent
from tracker.audit.fault import shown
from tracker.audit.signing import Leaves, RecentLeaves, Signatures, Signing
from tracker.audit.verdict import Problem
from tracker.fairness.checkpoint import Checkpoint, SignatureCheck
from tracker.fairness.consistency import Consistency
from tracker.fairness.hashing import campaign_id
from tracker.fairness.logfile import Header, LogFile, parse_line
from tracker.fairness.merkle import Frontier
from tracker.language.phrases import said
from tracker.rules.campaign.signatures import RECENT


class LogCheck:
    """Grows the tree line by line, and notes its root at each size that a receipt speaks of."""

    def __init__(self, header: Header, sizes: Iterable[int]) -> None:
        self.header = header
        self.last = header.first - 1
        self.roots: dict[int, bytes] = {}
        self.problems: list[Problem] = []
        self.checkpoint: Checkpoint | None = None
        """The file's checkpoint, if it is for exactly these lines. Its signature is checked by `is_signed`."""
        self.consistency = Consistency({})
        self.descent = Descent(header)
        self._stops = sorted({size for size in (*sizes, *self.descent.sizes) if size >= self.last}, reverse=True)
        self.withheld = 0
        self._recent = RecentLeaves()
        self._tree: Frontier | None = None
        try:
            self._tree = Frontier(self.last, header.frontier)
        except ValueError:
            self._fail(
                header.first,
                said("The header's frontier cannot be that of the {last} events before the file.", last=self.last),
            )
        if campaign_id(header.key) != header.campaign:
            self._tree = None
            self._fail(
                header.first, said("The key in the header is not this campaign's: the campaign's id pins another.")
            )
        if header.fight is None and header.first != 1:
            self._fail(
                header.first,
                said("An export starts at event 1, but this one starts at event {first}.", first=header.first),
            )
        self._grow([])

    def through(self, file: LogFile) -> Iterator[list[bytes]]:
        """Passes the lines on. It stops at one that is out of its place, since then the rest could be anything."""
        for block in file.blocks():
            first = self.last + 1
            leaves = [
                sha256(b"\0" + line).digest()
                if line.endswith(b',"n":%d}' % n) and line.startswith(b'{"data":{')
                else self._withheld(n, line)
                for n, line in enumerate(block, first)
            ]
            if b"" in leaves:
                sound = leaves.index(b"")
                self.last += sound + 1
                self._misplaced(self.last, block[sound])
                yield block[: sound + 1]
                return
            self.last += len(block)
            self._grow(leaves)
            self.descent.read(first, block)
            yield block
        self._close(file.note)
        if self.checkpoint and file.consistency is not None:
            try:
                self.consistency = Consistency.read(file.consistency, self.checkpoint, self.header.key)
            except ValueError as flaw:
                self._fail(
                    self.last,
                    said("The consistency proofs on the file's last line were changed: {flaw}.", flaw=str(flaw)),
                )
        if not self.problems and (problem := self.descent.problem(self.roots | self.consistency.roots, self.last)):
            self.problems.append(problem)

    def batches(self, blocks: Iterable[list[bytes]], signatures: Signatures) -> Iterator[Batch]:
        """The commands in what `through` passes on, each with the part of the tree that its signatures may name."""
        signing, lineage = Signing(self.header.campaign, (), signatures), self.header.lineage
        for first, lines, _ in batches(blocks, self.header.first):
            if (recent := self._recent.since(first - 1 - RECENT)) is not signing.recent:
                signing = signing._replace(recent=recent)
            if lineage.moves:
                signing = signing._replace(campaign=lineage.id_at(first, self.header.campaign))
            yield Batch(first, lines, signing)

    def _close(self, note: str) -> None:
        try:
            checkpoint = Checkpoint.parse(note, self.header.key)
        except ValueError as flaw:
            return self._fail(self.last, said("The file's checkpoint is not valid: {flaw}.", flaw=str(flaw)))
        if checkpoint.campaign != self.header.campaign:
            self._fail(self.last, said("The file's checkpoint belongs to another campaign."))
        elif checkpoint.size != self.last:
            why = said(
                "The checkpoint is for {size} events, but the file's lines reach {last}.",
                size=checkpoint.size,
                last=self.last,
            )
            self._fail(self.last, why)
        elif self._tree is not None and checkpoint.root != self._tree.root():
            why = said("The events are not those that the file's last line vouches for: it was changed later.")
            self._fail(self.last, why)
        elif self._tree is not None:
            self.checkpoint = checkpoint
        return None

    def checkpoints(self) -> list[Checkpoint]:
        """Those whose signatures the file rests on."""
        return [one for one in (self.checkpoint, self.consistency.latest) if one]

    def is_signed(self, check: SignatureCheck) -> bool:
        return self.checkpoint is not None and all(
            one.is_signed_by(self.header.key, check) for one in self.checkpoints()
        )

    def _grow(self, leaves: list[bytes]) -> None:
        tree = self._tree
        if tree is None:
            return
        self._recent.add(Leaves(tree.copy(), leaves))
        while self._stops and self._stops[-1] <= tree.size + len(leaves):
            reach = self._stops.pop() - tree.size
            tree.extend(leaves[:reach])
            leaves = leaves[reach:]
            self.roots[tree.size] = tree.root()
        tree.extend(leaves)

    def _withheld(self, n: int, line: bytes) -> bytes:
        leaf = withheld_leaf(n, line) or b""
        self.withheld += bool(leaf)
        return leaf

    def _misplaced(self, n: int, line: bytes) -> None:
        found = (parse_line(line) or {}).get("n")
        if type(found) is int and found != n:
            self._fail(
                n,
                said(
                    "Event {n} should come next, but the file has event {found} in its place.", n=n, found=shown(found)
                ),
            )
        else:
            self._fail(n, said("The line for event {n} is damaged, or is not an event in its canonical bytes.", n=n))

    def _fail(self, n: int, message: str) -> None:
        self.problems.append(Problem(n, "log", message))
