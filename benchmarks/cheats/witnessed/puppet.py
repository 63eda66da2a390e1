"""A witness that belongs to the host. It checks nothing, remembers nothing, and signs whatever it is shown."""

from functools import cache
from hashlib import sha256

from tracker.fairness import dice
from tracker.fairness.checkpoint import checkpoint_body
from tracker.fairness.witnessing import anchor_message, cosigned_message, enrolment_message
from tracker.keys import Signer
from tracker.rules.codec import Json

_chain = cache(dice.chain)


class Puppet:
    def __init__(self, member: str) -> None:
        seed = sha256(member.encode()).digest()
        self.member, self._signer, self._chain = member, Signer(seed), _chain(seed)

    def enrolment(self, campaign: str) -> Json:
        signature = self._signer.sign(enrolment_message(campaign, self.member))
        return {"key": self._signer.public_key.hex(), "signature": signature.hex()}

    def anchor(self, campaign: str, root: str) -> Json:
        signature = self._signer.sign(anchor_message(campaign, bytes.fromhex(root), self._chain[0]))
        return {"anchor": self._chain[0].hex(), "signature": signature.hex()}

    def link(self, throw: int) -> Json:
        return {"throw": throw, "link": self._chain[throw].hex()}

    def cosignature(self, checkpoint: Json, time: int) -> Json:
        size, root = checkpoint["size"], checkpoint["root"]
        message = cosigned_message(checkpoint_body(checkpoint["campaign"], size, bytes.fromhex(root)), time)
        return {"size": size, "root": root, "time": time, "signature": self._signer.sign(message).hex()}
