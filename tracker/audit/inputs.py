"""The audit's dealer. Where the server derives a secret, it reads one from the file, and checks its commitment."""

from collections.abc import Iterable
from typing import Any

from tracker.audit.archive import Archive
from tracker.audit.batches import Batch, withheld_leaf
from tracker.audit.fault import Fault, out_of_place
from tracker.fairness import dice
from tracker.fairness.beacon import BeaconCheck
from tracker.fairness.hashing import HASH_SIZE, from_hex
from tracker.language.phrases import Value, said, say
from tracker.rules.campaign.infection_events import InfectionRuledInSecret
from tracker.rules.campaign.inputs import Commitment, Pepper
from tracker.rules.campaign.roll_events import RolledInSecret, SecretRollMade
from tracker.rules.events import Record
from tracker.rules.refusal import Refusal
from tracker.rules.roll_terms import Opening, Terms
from tracker.rules.rulebook import Rulebook
from tracker.rules.state import Chain, Fight, Joining

_LONGEST_NONCE = 200


class RecordedInputs:
    """Deals for one batch. It notes its first `fault` and deals on with blanks, since an earlier event may be wrong."""

    def __init__(self, book: Rulebook, batch: Batch, archive: Archive, check_beacon: BeaconCheck | None) -> None:
        self._book, self._batch, self._archive, self._check_beacon = book, batch, archive, check_beacon
        self.fault: Fault | None = None

    def campaign_nonce(self, n: int) -> str:
        return self._text(n, self._data(n, "campaign_created", "campaign_continued"), "nonce")

    def token(self, n: int) -> Commitment:
        data = self._data(n, "token_issued", "token_renewed")
        return Commitment(self._text(n, data, "nonce"), self._hash(n, data, "digest").hex())

    def chain(self, n: int) -> Commitment:
        in_fight = "fight" in self._batch.event(self._batch.first)
        data = self._data(n, "fight_started" if in_fight else "chain_committed")
        return Commitment(self._text(n, data, "nonce"), self._hash(n, data, "anchor").hex())

    def link(self, n: int, chain: Chain) -> bytes:
        link = self._hash(n, self._data(n, "throw_opened"), "link")
        if not dice.follows(link, bytes.fromhex(chain.link), chain.skipped + 1):
            opened = chain.throws - chain.skipped
            before = say("the link of throw {n}", n=opened) if opened else say("the anchor")
            how = say("opens throw {n} with a link that does not hash to {before}", n=chain.throws + 1, before=before)
            self._broken(n, how)
        return link

    def vouch(self, n: int, beacon_round: int, signature: bytes) -> None:
        if self._check_beacon and not self._check_beacon(beacon_round, signature):
            self._broken(
                n,
                say(
                    "holds a signature that is not the drand beacon's for round {beacon_round}",
                    beacon_round=beacon_round,
                ),
            )

    def pepper_commitment(self, n: int, chain: Chain, who: str, joined: int) -> str:
        return self._hash(n, self._data(n, "pepper_committed"), "commitment").hex()

    def pepper(self, n: int, chain: Chain, who: str, joining: Joining) -> Pepper | None:
        if withheld_leaf(n, self._batch.line(n)):
            return None
        data = self._data(n, "bite_checked")
        pepper = self._hash(n, data, "pepper")
        if dice.pepper_commitment(pepper).hex() != joining.commitment:
            self._broken(n, say("checks a bite with a pepper other than the one committed for {who}", who=who))
        return Pepper(pepper, self._text(n, data, "salt"))

    def confide(self, n: int, ruling: InfectionRuledInSecret) -> InfectionRuledInSecret | None:
        if withheld_leaf(n, self._batch.line(n)):
            return None
        data = self._data(n, ruling.kind)
        self._text(n, data, "salt")
        try:
            return self._book.codec.load(InfectionRuledInSecret, data)
        except Refusal as refusal:
            self._note(
                Fault(
                    n,
                    "rules",
                    said("Event {n} is not a ruling that the rules allow. {refusal}", n=n, refusal=str(refusal)),
                )
            )
            return ruling

    def secret_roll(self, n: int, chain: Chain, terms: Terms) -> Opening | str:
        commitment = self._hash(n - 1, self._data(n - 1, SecretRollMade.kind), "commitment").hex()
        if withheld_leaf(n, self._batch.line(n)):
            return commitment
        try:
            return self._book.codec.load(Opening, self._data(n, RolledInSecret.kind).get("opening"))
        except Refusal as refusal:
            why = said("Event {n} is not a roll that the rules allow. {refusal}", n=n, refusal=str(refusal))
            self._note(Fault(n, "rules", why))
            return commitment

    def campaign_id(self) -> str:
        return self._batch.signing.campaign if self._batch.signing else ""

    def root(self, size: int) -> bytes | None:
        return self._batch.signing.root(size) if self._batch.signing else None

    def signed(self, n: int, key: bytes, signature: bytes, message: bytes) -> bool:
        if self._batch.signing:
            self._batch.signing.signatures.note(n, key, signature, message)
        return self._batch.signing is not None

    def closed(self, number: int) -> Fight:
        return self._archive.closed(number)

    def past(self, number: int) -> Iterable[Record]:
        return self._archive.past(self._book, number)

    def _data(self, n: int, kind: str, other: str = "") -> dict[str, Any]:
        """Where either of two kinds may stand, the comparison with the rules' event settles which."""
        event = self._batch.event(n)
        data = event.get("data")
        if event.get("kind") in (kind, other or kind) and isinstance(data, dict):
            return data
        self._note(out_of_place(n, self._batch.line(n), kind))
        return {}

    def _hash(self, n: int, data: dict[str, Any], field: str) -> bytes:
        try:
            return from_hex(data.get(field), HASH_SIZE)
        except ValueError:
            why = said("Event {n} must record its {field} as 64 lower-case hex digits.", n=n, field=field)
            self._note(Fault(n, "rules" if field == "digest" else "dice", why, self._batch.line(n)))
            return bytes(HASH_SIZE)

    def _text(self, n: int, data: dict[str, Any], field: str) -> str:
        text = data.get(field)
        if isinstance(text, str) and text.isascii() and 0 < len(text) <= _LONGEST_NONCE:
            return text
        why = said(
            "Event {n} must record its {field} as 1 to {longest_nonce} ASCII characters.",
            n=n,
            field=field,
            longest_nonce=_LONGEST_NONCE,
        )
        self._note(Fault(n, "rules", why, self._batch.line(n)))
        return ""

    def _broken(self, n: int, how: Value) -> None:
        self._note(
            Fault(
                n,
                "dice",
                said("Event {n} {how}: these are not the dice that were fixed.", n=n, how=how),
                self._batch.line(n),
            )
        )

    def _note(self, fault: Fault) -> None:
        self.fault = self.fault or fault
