"""Finding receipts in whatever a player pastes.

A receipt is RECKON1.<first 8 digits of the campaign id>.<number of events>.<base32(root + signature)>. Forums wrap
it, quote it, break it with markup and change its case. Reading it generously is safe: only its signature counts.
"""

import codecs
import html
import re
from base64 import b32decode, b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import HASH_SIZE

_SEAL_LENGTH = 154
# The look-ahead keeps a receipt that was cut short from swallowing the start of the next.
_RECEIPT = re.compile(
    rf"RECKON1\.(?:([0-9A-F]{{8}})\.([0-9]{{1,16}})\.((?:(?!RECKON1)[A-Z2-7]){{{_SEAL_LENGTH}}}))?",
    re.IGNORECASE | re.ASCII,
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,32});")
_MARKUP = re.compile(r"</?[A-Za-z][^<>]{0,400}>|\[/?[A-Za-z]{1,10}(?:=[^\[\]]{0,200})?\]")
# Line breaks and characters as JSON (a Discord export) and quoted-printable (a saved page, an e-mail) spell them.
_ESCAPES = re.compile(r"\\[nrt]|\\u[0-9a-fA-F]{4}|=(?:[C-E][0-9A-F]|[89AB][0-9A-F]|20|0[9AD])")
_SMILEY = re.compile(r"""<img\b[^<>]{0,1000}?\salt=(?:3D)?\\?["']?([^"'<>\\\s]{0,20})[^<>]{0,1000}>""", re.IGNORECASE)
_BASE64 = re.compile(r"(?:^[A-Za-z0-9+/]{60,}+\r?\n)++[A-Za-z0-9+/]*+|^[A-Za-z0-9+/]{200,}+", re.MULTILINE)
_UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOISE = re.compile(r"[^0-9A-Za-z.]+")


@dataclass(frozen=True, slots=True)
class Receipt:
    prefix: str
    size: int
    root: bytes
    signature: bytes

    def checkpoint(self, campaign: str) -> Checkpoint:
        """What this receipt claims of a campaign, whose whole id it does not hold."""
        return Checkpoint(campaign, self.size, self.root, self.signature)

    def __str__(self) -> str:
        return self.checkpoint(self.prefix).receipt()


@dataclass(frozen=True, slots=True)
class Found:
    receipts: tuple[Receipt, ...]
    damaged: tuple[str, ...]
    """The beginnings of what started like a receipt and was not one."""
    guessed: frozenset[Receipt] = frozenset()
    """Those of `receipts` with a picture inside, read with and without its letters. Only a signature tells which."""


def find_receipts(text: str) -> Found:
    """Every distinct receipt in the text, in the order met, and then those in the base64 parts of a mail."""
    found = [_with_smileys(part) for part in (text, *_base64_parts(text))]
    return Found(
        tuple(dict.fromkeys(receipt for one in found for receipt in one.receipts)),
        tuple(dict.fromkeys(start for one in found for start in one.damaged)),
        frozenset(receipt for one in found for receipt in one.guessed),
    )


def _base64_parts(text: str) -> Iterator[str]:
    for run in _BASE64.finditer(text):
        with suppress(ValueError):
            part = b64decode(run[0] + "==")
            if part.startswith(_UTF16) or b"\0" not in part:  # Anything else is a picture, or the like.
                yield pasted_text(part)


def _with_smileys(text: str) -> Found:
    """A forum turns letters such as LOL into a picture, whose `alt` keeps them. Other pictures only get in the way."""
    without = _find(text)
    spelt, pictures = _SMILEY.subn(r"\1", _unfolded(text))
    if not pictures:
        return without
    within = _find(spelt)
    receipts = tuple(dict.fromkeys(within.receipts + without.receipts))
    # A picture within a receipt spoils it in one of the two readings.
    guessed = frozenset(within.receipts) ^ frozenset(without.receipts)
    heads = {(receipt.prefix, str(receipt.size)) for receipt in guessed}
    damaged = (start for start in without.damaged if tuple(start.lower().split(".")[1:3]) not in heads)
    return Found(receipts, tuple(damaged), guessed)


def _find(text: str) -> Found:
    receipts: dict[Receipt, None] = {}
    damaged: dict[str, None] = {}
    # A receipt may stand inside a tag, as in a link, so the text is searched untouched as well.
    for match in _RECEIPT.finditer(text):
        if match[3]:
            receipts[_receipt(match)] = None
    bare = _bare(text)
    for match in _RECEIPT.finditer(bare):
        if match[3]:
            receipts[_receipt(match)] = None
        else:
            damaged[bare[match.start() : match.start() + 28]] = None
    return Found(tuple(receipts), tuple(damaged))


def pasted_text(saved: bytes) -> str:
    """The text of a saved thread, in whichever encoding the browser or editor chose."""
    wide = saved.startswith(_UTF16)
    return saved.decode("utf-16" if wide else "utf-8", errors="replace")


def _unfolded(text: str) -> str:
    text = text.replace("=\r\n", "").replace("=\n", "")
    return text.replace("\\u003c", "<").replace("\\u003e", ">").replace("\\u0026", "&")


def _bare(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", _unfolded(text)))
    return _NOISE.sub("", _ESCAPES.sub("", _MARKUP.sub("", text)))


def _receipt(match: re.Match[str]) -> Receipt:
    seal = b32decode(match[3] + "=" * (-_SEAL_LENGTH % 8), casefold=True)
    return Receipt(match[1].lower(), int(match[2]), seal[:HASH_SIZE], seal[HASH_SIZE:])
