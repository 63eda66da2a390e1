"""Everything secret, derived from the server's one master secret, and the signature checks that need a library."""

import hmac
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.util import find_spec

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tracker.fairness import beacon, dice
from tracker.fairness.beacon import QUICKNET, BeaconCheck
from tracker.fairness.hashing import campaign_id, preimage, tagged

_SIGNERS_KEPT = 4096
_CHAINS_KEPT = 2048  # 8 kB each


class Signer:
    """One campaign's Ed25519 key."""

    def __init__(self, seed: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(seed)
        self.public_key = self._key.public_key().public_bytes_raw()
        self.campaign = campaign_id(self.public_key)

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)


class Keyring:
    """Each value is an HMAC of its purpose and of public names, so revealing one tells nothing of another."""

    def __init__(self, secret: str) -> None:
        self._secret = secret.encode(errors="surrogatepass")
        self.signer = lru_cache(_SIGNERS_KEPT)(self._signer)
        self.chain = lru_cache(_CHAINS_KEPT)(self._chain)

    def fingerprint(self) -> str:
        """Safe to store beside the events, to notice a start with the wrong secret."""
        return self._derive("fingerprint").hex()[:32]

    def pepper(self, campaign: str, nonce: str, who: str) -> bytes:
        return self._derive("pepper", campaign, nonce, who)

    def salt(self, campaign: str, nonce: str) -> str:
        return self._derive("salt", campaign, nonce).hex()[:32]

    def token(self, campaign: str, nonce: str) -> str:
        """URL-safe, and never starting with a dash, which a command line would take for an option."""
        return "rk_" + urlsafe_b64encode(self._derive("token", campaign, nonce)[:24]).decode()

    def push_seed(self) -> bytes:
        """Of the key by which push services know this installation."""
        return self._derive("push")

    def _signer(self, nonce: str) -> Signer:
        return Signer(self._derive("signer", nonce))

    def _chain(self, campaign: str, nonce: str) -> Sequence[bytes]:
        return dice.chain(self._derive("chain", campaign, nonce))

    def _derive(self, purpose: str, *names: str) -> bytes:
        return hmac.digest(self._secret, preimage(f"derive/{purpose}", *[name.encode() for name in names]), "sha256")


def token_digest(token: str) -> str:
    """What is stored of a token. Tokens are random, so a slow hash would add nothing."""
    return tagged("token", token.encode(errors="surrogatepass")).hex()


def check_ed25519(key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True


@cache
def installed_beacon_check() -> BeaconCheck | None:
    """None on a machine without the library. An audit then calls beacon dice unproved."""
    return check_beacon if find_spec("py_arkworks_bls12381") else None


def check_beacon(round: int, signature: bytes, key: bytes = QUICKNET) -> bool:
    """Whether this is the beacon's BLS signature on that round."""
    # Imported here because most audits meet no beacon, and a verifier should start at once.
    from py_arkworks_bls12381 import GT, G1Point, G2Point

    if not 1 <= round < 2**64 or len(signature) != beacon.SIGNATURE_SIZE:
        return False
    try:
        point, public = G1Point.from_compressed_bytes(signature), G2Point.from_compressed_bytes(key)
    except ValueError:
        return False
    # The signature's bytes enter the dice, so a second spelling of the same point would be a second roll.
    if bytes(point.to_compressed_bytes()) != signature or point == G1Point.identity():
        return False
    message = G1Point.hash_to_curve(beacon.round_message(round), beacon.SIGNATURE_TAG)
    return bool(GT.pairing_check([point, -message], [G2Point(), public]))
