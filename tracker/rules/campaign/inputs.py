"""What the rules need and cannot know: secrets, signatures, the log's tree, and a closed fight's past.

The server answers from its master secret and its store. The audit answers from the file, where `n` is the event
that is about to record the answer, and checks each answer against what was committed.
"""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from tracker.rules.campaign.infection_events import InfectionRuledInSecret
from tracker.rules.events import Record
from tracker.rules.roll_terms import Opening, Terms
from tracker.rules.state import Chain, Fight, Joining


class Commitment(NamedTuple):
    """A fresh nonce, and the hash (an anchor, or a token's digest) of what the server derives from it, in hex."""

    nonce: str
    digest: str


class Pepper(NamedTuple):
    pepper: bytes
    salt: str


class Inputs(Protocol):
    def campaign_nonce(self, n: int) -> str: ...

    def token(self, n: int) -> Commitment: ...

    def chain(self, n: int) -> Commitment: ...

    def link(self, n: int, chain: Chain) -> bytes:
        """The link that follows `chain.link`."""

    def vouch(self, n: int, beacon_round: int, signature: bytes) -> None:
        """Raises unless the beacon signed that round so."""

    def pepper_commitment(self, n: int, chain: Chain, who: str, joined: int) -> str:
        """`joined` tells their peppers in one fight apart. It is 0 in version 1."""

    def pepper(self, n: int, chain: Chain, who: str, joining: Joining) -> Pepper | None:
        """None where the event is withheld."""

    def confide(self, n: int, ruling: InfectionRuledInSecret) -> InfectionRuledInSecret | None:
        """The server salts the ruling. The audit, which is given a blank one, reads it back; None if withheld."""

    def secret_roll(self, n: int, chain: Chain, terms: Terms) -> Opening | str:
        """The server adds a pepper for the chain's last throw. The audit reads both back from event `n`.

        Where that is withheld, it is the commitment that the event before it records.
        """

    def campaign_id(self) -> str:
        """The id that members' signatures name."""

    def root(self, size: int) -> bytes | None:
        """The tree's root, at most `signatures.RECENT` events before this command. None where a proof begins later."""

    def signed(self, n: int, key: bytes, signature: bytes, message: bytes) -> bool:
        """Whether an Ed25519 signature in command `n` holds. The audit says yes, and settles it by its verdict."""

    def closed(self, number: int) -> Fight:
        """A closed fight as it stands. The command will change it in place."""

    def past(self, number: int) -> Iterable[Record]:
        """A fight's events before this command. A `Withheld` may stand in for a secret one."""
