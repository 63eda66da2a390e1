import codecs
import gzip
import io
import json
import tracemalloc
from itertools import chain, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.fairness.canonical import event_line
from tracker.fairness.logfile import Header, LogFile, Unreadable, checkpoint_line, header_line, parse_line

HEADER = header_line("ab" * 16, bytes(32), 2, [b"\1" * 32], 3)
EVENTS = [event_line(n, 3, "narrated", {"text": f"Zoé\u2028ran\x85 🧟 {n}"}) for n in range(2, 3000)]
NOTE = "a note\n\n— signed\n"
CLEAN = b"\n".join([HEADER, *EVENTS, checkpoint_line(NOTE), b""])


class Pieces:
    """A stream that gives what it has, as a pipe or a socket does."""

    def __init__(self, pieces):
        self.pieces = iter(pieces)

    def read(self, _size):
        return next(self.pieces, b"")


def read(saved):
    file = LogFile(io.BytesIO(saved) if isinstance(saved, bytes) else saved)
    return file.header, list(file.lines()), file.note


SAVED = {
    "clean": CLEAN,
    "without a last newline": CLEAN[:-1],
    "by Notepad": codecs.BOM_UTF8 + CLEAN.replace(b"\n", b"\r\n"),
    "with blank lines": b"\n" + CLEAN.replace(b"\n", b"\n \r\n\n"),
    "by PowerShell": CLEAN.decode().replace("\n", "\r\n").encode("utf-16"),
    "as big-endian UTF-16": codecs.BOM_UTF16_BE + CLEAN.decode().encode("utf-16-be"),
    "gzipped": gzip.compress(CLEAN),
    "gzipped in parts": gzip.compress(CLEAN[:1001]) + gzip.compress(CLEAN[1001:]),
    "gzipped after Notepad": gzip.compress(codecs.BOM_UTF8 + CLEAN.replace(b"\n", b"\r\n")),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    expected = (Header("ab" * 16, bytes(32), 2, (b"\1" * 32,), 3), EVENTS, NOTE)
    assert read(saved) == expected
    assert read(Pieces([saved[:1], saved[1:2], *(saved[i : i + 777] for i in range(2, len(saved), 777))])) == expected


def test_the_largest_honest_line_is_read():
    line = event_line(2, 3, "fight_started", {"sheets": "x" * 7_000_000})
    assert read(b"\n".join([HEADER, line, checkpoint_line(NOTE)]))[1] == [line]


REFUSED = {
    "empty": (b"", "empty"),
    "a web page": (b"<!doctype html>\n<p>Log in</p>", "not a proof"),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0", "not a proof"),
    "deep nesting": (b"[" * 100_000, "not a proof"),
    "a later format": (CLEAN.replace(b"log/1", b"log/3"), "reckon-log/3.*needs a newer release"),
    "only a header": (HEADER, "cut off"),
    "cut off": (CLEAN[:5000], "cut off"),
    "cut off in gzip": (gzip.compress(CLEAN)[:-5], "cut off"),
    "damaged gzip": (gzip.compress(CLEAN)[:-8] + bytes(8), "damaged"),
    "cut off in UTF-16": (CLEAN.decode().encode("utf-16")[:-1], "cut off"),
}


@pytest.mark.parametrize(("saved", "said"), REFUSED.values(), ids=REFUSED)
def test_a_damaged_or_foreign_file_gets_a_plain_message(saved, said):
    with pytest.raises(Unreadable, match=said):
        read(saved)


@pytest.mark.parametrize("field", ["campaign", "key", "first", "frontier", "fight"])
@pytest.mark.parametrize("value", [True, -1, "zz", [1], 2**60])
def test_a_damaged_header_names_its_field(field, value):
    with pytest.raises(Unreadable, match=f"its {field} is"):
        read(json.dumps(json.loads(HEADER) | {field: value}).encode())


@pytest.mark.parametrize(
    ("filling", "said"),
    [(b"x", "line of more than"), (b"\n", "blank lines"), (b" " * 2**20 + b"x\n", "unpacks to")],
    ids=["one line", "blank lines", "padded lines"],
)
def test_an_endless_gzip_bomb_is_refused_in_bounded_memory(filling, said):
    bomb = gzip.compress(filling * (2**22 // len(filling)))
    tracemalloc.start()
    try:
        with pytest.raises(Unreadable, match=said):
            read(Pieces(chain([gzip.compress(HEADER + b"\n")], repeat(bomb))))
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "line",
    [b"[]", b'{"a":1.0}', b'{"a":NaN}', b'{"a":"\xff"}', b'{"a":' * 50_000, b'{"a":[' + b"[]," * 10**6 + b"0]}"],
    ids=["a list", "a fraction", "not a number", "not UTF-8", "deep", "wide"],
)
def test_a_line_that_no_event_could_be_is_not_parsed(line):
    assert parse_line(line) is None


SHORT = b"\n".join([HEADER, *EVENTS[:3], checkpoint_line(NOTE)])


@settings(derandomize=True, deadline=None, max_examples=600)
@given(
    st.sampled_from([SHORT, gzip.compress(SHORT, mtime=0), SHORT.decode().encode("utf-16")]),
    st.lists(st.tuples(st.integers(0, 1200), st.integers(0, 20), st.binary(max_size=8)), max_size=4),
)
def test_any_damage_is_read_or_refused(saved, edits):
    for at, length, put in edits:
        at %= len(saved) + 1
        saved = saved[:at] + put + saved[at + length :]
    try:
        header, lines, _ = read(saved)
    except Unreadable as refusal:
        assert str(refusal).endswith(".")
    else:
        assert header.first >= 1
        assert all(line and b"\n" not in line for line in lines)
