"""What a file or a receipt may be wrapped in, one layer at a time."""

import codecs
import gzip
import io
import json
import zlib

import pytest

from tests.fairness.test_receipts import RECEIPT, broken
from tracker.fairness import parsing
from tracker.fairness.lines import Joined, Unreadable, read_lines
from tracker.fairness.receipts import find_receipts
from tracker.fairness.reformatted import canonical_blocks


def lines_of(saved):
    return [line for block in read_lines(io.BytesIO(saved)) for line in block]


def test_a_byte_order_mark_is_no_part_of_the_first_line():
    assert lines_of(codecs.BOM_UTF8 + b"one\ntwo") == [b"one", b"two"]


def test_only_gzip_may_follow_gzip():
    assert lines_of(gzip.compress(b"one\n") + gzip.compress(b"two\n")) == [b"one", b"two"]
    with pytest.raises(Unreadable, match="damaged"):
        lines_of(gzip.compress(b"one\n") + zlib.compress(b"two\n"))


def test_a_line_with_its_ending_can_fill_a_read():
    lines = iter([b"one", b"two"])
    assert (Joined(lines).read(4), list(lines)) == (b"one\n", [b"two"])


def test_no_letter_counts_as_a_value(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_VALUES", 1)
    text = "".join(filter(str.isalnum, map(chr, range(128))))
    assert parsing.parse_line(json.dumps({"a": text}).encode()) == {"a": text}


PICTURE = f'\\u003cimg alt="{RECEIPT[60:63]}"\\u003e'


@pytest.mark.parametrize(
    "text",
    [broken("&lt;br&gt;"), broken("\\n"), RECEIPT[:60] + PICTURE + RECEIPT[63:]],
    ids=["a tag in entities", "a line break in JSON", "a smiley in escaped JSON"],
)
def test_a_receipt_is_found_around_escaped_markup(text):
    assert RECEIPT in map(str, find_receipts(text).receipts)


@pytest.mark.parametrize("aside", [[b">"] * 70_000, [b"x" * 70_000 + b'{"b":2}{"c":3}']], ids=["quotes", "words"])
def test_nothing_is_read_after_too_much_that_is_no_object(aside):
    blocks = iter([[b"```", b'{"a":1}'], [*aside, b'{"c":3}'], [b"unread"]])
    assert b'{"c":3}' not in [line for block in canonical_blocks(blocks, b"```") for line in block]
    assert list(blocks) == [[b"unread"]]


def test_a_long_object_is_not_counted_among_the_words_after_it():
    objects = [b'{"a":"%b"}' % (b"x" * 70_000), b'{"b":2}', b'{"c":3}']
    line = b"[%b]" % b",".join(objects)
    assert list(canonical_blocks([[line]], line)) == [objects]
