"""Files that the campaign did not sign, and files that are no logs at all."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.audit.forger import Forger
from tests.audit.stories import Story, audited
from tests.audit.tables import fought
from tracker.audit import Unreadable
from tracker.audit.report import report
from tracker.fairness.checkpoint import Checkpoint
from tracker.fairness.logfile import checkpoint_line

GAME, OTHER = fought(), fought(seed=1)
HEADER, *EVENTS, CHECKPOINT = GAME.file(1).splitlines()
RECEIPT = GAME.checkpoint().receipt()


def header(**fields):
    return json.dumps(json.loads(HEADER) | fields).encode()


def badly_signed():
    true = GAME.checkpoint()
    note = Checkpoint.signed(true.campaign, true.size, true.root, OTHER.signer.sign).note(GAME.signer.public_key)
    return checkpoint_line(note)


ALTERED = {
    "an edited line": [HEADER, *(line.replace(b"Dawn", b"Dusk") for line in EVENTS), CHECKPOINT],
    "a lost line": [HEADER, *EVENTS[:5], *EVENTS[6:], CHECKPOINT],
    "a lost command": [HEADER, *EVENTS[:-4], CHECKPOINT],
    "deep nesting": [HEADER, b'{"data":' * 100_000, *EVENTS[1:], CHECKPOINT],
    "two files in one": [HEADER, *EVENTS, CHECKPOINT] * 2,
    "another key": [header(key=OTHER.signer.public_key.hex()), *EVENTS, CHECKPOINT],
    "another id": [header(campaign=OTHER.signer.campaign), *EVENTS, CHECKPOINT],
    "no frontier": [header(frontier=[]), *EVENTS, CHECKPOINT],
    "an export's header": [header(fight=None), *EVENTS, CHECKPOINT],
    "another's checkpoint": [HEADER, *EVENTS, OTHER.file(1).splitlines()[-1]],
    "another's signature": [HEADER, *EVENTS, badly_signed()],
    "no note": [HEADER, *EVENTS, checkpoint_line("\n\n")],
}


@pytest.mark.parametrize("lines", ALTERED.values(), ids=ALTERED)
def test_an_altered_file_fails_log_and_is_no_evidence_either_way(lines):
    verdict = audited(b"\n".join(lines), RECEIPT)
    assert (verdict.checks["log"], verdict.checks["history"]) == ("failed", "unproved")
    assert "proved" not in verdict.checks.values()


def test_a_file_saved_on_windows_and_gzipped_gets_the_same_verdict():
    saved = gzip.compress(GAME.file(1).decode().replace("\n", "\r\n\r\n").encode("utf-16"))
    assert audited(saved, RECEIPT) == audited(GAME.file(1), RECEIPT)


def test_reading_stops_at_the_first_line_that_is_out_of_place():
    read = []
    verdict = audited(gzip.compress(HEADER + b"\n" + b"{}\n" * 10**7), progress=read.append)
    assert verdict.checks["log"] == "failed"
    assert max(read) == 1


def test_a_proof_of_a_fight_that_is_not_in_it_proves_nothing():
    assert audited(b"\n".join([header(fight=7), *EVENTS, CHECKPOINT])).checks["log"] == "failed"


STORIES = [Story(rules, "sealed", 2).play(40) for rules in ("horde", "d20")]
FORGERS = [Forger(game, fight, member="m2") for game in STORIES for fight in (None, 1)]
ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(0, 9)
    | st.sampled_from(["", "c1", "e1", "m1", "\x1b[2J", "é"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["who", "n", "data"]), inner),
    max_leaves=4,
)


def spoil(value, steps, put):
    if not steps or not value or not isinstance(value, dict | list):
        return put
    copy = value.copy()
    name = sorted(value)[steps[0] % len(value)] if isinstance(value, dict) else steps[0] % len(value)
    copy[name] = spoil(value[name], steps[1:], put)
    return copy


def answered(file):
    try:
        verdict = audited(file)
    except Unreadable as refusal:
        return str(refusal)
    assert verdict.ok == (not verdict.problems)
    assert json.loads("".join(verdict.json_pieces())) == verdict.as_json()
    return "".join(report(verdict))


@settings(max_examples=400)
@given(st.sampled_from(FORGERS), st.integers(0, 999), st.lists(st.integers(0, 30), max_size=5), ANYTHING)
def test_any_value_anywhere_gets_a_verdict_in_printable_words(forger, index, steps, put):
    index %= len(forger.events)
    event = forger.events[index]
    if "data" in event:
        spoilt = {**event, "data": spoil(event["data"], steps, put)} if steps else {**event, "fight": put}
        assert answered(forger.replaced(index, spoilt)).isprintable()


@settings(max_examples=300)
@given(st.sampled_from(FORGERS), st.integers(0, 10**6), st.integers(0, 9), st.binary(max_size=6) | st.just(b"\\ud800"))
def test_any_bytes_anywhere_get_a_verdict_or_a_refusal(forger, at, length, put):
    at %= len(forger.honest)
    assert answered(forger.honest[:at] + put + forger.honest[at + length :]).encode()
