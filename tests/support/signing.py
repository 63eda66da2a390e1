"""A player's key, which signs as a page does."""

from hashlib import sha256

from tracker.fairness.statements import statement_message
from tracker.fairness.witnessing import enrolment_message
from tracker.keys import Signer
from tracker.rules.codec import Json


class PlayerKey:
    """The same `name` gives the same key."""

    def __init__(self, campaign: str, member: str, name: str = "") -> None:
        self.campaign, self.member = campaign, member
        self._signer = Signer(sha256((name or member).encode()).digest())
        self.key = self._signer.public_key.hex()

    def enrolment(self, replaces: str | None = None) -> Json:
        signature = self._signer.sign(enrolment_message(self.campaign, self.member)).hex()
        return {"key": self.key, "signature": signature, **({"replaces": replaces} if replaces else {})}

    def sign(self, message: bytes) -> str:
        return self._signer.sign(message).hex()

    def seal(self, command: str, fight: int | None, sent: Json, size: int, root: str) -> Json:
        """What a request carries as `signed`."""
        message = statement_message(self.campaign, self.member, command, fight, sent, size, root)
        return {"size": size, "root": root, "signature": self._signer.sign(message).hex()}
