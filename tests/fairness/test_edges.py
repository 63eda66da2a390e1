"""What the formats accept and refuse at their edges."""

import gzip
import io
import json
import quopri
from base64 import b64decode, b64encode
from hashlib import sha256

import pytest

from tests.fairness.test_logfile import HEADER, read
from tests.fairness.test_merkle import LEAVES, subtree
from tests.fairness.test_receipts import CHECKPOINT, LATER, RECEIPT, SIGNER, broken
from tracker.fairness import beacon, canonical, dice, lines, logfile, parsing
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.hashing import from_hex
from tracker.fairness.lines import Joined, Unreadable, read_lines
from tracker.fairness.logfile import checkpoint_line, header_line
from tracker.fairness.merkle import Frontier, consistency_proof, is_consistent
from tracker.fairness.public_keys import is_weak
from tracker.fairness.receipts import find_receipts, pasted_text
from tracker.fairness.statements import statement_message

NOTE = CHECKPOINT.note(SIGNER.public_key)
STAMP = NOTE.split()[-1]


@pytest.mark.parametrize(("seconds", "fixed"), [(-99, 2), (0, 3), (2, 3), (3, 4), (299, 102)])
def test_a_command_fixes_the_round_two_past_the_newest(seconds, fixed):
    assert beacon.round_for(1692803367 + seconds) == fixed


def test_a_round_has_its_time_and_its_message():
    assert [beacon.round_time(r) for r in (1, 101)] == [1692803367, 1692803667]
    assert beacon.round_message(258) == sha256(b"\0\0\0\0\0\0\1\2").digest()


@pytest.mark.parametrize("has_c_encoder", [True, False])
def test_canonical_bytes_are_the_same_on_a_python_without_the_c_encoder(monkeypatch, has_c_encoder):
    if not has_c_encoder:
        monkeypatch.setattr(json.encoder, "c_make_encoder", None)
    monkeypatch.setattr(canonical, "_encode", canonical._build_encoder())
    assert canonical.canonical({"b": [1, "é"], "a": None}) == '{"a":null,"b":[1,"é"]}'.encode()
    for value in ({1, 2}, float("nan"), {(1, 2): 3}):
        with pytest.raises((TypeError, ValueError)):
            canonical.canonical(value)


def test_a_chain_has_4096_throws_and_a_seed_of_32_bytes():
    chain = dice.chain(bytes(32))
    assert (len(chain), chain[4096]) == (4097, bytes(32))
    with pytest.raises(ValueError, match="32 bytes"):
        dice.chain(bytes(31))


@pytest.mark.parametrize("text", ["ABCD", "ab cd", "ab", "abcdef", None, 12])
def test_hex_has_one_spelling(text):
    assert from_hex("abcd", 2) == from_hex("abcd") == b"\xab\xcd"
    with pytest.raises(ValueError, match=r"^not "):
        from_hex(text, 2)


@pytest.mark.parametrize(
    ("note", "said"),
    [
        (NOTE[:-1], "not a signed note"),
        (NOTE.replace("\n\n", "\n"), "not a signed note"),
        (NOTE.replace(STAMP, b64encode(bytes(4) + CHECKPOINT.signature).decode()), "no signature"),
        (NOTE.replace(STAMP, b64encode(b64decode(STAMP)[:-1]).decode()), "no signature"),
        (NOTE.replace(STAMP, f"!{STAMP}"), "base64"),
    ],
    ids=["no last newline", "no gap", "another key's hash", "a short signature", "not base64"],
)
def test_a_note_says_what_is_wrong_with_it(note, said):
    with pytest.raises(ValueError, match=said):
        Checkpoint.parse(note, SIGNER.public_key)


def test_every_log_extends_the_empty_one_and_itself():
    empty, root = subtree(0, 0), subtree(0, 5)
    assert consistency_proof(0, 5, subtree) == consistency_proof(5, 5, subtree) == []
    assert is_consistent(0, empty, 5, root, [])
    assert is_consistent(5, root, 5, root, [])
    assert not is_consistent(0, root, 5, root, [])
    assert not is_consistent(0, empty, 5, root, [root])


def test_bytes_cannot_be_moved_from_a_hash_of_a_proof_to_its_neighbour():
    left, right = LEAVES[:2]
    assert not is_consistent(1, left + right[:1], 2, subtree(0, 2), [right[1:]])


def test_frontiers_are_equal_by_size_and_roots():
    tree = Frontier(3, LEAVES[:2])
    assert tree == Frontier(3, LEAVES[:2])
    assert all(tree != other for other in (Frontier(5, LEAVES[:2]), Frontier(3, LEAVES[1:3]), LEAVES[:2]))
    assert header_line("", b"", 4, tree, None) == header_line("", b"", 4, LEAVES[:2], None)


def test_a_line_may_be_as_long_as_the_limit_and_no_longer(monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE", 10)
    assert list(read_lines(io.BytesIO(b"x" * 10))) == [[b"x" * 10]]
    with pytest.raises(Unreadable, match="line of more than"):
        list(read_lines(io.BytesIO(b"x" * 11)))


def test_each_line_earns_eight_blank_ones(monkeypatch):
    monkeypatch.setattr(lines, "_FREE_BLANK_LINES", 0)
    saved = b"x\nx\n" + b"\n" * 15  # and the empty one after the last LF
    assert list(read_lines(io.BytesIO(saved))) == [[b"x", b"x"]]
    with pytest.raises(Unreadable, match="blank lines"):
        list(read_lines(io.BytesIO(saved + b"\n")))


def test_a_log_that_shrinks_as_logs_do_may_unpack_to_any_size(monkeypatch):
    monkeypatch.setattr(lines, "_FREE_EXPANSION", 0)
    events = [b'{"data":{},"kind":"x","n":%d}' % n for n in range(5_000)]
    assert read(gzip.compress(b"\n".join([HEADER, *events, checkpoint_line(NOTE)])))[1] == events


def test_a_file_that_is_never_written_takes_no_line_before_it_is_needed():
    source = iter([b"abc", b"def", b"ghi", b"jkl"])
    stream = Joined(source)
    assert [stream.read(size) for size in (4, 5)] == [b"abc\n", b"def\ng"]
    assert stream.read(3) == b"hi\n"
    assert list(source) == [b"jkl"]


def test_numbers_in_a_header_stay_below_two_to_the_53():
    def first(n):
        return read(header_line("ab" * 16, bytes(32), n, [], 1) + b"\n" + checkpoint_line(NOTE))[0].first

    assert first(2**53 - 1) == 2**53 - 1
    with pytest.raises(Unreadable, match="its first is"):
        first(2**53)


def test_another_programs_format_is_not_taken_for_a_later_one_of_ours():
    with pytest.raises(Unreadable, match="not a proof"):
        read(b'{"format":"geojson"}')


ESCAPED = {
    "a soft break before digits": RECEIPT.replace(".412.", ".41=\n2.").replace("RECKON1.", "RECKON1.=\n"),
    "soft breaks with CRLF": quopri.encodestring(broken("\u00ad", 7).encode()).decode().replace("\n", "\r\n"),
    "a soft break within an escape": broken("=C=\n2=A=\r\nD"),
    "tags and entities in JSON": broken("\\u003cbr\\u003e\\u0026shy;"),
}


@pytest.mark.parametrize("text", ESCAPED.values(), ids=ESCAPED)
def test_a_receipt_is_found_under_two_layers_of_escapes(text):
    assert [str(receipt) for receipt in find_receipts(text).receipts] == [RECEIPT]


def test_a_long_text_is_parsed_where_as_many_values_are_not(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_VALUES", 3)
    assert logfile.parse_line(b'{"a":["a long text",1]}') == {"a": ["a long text", 1]}
    assert logfile.parse_line(b'{"a":[1,2,3]}') is None


def test_a_saved_thread_in_utf_16_is_read_as_text():
    assert pasted_text("Zoé".encode("utf-16")) == "Zoé"


def test_a_tree_has_no_negative_size():
    with pytest.raises(ValueError, match="cannot cover -1"):
        Frontier(-1, LEAVES[:1])


def test_a_list_of_pairs_in_disguise_has_no_canonical_form():
    with pytest.raises(TypeError, match="frozenset has no canonical form"):
        canonical.canonical(frozenset({("a", 1)}))


def test_a_short_link_follows_nothing_even_if_it_hashes_right():
    assert not dice.follows(b"short", sha256(b"reckon/v1/link\0\0\0\0\x20short").digest())


def test_a_key_is_weak_in_a_second_spelling_of_zero():
    assert is_weak((2**255 - 19).to_bytes(32, "little"))


def test_a_statement_names_a_fight_only_if_it_is_addressed_to_one():
    def stated(fight):
        return statement_message("ab", "m2", "pass", fight, {}, 7, "cd").removeprefix(b"reckon/v1/statement\0")[4:]

    assert stated(None) == b'{"by":"m2","campaign":"ab","command":"pass","root":"cd","sent":{},"size":7}'
    assert json.loads(stated(3))["fight"] == 3


def test_a_picture_in_a_mail_is_not_searched_for_receipts():
    assert find_receipts(b64encode(b"\x89PNG\0" + RECEIPT.encode()).decode()).receipts == ()


def test_a_receipt_that_a_smiley_cut_short_is_whole_and_another_is_still_damaged():
    found = find_receipts(f'{RECEIPT[:60]}<img alt="{RECEIPT[60:63]}">{RECEIPT[63:]}. {LATER[:90]}.')
    assert ([str(receipt) for receipt in found.receipts], found.damaged) == ([RECEIPT], (LATER[:28],))
