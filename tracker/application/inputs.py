"""The server's answers to what the rules cannot know: all derived from the master secret and fresh nonces."""

import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from tracker.fairness import dice
from tracker.fairness.beacon import BeaconCheck
from tracker.keys import Keyring, check_ed25519, token_digest
from tracker.language.phrases import said
from tracker.rules.campaign.infection_events import InfectionRuledInSecret
from tracker.rules.campaign.inputs import Commitment, Pepper
from tracker.rules.events import Record
from tracker.rules.refusal import Malformed, NotNow
from tracker.rules.roll_terms import Opening, Terms
from tracker.rules.rulebook import Rulebook
from tracker.rules.shapes import changed
from tracker.rules.state import Chain, Fight, Joining


def fresh_nonce() -> str:
    return secrets.token_hex(16)


def no_beacon() -> NotNow:
    return NotNow(
        said("This server cannot check the beacon: it lacks the package py-arkworks-bls12381. Choose other dice.")
    )


@dataclass
class ServerInputs:
    keyring: Keyring
    book: Rulebook
    nonce: str
    """The campaign's."""
    events_of: Callable[[int], Iterable[Record]]
    check_beacon: BeaconCheck | None
    fresh: Callable[[], str] = fresh_nonce
    root: Callable[[int], bytes | None] = field(default=lambda size: None)
    """May be left out where nothing is recorded."""

    @property
    def _campaign(self) -> str:
        return self.keyring.signer(self.nonce).campaign

    def campaign_nonce(self, n: int) -> str:
        return self.nonce

    def token(self, n: int) -> Commitment:
        nonce = self.fresh()
        return Commitment(nonce, token_digest(self.keyring.token(self._campaign, nonce)))

    def chain(self, n: int) -> Commitment:
        nonce = self.fresh()
        return Commitment(nonce, self.keyring.chain(self._campaign, nonce)[0].hex())

    def link(self, n: int, chain: Chain) -> bytes:
        return self.keyring.chain(self._campaign, chain.nonce)[chain.throws + 1]

    def vouch(self, n: int, beacon_round: int, signature: bytes) -> None:
        if not self.check_beacon:
            raise no_beacon()
        if not self.check_beacon(beacon_round, signature):
            raise Malformed(
                said("It is not the beacon's signature on round {beacon_round}.", beacon_round=beacon_round),
                "signature",
            )

    def pepper_commitment(self, n: int, chain: Chain, who: str, joined: int) -> str:
        return dice.pepper_commitment(self._pepper(chain, who, joined)).hex()

    def pepper(self, n: int, chain: Chain, who: str, joining: Joining) -> Pepper:
        return Pepper(self._pepper(chain, who, joining.n), self.fresh())

    def _pepper(self, chain: Chain, who: str, joined: int) -> bytes:
        return self.keyring.pepper(self._campaign, chain.nonce, f"{who}@{joined}" if joined else who)

    def confide(self, n: int, ruling: InfectionRuledInSecret) -> InfectionRuledInSecret:
        return changed(ruling, salt=self.fresh())

    def secret_roll(self, n: int, chain: Chain, terms: Terms) -> Opening:
        pepper = self.keyring.pepper(self._campaign, chain.nonce, f"roll@{chain.throws}")
        return Opening(pepper=pepper.hex(), terms=terms)

    def campaign_id(self) -> str:
        return self._campaign

    def signed(self, n: int, key: bytes, signature: bytes, message: bytes) -> bool:
        return check_ed25519(key, signature, message)

    def closed(self, number: int) -> Fight:
        return self.book.refold(self.events_of(number))

    def past(self, number: int) -> Iterable[Record]:
        return self.events_of(number)
