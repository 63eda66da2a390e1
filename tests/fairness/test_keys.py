import re

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from tracker.fairness import beacon
from tracker.keys import Keyring, check_beacon, check_ed25519, token_digest


def secrets(keyring, campaign="a", nonce="b"):
    return [
        keyring.chain(campaign, nonce)[-1].hex(),
        keyring.pepper(campaign, nonce, "c1").hex(),
        keyring.pepper(campaign, nonce, "c2").hex(),
        keyring.salt(campaign, nonce),
        keyring.token(campaign, nonce),
    ]


def test_a_restarted_server_derives_the_same_secrets():
    one, other = Keyring("brains"), Keyring("brains")
    assert secrets(one) == secrets(other)
    assert (one.fingerprint(), one.signer("n").campaign) == (other.fingerprint(), other.signer("n").campaign)


def test_no_two_purposes_campaigns_or_servers_share_a_secret():
    ours, theirs = Keyring("brains"), Keyring("Brains")
    derived = [*secrets(ours), *secrets(ours, "ab", ""), *secrets(ours, "a", "c"), *secrets(theirs)]
    derived += [ours.fingerprint(), theirs.fingerprint(), ours.signer("n").campaign, theirs.signer("n").campaign]
    assert len({secret[:16] for secret in derived}) == len(derived)


def test_a_token_fits_in_a_link_and_is_not_what_is_stored():
    token = Keyring("brains").token("a", "b")
    assert re.fullmatch(r"\w[\w-]{31,}", token)
    assert len({token, token_digest(token), token_digest(token + "\udc80")}) == 3


def test_only_the_campaigns_own_signature_passes():
    signer = Keyring("brains").signer("n")
    signature = signer.sign(b"text")
    assert check_ed25519(signer.public_key, signature, b"text")
    assert not check_ed25519(signer.public_key, signature, b"test")
    assert not check_ed25519(signer.public_key, signature[1:], b"text")
    assert not check_ed25519(b"short", signature, b"text")


def test_a_beacon_round_has_exactly_one_signature():
    secret = Scalar(28)
    key = bytes((G2Point() * secret).to_compressed_bytes())
    point = G1Point.hash_to_curve(beacon.round_message(9), beacon.SIGNATURE_TAG) * secret
    signature = bytes(point.to_compressed_bytes())
    assert check_beacon(9, signature, key)
    assert not check_beacon(9, signature)
    assert not any(check_beacon(other, signature, key) for other in (-1, 0, 10, 2**64))
    flipped = [bytes([signature[0] ^ 1 << bit]) + signature[1:] for bit in range(8)]
    for spelling in (*flipped, signature + b"\0", b"", b"\xc0" + bytes(47)):
        assert not check_beacon(9, spelling, key)


def test_a_command_fixes_a_round_that_nobody_has_seen():
    assert beacon.round_time(1) == 1692803367
    for now in range(beacon.round_time(1000), beacon.round_time(1001)):
        assert beacon.round_for(now) == 1002
    assert beacon.round_for(0) >= 1
