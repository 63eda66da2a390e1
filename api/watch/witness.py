"""One look at a campaign: is its past still the one that we saw, and is what is new lawful?"""

from collections.abc import Callable, Iterable
from contextlib import suppress

from api.watch.alarm import INNOCENT, Alarm, alarm
from api.watch.audits import Audits
from api.watch.notebook import Notebook, signed_checkpoint
from api.watch.remote import Gone, Remote, Trouble
from tracker.audit.history import Pasted
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import from_hex
from tracker.fairness.merkle import is_consistent
from tracker.keys import check_ed25519


class Witness:
    def __init__(self, remote: Remote, notebook: Notebook, receipts: Iterable[str], say: Callable[[str], None]) -> None:
        self._remote, self._notebook, self._say = remote, notebook, say
        self._pasted: Pasted | None = Pasted.read(receipts)
        self._audits = Audits(remote, notebook, say)

    def look(self) -> Checkpoint:
        """The campaign's checkpoint, once all is checked. Raises `Alarm`, or `Trouble`."""
        notebook, kept = self._notebook, self._notebook.checkpoint
        try:
            key, now = self._checkpoint()
        except Gone:
            if kept is None:
                raise
            said = f"{self._remote.site} no longer has this campaign, which had {kept.size:,} events."
            raise alarm(notebook, notebook.key, f"{said} {INNOCENT}", {"kept": kept}) from None
        if kept:
            self._insist_on_past(key, kept, now)
        if self._pasted:
            self._weigh(self._pasted, key, now)
            self._pasted = None
        # Kept before the audits, so that a server that stalls them is still held to it.
        if kept is None or now.size > kept.size:
            notebook.witness(key, now)
            extends = f", which extend the {kept.size:,} seen before" if kept else ", seen for the first time"
            self._say(f"{now.size:,} events{extends}.")
        if notebook.audited.tree.size < now.size:
            self._audits.catch_up(now)
        return now

    def _checkpoint(self, **query: int) -> tuple[bytes, Checkpoint]:
        answer = self._remote.json("checkpoint", **query)
        try:
            return signed_checkpoint(self._remote.campaign, answer.get("key"), answer.get("checkpoint"))
        except ValueError as flaw:
            raise Trouble(f"{self._remote.site} gives a checkpoint that is not this campaign's: {flaw}.") from None

    def _weigh(self, pasted: Pasted, key: bytes, now: Checkpoint) -> None:
        for reading in pasted.unusable:
            self._say(reading.message)
        matching = []
        for receipt in pasted.receipts:
            claim = receipt.checkpoint(now.campaign)
            if claim.is_signed_by(key, check_ed25519):
                self._insist_on_past(key, claim, now)
                matching.append(claim.size)
            else:
                self._say(f"The receipt for event {claim.size} is unusable: it is mistyped, or another campaign's.")
        if matching:
            self._say(f"Your receipts match, up to event {max(matching):,}.")

    def _insist_on_past(self, key: bytes, kept: Checkpoint, now: Checkpoint) -> None:
        both = {"kept": kept, "now": now}
        if now.size < kept.size:
            said = f"The campaign has shrunk: it signed for {kept.size:,} events, and now shows {now.size:,}."
            raise alarm(self._notebook, key, f"{said} {INNOCENT}", both)
        proof: list[bytes] = []
        if now.size > kept.size:
            answer = self._remote.json("consistency", old=kept.size, new=now.size)
            with suppress(KeyError, TypeError, ValueError):
                proof = [from_hex(node) for node in answer["proof"]]
        if not is_consistent(kept.size, kept.root, now.size, now.root, proof):
            raise self._forked(key, kept, now, proof)

    def _forked(self, key: bytes, kept: Checkpoint, now: Checkpoint, proof: list[bytes]) -> Alarm:
        """Anyone can make up a failing proof. Two signed roots for one size convince a third party, so it asks."""
        evidence, rival = {"kept": kept, "now": now}, now
        if now.size > kept.size:
            with suppress(Trouble):
                rival = self._checkpoint(size=kept.size)[1]
        if rival.size == kept.size and rival.root != kept.root:
            evidence["rival"] = rival
            said = f"The campaign has had two histories: it has signed two different pasts of {kept.size:,} events."
        else:
            said = f"The campaign's proof that its {now.size:,} events extend the {kept.size:,} of before is false."
        failing = {"old": kept.size, "new": now.size, "proof": [node.hex() for node in proof]}
        return alarm(self._notebook, key, f"{said} {INNOCENT}", evidence, proof=failing)
