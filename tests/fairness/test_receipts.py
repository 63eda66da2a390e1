import html
import json
import quopri
import textwrap
from base64 import b32encode
from random import Random

import pytest

from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.receipts import find_receipts, pasted_text
from tracker.keys import Signer

SIGNER = Signer(bytes(32))
CHECKPOINT = Checkpoint.signed(SIGNER.campaign, 412, bytes(range(32)), SIGNER.sign)
RECEIPT = CHECKPOINT.receipt()
LATER = Checkpoint.signed(SIGNER.campaign, 500, bytes(32), SIGNER.sign).receipt()


def broken(by, every=40):
    return by.join(textwrap.wrap(RECEIPT, every))


PASTED = {
    "in a sentence": f"Here is mine: {RECEIPT}. Happy now?",
    "in lower case": RECEIPT.lower(),
    "in upper case": RECEIPT.upper(),
    "wrapped": broken("\r\n"),
    "wrapped very narrowly": broken("\n", 3),
    "spaced by a forum": broken(" "),
    "quoted twice": "> > " + broken("\n> > "),
    "quoted in a page": html.escape("> " + broken("\n> ")),
    "with soft hyphens": broken("\u00ad"),
    "with zero-width spaces": broken("\u200b"),
    "with entities": broken("&#8203;&shy;&nbsp;"),
    "with hyphens": broken("-\n"),
    "with tags": f'<code class="x">{broken("<wbr><br />")}</code>',
    "in BBCode": f"[size=85][code]{broken('[/code][code]')}[/code][/size]",
    "in Markdown": "`" + RECEIPT.replace(".", "\\.") + "`",
    "in a link": f'<a href="/audit?receipt={RECEIPT}">check</a>',
    "in a Discord export": json.dumps({"content": broken("\n\u200b")}),
    "in a saved e-mail": quopri.encodestring(f"Reçu : {broken(chr(0xAD))}".encode()).decode(),
    "after a less-than sign": f"3 <4 and {broken(' ')} > all",
    "twice": f"{RECEIPT} {broken(' ').lower()}",
}


@pytest.mark.parametrize("text", PASTED.values(), ids=PASTED)
def test_a_receipt_is_found_however_it_was_pasted(text):
    found = find_receipts(text)
    assert [str(receipt) for receipt in found.receipts] == [RECEIPT]
    assert not found.damaged


@pytest.mark.parametrize(
    "seal", [bytes(96), b"\xff" * 96, *(Random(seed).randbytes(96) for seed in range(5))], ids=range(7)
)
def test_a_receipt_ends_in_standard_base32(seal):
    receipt = Checkpoint(SIGNER.campaign, 1, seal[:32], seal[32:]).receipt()
    assert receipt.rpartition(".")[2] == b32encode(seal).decode().rstrip("=")


def test_a_receipt_cut_short_does_not_swallow_the_next():
    found = find_receipts(f"{RECEIPT[:-4]}\n{LATER[:90]}\n{LATER[90:]}")
    assert LATER in map(str, found.receipts)
    assert RECEIPT not in map(str, found.receipts)
    assert found.damaged == (RECEIPT[:28],)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_thread_is_read_in_its_own_encoding(encoding):
    thread = f"<p>Zoé a écrit</p><p>{RECEIPT}</p><p>{LATER}</p>".encode(encoding)
    assert [str(receipt) for receipt in find_receipts(pasted_text(thread)).receipts] == [RECEIPT, LATER]


def test_a_witness_may_add_its_signature_to_a_note():
    note = CHECKPOINT.note(SIGNER.public_key) + "— witness.example AAAA\n"
    assert Checkpoint.parse(note, SIGNER.public_key) == CHECKPOINT


@pytest.mark.parametrize(
    ("old", "new"), [("\n412\n", "\n0412\n"), ("\n\n", "\nmore\n\n"), ("\n\n", "\n"), ("— ", "- "), ("reckon/", "x/")]
)
def test_a_malformed_note_is_refused(old, new):
    with pytest.raises(ValueError, match=r"^it "):
        Checkpoint.parse(CHECKPOINT.note(SIGNER.public_key).replace(old, new), SIGNER.public_key)
