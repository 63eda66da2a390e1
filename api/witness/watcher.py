"""Checks a campaign once: that its past is unchanged, and that its new events follow the rules."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress

from api.witness.alarm import INNOCENT, Alarm, alarm, alarm_from
from api.witness.follower import Follower, audited, checkpoint_of, standing_of
from api.witness.losses import Losses
from api.witness.notebook import Notebook
from api.witness.remote import Gone, Remote, Trouble
from api.witness.store import Store
from tracker.audit.descent import a_declared_loss, under_an_old_key
from tracker.audit.history import Pasted
from tracker.audit.verdict import Move
from tracker.audit.witness import Identity
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import from_hex
from tracker.fairness.lineage import Lineage
from tracker.fairness.merkle import is_consistent
from tracker.keys import check_ed25519

_PATIENCE = 60
"""Seconds to wait for another watcher of the same folder."""


class Watcher:
    def __init__(
        self, remote: Remote, notebook: Notebook, receipts: Iterable[str], losses: Losses, say: Callable[[str], None]
    ) -> None:
        self._remote, self._notebook, self._losses, self._say = remote, notebook, losses, say
        self._memory = notebook.folder / "memory.db"
        self._pasted: Pasted | None = Pasted.read(receipts)
        self._lineage, self._closure_told = Lineage(), False

    def look(self) -> Checkpoint:
        """The campaign's checkpoint, once all is checked. Raises `Alarm`, or `Trouble`."""
        notebook, kept = self._notebook, self._notebook.checkpoint
        try:
            key, now, self._lineage = standing_of(self._remote)
        except Gone:
            if kept is None:
                raise
            said = f"{self._remote.site} no longer has this campaign, which had {kept.size:,} events."
            raise alarm(notebook.folder, notebook.key, f"{said} {INNOCENT}", {"kept": kept}) from None
        given = self._signed(self._pasted, key, now) if self._pasted else []
        if kept is None:
            given += self._signed(Pasted.read(self._kept_before_a_move()), key, now)
        if self._pasted and self._losses.is_asked:
            self._accept_loss([*self._held(key, now), *given], now)
        is_lost = kept is not None and kept.receipt() in self._losses.accepted
        if kept and not is_lost:
            self._insist_on_past(key, kept, now)
        # A lost checkpoint vouches for nothing, and neither does one whose list of receipts has been added to.
        held = self._held(key, now) if is_lost or not notebook.vouches_for_held else []
        claims = [one for one in dict.fromkeys([*held, *given]) if one.receipt() not in self._losses.accepted]
        for claim in claims:
            self._insist_on_past(key, claim, now)
        if claims:
            self._say(f"Your receipts match, up to event {max(claim.size for claim in claims):,}.")
        # Kept before the audits, so that a server that stalls them is still held to it.
        is_new = kept is None or is_lost or now.size > kept.size
        if kept is None or is_lost:
            self._memory.unlink(missing_ok=True)
        if is_new or claims:
            seen = dict.fromkeys(one.receipt() for one in [*given, *[now] * is_new])
            notebook.witness(key, now, (one for one in seen if one not in notebook.held))
        self._pasted = None
        if is_new:
            before = f"which extend the {kept.size:,} seen before" if kept else "seen for the first time"
            self._say(f"{now.size:,} events, {'going on after the accepted loss' if is_lost else before}.")
        self._audit(key, now)
        return now

    def _audit(self, key: bytes, now: Checkpoint) -> None:
        """As a witness with no seat, which owes nothing."""
        with closing(Store(self._memory, wait=_PATIENCE)) as store:
            follower = Follower(self._remote, store, "watch", Identity(now.campaign, key, "", b"", b"", self._lineage))
            if (before := follower.size) < now.size:
                turn = follower.catch_up(now.note(key), now.size)
                if turn.alarm:
                    raise alarm_from(turn.alarm, self._remote, key, self._notebook.folder)
                self._say(audited(before, turn.size))
            if not self._closure_told and (closed := follower.closure):
                # The moderator chose that address, so it is for the player to go there.
                there = f"{closed.site}/c/{closed.successor}" if closed.site else closed.successor
                self._say(f"The campaign has moved. Watch it there, with the same folder for --state: {there}")
                self._closure_told = True

    def _kept_before_a_move(self) -> list[str]:
        """The receipts from watching it under its earlier ids, but for those whose loss was accepted then."""
        home, kept = self._notebook.folder.parent, []
        for old in (move.checkpoint.campaign for move in self._lineage.moves):
            if (home / old).is_dir():
                lost = Losses(home, old).accepted
                kept += [one for one in Notebook(home, old).held.split() if one not in lost]
        return kept

    def _signed(self, pasted: Pasted, key: bytes, now: Checkpoint) -> list[Checkpoint]:
        for reading in pasted.unusable:
            self._say(reading.message)
        signed, keys = [], {now.campaign: key} | {old.checkpoint.campaign: old.key for old in self._lineage.moves}
        for receipt in pasted.receipts:
            claims = ((receipt.checkpoint(id), its) for id, its in keys.items() if id.startswith(receipt.prefix))
            if claim := next((claim for claim, its in claims if claim.is_signed_by(its, check_ed25519)), None):
                signed.append(claim)
            else:
                self._say(f"The receipt for event {receipt.size} is unusable: it is mistyped, or another campaign's.")
        return signed

    def _held(self, key: bytes, now: Checkpoint) -> list[Checkpoint]:
        kept = self._notebook.checkpoint
        return [*([kept] if kept else []), *self._signed(Pasted.read([self._notebook.held]), key, now)]

    def _accept_loss(self, claims: list[Checkpoint], now: Checkpoint) -> None:
        lost = [claim for claim in dict.fromkeys(claims) if not _extends(claim, now, self._proof(claim, now))]
        if self._losses.accept(claim.receipt() for claim in lost):
            self._say(f"You have accepted the loss of a history that reached event {max(one.size for one in lost):,}.")
        else:
            self._say("No loss was accepted: --accept-loss names no receipt of yours that is newly lost.")

    def _proof(self, kept: Checkpoint, now: Checkpoint) -> list[bytes]:
        if now.size > kept.size:
            answer = self._remote.json("consistency", old=kept.size, new=now.size)
            with suppress(KeyError, TypeError, ValueError):
                return [from_hex(node) for node in answer["proof"]]
        return []

    def _insist_on_past(self, key: bytes, kept: Checkpoint, now: Checkpoint) -> None:
        old = next((one for one in self._lineage.moves if one.checkpoint.campaign == kept.campaign), None)
        if old and not _extends(kept, old.checkpoint, self._proof(kept, old.checkpoint)):
            said = under_an_old_key(kept.size, Move(kept.campaign, old.checkpoint.size, old.consent))
            raise alarm(self._notebook.folder, old.key, said, {"kept": kept, "now": old.checkpoint}, lost=kept)
        if now.size < kept.size:
            said = f"The campaign has shrunk: it signed for {kept.size:,} events, and now shows {now.size:,}."
            raise alarm(
                self._notebook.folder, key, f"{said} {self._excuse(kept)}", {"kept": kept, "now": now}, lost=kept
            )
        proof = self._proof(kept, now)
        if not _extends(kept, now, proof):
            raise self._forked(key, kept, now, proof)

    def _forked(self, key: bytes, kept: Checkpoint, now: Checkpoint, proof: list[bytes]) -> Alarm:
        """Anyone can make up a failing proof. Two signed roots for one size convince a third party, so it asks."""
        evidence, rival = {"kept": kept, "now": now}, now
        if now.size > kept.size:
            with suppress(Trouble):
                rival = checkpoint_of(self._remote, size=kept.size)[1]
        if rival.size == kept.size and rival.root != kept.root:
            evidence["rival"] = rival
            said = f"The campaign has had two histories: it has signed two different pasts of {kept.size:,} events."
        else:
            said = f"The campaign's proof that its {now.size:,} events extend the {kept.size:,} of before is false."
        failing = {"old": kept.size, "new": now.size, "proof": [node.hex() for node in proof]}
        return alarm(self._notebook.folder, key, f"{said} {self._excuse(kept)}", evidence, proof=failing, lost=kept)

    def _excuse(self, kept: Checkpoint) -> str:
        loss = self._lineage.declaring(kept.size)
        return a_declared_loss(kept.size, loss) if loss else INNOCENT


def _extends(kept: Checkpoint, now: Checkpoint, proof: list[bytes]) -> bool:
    return is_consistent(kept.size, kept.root, now.size, now.root, proof)
