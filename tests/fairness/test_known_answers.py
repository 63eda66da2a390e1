"""Known answers for every formula of the protocol."""

import json
from pathlib import Path

import pytest

from tracker.fairness import dice
from tracker.fairness.canonical import canonical, event_line
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.merkle import Frontier, leaf_hash
from tracker.fairness.receipts import find_receipts
from tracker.keys import Signer, check_ed25519

KNOWN = json.loads(Path(__file__).with_name("protocol.json").read_text(encoding="utf-8"))
LINKS = [bytes.fromhex(link) for link in KNOWN["links"]]


def test_each_link_hashes_to_the_one_before():
    assert list(dice.chain(LINKS[-1])[-4:]) == LINKS
    assert dice.follows(LINKS[1], LINKS[0])
    assert not dice.follows(LINKS[2], LINKS[0])


@pytest.mark.parametrize("throw", KNOWN["throws"])
def test_a_throw_gives_the_known_faces(throw):
    key = dice.throw_key(LINKS[0], throw["throw"], LINKS[throw["throw"]], bytes.fromhex(throw["outside"]))
    assert key.hex() == throw["key"]
    assert [dice.face(key, die["label"], die["sides"]) for die in throw["dice"]] == [d["face"] for d in throw["dice"]]


def test_a_pepper_gives_the_known_commitment_and_key():
    secret = KNOWN["secret"]
    pepper = bytes.fromhex(secret["pepper"])
    assert dice.pepper_commitment(pepper).hex() == secret["commitment"]
    assert dice.secret_key(bytes.fromhex(KNOWN["throws"][1]["key"]), pepper).hex() == secret["key_in_throw_2"]


def test_events_give_the_known_bytes_and_tree():
    tree = Frontier()
    for known in KNOWN["events"]:
        event = json.loads(known["canonical"])
        line = event_line(event["n"], None, event["kind"], dict(reversed(event["data"].items())))
        assert line == canonical(event) == known["canonical"].encode()
        assert leaf_hash(line).hex() == known["leaf"]
        tree.append(leaf_hash(line))
    assert [root.hex() for root in tree.roots] == KNOWN["frontier"]
    assert tree.root().hex() == KNOWN["root"]


def test_a_tree_gives_the_known_checkpoint_and_receipt():
    signer = Signer(bytes(32))
    assert (signer.public_key.hex(), signer.campaign) == (KNOWN["key"], KNOWN["campaign"])
    checkpoint = Checkpoint.signed(signer.campaign, 3, bytes.fromhex(KNOWN["root"]), signer.sign)
    assert checkpoint.note(signer.public_key) == KNOWN["checkpoint"]
    assert checkpoint.receipt() == KNOWN["receipt"]
    assert Checkpoint.parse(KNOWN["checkpoint"], signer.public_key) == checkpoint
    assert checkpoint.is_signed_by(signer.public_key, check_ed25519)
    assert [r.checkpoint(signer.campaign) for r in find_receipts(KNOWN["receipt"]).receipts] == [checkpoint]
