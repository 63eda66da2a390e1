"""Audits a campaign's new events against the witness's own checkpoint."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from api.witness.alarm import alarm
from api.witness.notebook import Audited, Notebook
from api.witness.remote import Remote, Trouble, plain
from tracker.audit import Unreadable, Verdict, audit
from tracker.audit.batches import withheld_leaf
from tracker.audit.report import headline, report
from tracker.fairness.canonical import canonical
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.logfile import LogFile
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.keys import check_beacon, check_ed25519
from tracker.rules.campaign.sheet_events import CharacterDied, SecretsRevealed

GROWTH = 1.25
"""Only an export checks what happens between fights. Auditing it at each such growth keeps the total work linear."""
_REVEALING = (SecretsRevealed.kind, CharacterDied.kind)


class Audits:
    def __init__(self, remote: Remote, notebook: Notebook, say: Callable[[str], None]) -> None:
        self._remote, self._notebook, self._say = remote, notebook, say

    def catch_up(self, now: Checkpoint) -> None:
        done = self._notebook.audited
        audited = self._fights(done, now) if now.size < done.export * GROWTH else None
        self._notebook.note_audit(audited or self._export(now))

    def _export(self, now: Checkpoint) -> Audited:
        with self._audited(None, now) as (verdict, file):
            tree = Frontier()
            for block in LogFile(file).blocks():
                tree.extend([_leaf(n, line) for n, line in enumerate(block, tree.size + 1)])
        return Audited(tree, now.size, verdict.pending)

    def _fights(self, done: Audited, now: Checkpoint) -> Audited | None:
        """None where only the export will do. The new events are hashed, so that no fight can be left out of them."""
        tree, pending = done.tree.copy(), done.pending
        fights: set[int] = set()
        try:
            for event in self._events(tree.size, now.size):
                tree.append(_leaf(tree.size + 1, canonical(event)))
                pending += "withheld" in event
                if pending and event.get("kind") in _REVEALING:
                    return None
                if "fight" in event:
                    fights.add(int(event["fight"]))
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            return None
        if tree.root() != now.root:
            return None
        for fight in sorted(fights):
            with self._audited(fight, now):
                pass
        return Audited(tree, done.export, pending)

    def _events(self, after: int, through: int) -> Iterator[Any]:
        while after < through:
            events = self._remote.json("events", after=after, limit=min(through - after, 200))["items"]
            if not events:
                return
            yield from events
            after += len(events)

    @contextmanager
    def _audited(self, fight: int | None, now: Checkpoint) -> Iterator[tuple[Verdict, BinaryIO]]:
        """The verdict on a fight's proof or the export, with its file, unless a check failed."""
        what, name = (f"fight {fight}", f"fight-{fight}") if fight else ("the export", "export")
        with tempfile.TemporaryFile(dir=self._notebook.folder) as file:
            self._remote.download(f"fights/{fight}/proof" if fight else "export", file, through=now.size)
            file.seek(0)
            try:
                verdict = audit(file, [now.receipt()], check_signature=check_ed25519, check_beacon=check_beacon)
            except Unreadable as why:
                raise Trouble(f"Cannot audit {what}. {why}") from None
            if verdict.checks["log"] != "proved" or (verdict.campaign, verdict.fight) != (now.campaign, fight):
                flaws = "".join(f" {problem.message}" for problem in verdict.problems[:1])
                raise Trouble(
                    f"Cannot audit {what}: the file is damaged, or not the one that was asked for.{plain(flaws)}"
                )
            if not verdict.ok:
                said = "\n".join([f"The audit of {what} failed.", *report(verdict), ""])
                raise alarm(self._notebook, self._notebook.key, said, {"now": now}, files={f"{name}.jsonl.gz": file})
            # A fight that is being played may have gone on since the checkpoint; an export stops where it is told.
            if verdict.witnessed != now.size or (fight is None and verdict.last != now.size):
                raise Trouble(f"Cannot audit {what}: the file does not end at event {now.size:,}, as was asked.")
            self._say(f"Audited {what}. {headline(verdict)}")
            file.seek(0)
            yield verdict, file


def _leaf(n: int, line: bytes) -> bytes:
    return withheld_leaf(n, line) or leaf_hash(line)
