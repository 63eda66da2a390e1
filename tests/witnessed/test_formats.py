import json
from base64 import b64decode
from hashlib import sha256
from pathlib import Path

from tracker.fairness import public_keys, witnessing
from tracker.fairness.checkpoint import checkpoint_body
from tracker.keys import Signer

KNOWN = json.loads((Path(__file__).parent / "known.json").read_text())


def test_the_example_of_c2sp_tlog_cosignature():
    """It gives no public key, so its key id and its signature cannot be checked: only the message and the layout."""
    body = "example.com/behind-the-sofa\n20852163\nCsUYapGGPo4dkMgIAUqom/Xajj7h2fB2MPA3j2jxq2I=\n"
    example = b64decode(
        "jWbPPwAAAABkGFDLEZMHwSRaJNiIDoe9DYn/zXcrtPHeolMI5OWXEhZCB9dlrDJsX3b2oyin1nPZqhf5nNo0xUe+mbIUBkBIfZ+qnA=="
    )
    assert witnessing.cosigned_message(body, 1679315147) == b"cosignature/v1\ntime 1679315147\n" + body.encode()
    dash, name, stamp = witnessing.cosignature_line(
        "witness.example.com/w1", bytes(32), 1679315147, example[12:]
    ).split()
    assert (dash, name, b64decode(stamp)[4:]) == ("—", "witness.example.com/w1", example[4:])
    assert b64decode(stamp)[:4] == sha256(b"witness.example.com/w1\n\x04" + bytes(32)).digest()[:4]


def test_known_answers():
    witness, campaign, root, anchor = Signer(bytes(32)), KNOWN["campaign"], bytes(32), bytes.fromhex(KNOWN["anchor"])
    assert public_keys.fingerprint(witness.public_key) == KNOWN["fingerprint"]
    assert witness.sign(witnessing.enrolment_message(campaign, "m2")).hex() == KNOWN["enrolment"]
    assert witness.sign(witnessing.anchor_message(campaign, root, anchor)).hex() == KNOWN["anchor_signature"]
    message = witnessing.cosigned_message(checkpoint_body(campaign, 7, root), 1_800_000_000)
    assert witness.sign(message).hex() == KNOWN["cosignature"]


def test_a_fingerprint_has_64_bits_and_its_words_never_change():
    assert len(set(public_keys.WORDS)) ** public_keys.FINGERPRINT_WORDS == 2**64
    assert sha256(" ".join(public_keys.WORDS).encode()).hexdigest() == KNOWN["words"]


def test_the_points_of_order_eight_are_weak():
    p = 2**255 - 19
    d, y = -121665 * pow(121666, -1, p), public_keys._ORDER_EIGHT
    assert (d * y**4 + 2 * y**2 - 1) % p == 0  # Doubling it gives y = 0, which has order four.
    assert all(
        public_keys.is_weak((one + sign).to_bytes(32, "little")) for one in (y, p - y, p + 1) for sign in (0, 2**255)
    )
    assert not public_keys.is_weak(Signer(bytes(32)).public_key)
