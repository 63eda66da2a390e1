"""Proofs and threads as people really keep them."""

import gzip
import io
import json
import zipfile
from email.message import EmailMessage

import pytest

from tests.audit.stories import audited
from tests.audit.tables import begun
from tracker.audit import Unreadable

GAME = begun()
GAME.give("end", reason='Zoë said: "Œuf {dur} / ```, ", at 5 € \\u0041')
PROOF, RECEIPT = GAME.file(1), GAME.checkpoint().receipt()
OBJECTS = [json.loads(line) for line in PROOF.splitlines()]


def written(**style):
    return "\n".join(json.dumps(one, **style) for one in OBJECTS)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


SAVED = {
    "zipped": zipped({"proof": PROOF}),
    "zipped on a Mac": zipped({"a/": "", "a/p.jsonl": PROOF, "__MACOSX/a/._p.jsonl": "x", "a/read me.txt": "Hi"}),
    "gzipped and zipped": zipped({"p.jsonl.gz": gzip.compress(PROOF)}),
    "re-spaced": written().encode(),
    "escaped": written(separators=(",", ":")).replace("/", "\\/").encode(),
    "in another order": "\n".join(json.dumps(dict(reversed(one.items()))) for one in OBJECTS).encode(),
    "pretty": written(indent="\t", ensure_ascii=False).encode(),
    "pretty on a forum": written(indent="\xa0 ", ensure_ascii=False).encode(),
    "a pretty list": json.dumps(OBJECTS, indent=2).encode(),
    "a list on one line": json.dumps(OBJECTS).encode(),
    "fenced": b'Here is "my proof:\n```json\n%b```\nThanks' % PROOF,
    "in BBCode": b"[code]%b[/code]" % PROOF.strip(),
    "quoted": b"> " + PROOF.replace(b"\n", b"\n> "),
    "ANSI": PROOF.decode().encode("cp1252"),
    "pretty in ANSI": written(indent=1, ensure_ascii=False).replace("\n", "\r\n").encode("cp1252"),
    "without the long dash": PROOF.replace("—".encode(), b"?"),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_proof_whose_bytes_can_be_made_again_gets_the_same_verdict(saved):
    assert set(audited(saved, RECEIPT).checks.values()) == {"proved"}
    assert audited(saved, RECEIPT) == audited(PROOF, RECEIPT)


def test_one_whose_letters_were_lost_is_only_altered():
    verdict = audited(PROOF.decode().encode("ascii", "replace"), RECEIPT)
    assert (verdict.checks["log"], verdict.checks["rules"]) == ("failed", "unproved")


REFUSED = {
    "not of one such file": zipped({"1.jsonl": PROOF, "2.jsonl": PROOF}),
    "zip is damaged": zipped({"p.jsonl": PROOF})[:-30],
    "unusual way": zipped({"p.jsonl": PROOF}, zipfile.ZIP_BZIP2),
    "400 times": zipped({"p.jsonl": bytes(2**26)}),
    "not a proof": b"Braaains.\n" * 10**5 + PROOF,
    "first line": b"{\n" * 10**5,
    "cut off": b"```\n" + PROOF[:-40],
}


@pytest.mark.parametrize("why", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(why):
    with pytest.raises(Unreadable, match=why):
        audited(REFUSED[why])


def mail(body, **options):
    message = EmailMessage()
    message.set_content(body, **options)
    message.add_attachment(bytes(range(256)) * 9, maintype="image", subtype="png")
    return message.as_string()


def smiley(at, tag='<img src="/lol.gif" alt="{}" title="Laughing" />'):
    return f"<p>{RECEIPT[:at]}{tag.format(RECEIPT[at : at + 3])}{RECEIPT[at + 3 :]}</p><p>Regards</p>"


THREADS = {
    "a base64 mail": mail(f"Grüße!\n{RECEIPT}", cte="base64"),
    "with CRLF": mail(f"Hi\n{RECEIPT}\nBye", cte="base64").replace("\n", "\r\n"),
    "in UTF-16": mail(RECEIPT, cte="base64", charset="utf-16"),
    "a smiley": smiley(60),
    "an early smiley": smiley(22, "<IMG class=smiley alt=':{}:'>"),
    "a smiley in a base64 mail": mail(smiley(60), cte="base64", subtype="html"),
    "a smiley in a printable mail": mail(smiley(60), cte="quoted-printable", subtype="html"),
    "a smiley in JSON": json.dumps({"post": smiley(60)}),
    "another picture": f'{RECEIPT[:60]}<img alt="Avatar" src="a.png">{RECEIPT[60:]}',
}


@pytest.mark.parametrize("thread", THREADS.values(), ids=THREADS)
def test_a_receipt_is_found_and_nothing_is_called_damaged(thread):
    assert [(one.receipt, one.status) for one in audited(PROOF, thread).receipts] == [(RECEIPT, "matches")]
