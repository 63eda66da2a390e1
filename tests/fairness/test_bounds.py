"""How much padding, packing and nesting a stranger's file may have."""

import gzip
import io
import zipfile

import pytest

from tests.fairness.test_saved_files import zipped
from tracker.fairness import lines, reformatted
from tracker.fairness.lines import Unreadable, read_lines

MB = 2**20


def lines_of(saved):
    return [line for block in read_lines(io.BytesIO(saved)) for line in block]


def objects_in(*saved):
    return [line for block in reformatted.canonical_blocks([list(saved)], saved[0]) for line in block]


def test_a_zip_may_be_as_large_as_the_limit_and_no_larger(monkeypatch):
    def of_size(size):
        packing = len(zipped({"p": b""}, zipfile.ZIP_STORED))
        return zipped({"p": b"x" * (size - packing)}, zipfile.ZIP_STORED)

    monkeypatch.setattr(lines, "MAX_ZIP", MB)
    assert len(lines_of(of_size(MB))) == 1
    with pytest.raises(Unreadable, match="can be 1 MB at most"):
        lines_of(of_size(MB + 1))


def test_a_zipped_folder_is_not_taken_for_a_second_file():
    assert lines_of(zipped({"saved/": "", "saved/proof": "x"})) == [b"x"]


@pytest.mark.parametrize(
    ("saved", "weight"),
    [
        (gzip.compress(b"x" * 300_000), 300_000),
        (zipped({"p": b"x" * 300_000}), 300_000),
        (zipped({"p": gzip.compress(b"x" * 20_000, compresslevel=0)}), 200 * 20_023),
    ],
    ids=["gzip", "zip", "a gzip in a zip counts 200 times"],
)
def test_a_file_may_unpack_to_400_times_its_size_beyond_what_is_free(monkeypatch, saved, weight):
    # A gzip's size is counted as it is read, so only its last piece is held to the whole.
    monkeypatch.setattr(lines, "_CHUNK", MB)
    monkeypatch.setattr(lines, "_FREE_EXPANSION", weight - 400 * len(saved))
    assert len(lines_of(saved)) == 1
    monkeypatch.setattr(lines, "_FREE_EXPANSION", weight - 400 * len(saved) - 1)
    with pytest.raises(Unreadable, match="over 400 times"):
        lines_of(saved)


def test_the_start_of_a_file_is_given_before_its_end_is_read():
    stream = io.BytesIO(b"a line\n" * 100_000)
    assert next(read_lines(stream))[0] == b"a line"
    assert stream.tell() < 100_000


def test_a_line_or_an_event_that_is_too_long_is_refused_with_the_limit(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", MB)
    monkeypatch.setattr(reformatted, "MAX_LINE", MB)
    with pytest.raises(Unreadable, match="line of more than 1 MB"):
        lines_of(b"x" * (MB + 1))
    assert objects_in(b"{", b"x" * (MB - 1)) == []
    with pytest.raises(Unreadable, match="event of more than 1 MB"):
        objects_in(b"{", b"x" * MB)


ASIDES = {
    "before an object": lambda size: [b"x" * size + b'{"b":2}'],
    "on a line of their own": lambda size: [b"x" * size, b'{"b":2}'],
    "as empty quotations": lambda size: [b"x" * (size - 3), b">", b">", b">", b'{"b":2}'],
}


@pytest.mark.parametrize("aside", ASIDES.values(), ids=ASIDES)
def test_words_between_objects_may_take_64_kb_and_16_bytes_for_each_object(aside):
    allowed = 2**16 + 16 - len(b"Hi Bye")
    assert objects_in(b'Hi {"a":1}Bye', *aside(allowed), b'{"c":3}') == [b'{"a":1}', b'{"b":2}', b'{"c":3}']
    assert b'{"c":3}' not in objects_in(b'Hi {"a":1}Bye', *aside(allowed + 17), b'{"c":3}')


def test_reading_stops_at_objects_that_are_nested_more_than_64_deep():
    def nested(depth):
        return b'{"a":' * depth + b"1" + b"}" * depth

    assert objects_in(b"```", nested(1), nested(64), nested(2)) == [nested(1), nested(64), nested(2)]
    assert objects_in(b"```", nested(1), b'{"a":' * 64, b"1" + b"}" * 64) == [nested(1), nested(64)]
    assert objects_in(b"```", nested(1), nested(65), b"}" * 65, nested(2)) == [nested(1)]


def test_a_rewritten_line_among_untouched_ones_is_made_again_and_one_that_is_no_object_is_kept():
    assert objects_in(b'{"a":1}', b'{"b": 2}', b'["b", "c"]') == [b'{"a":1}', b'{"b":2}', b'["b", "c"]']
    assert objects_in(b'{"a":1}', '{"b":"é"}'.encode("cp1252")) == [b'{"a":1}', '{"b":"é"}'.encode()]
    assert objects_in(b'{"b":1,"a":1}', b'{"d":1,"c":1}') == [b'{"a":1,"b":1}', b'{"c":1,"d":1}']
