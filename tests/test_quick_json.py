import json
from collections import Counter

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tracker import quick_json
from tracker.fairness.canonical import canonical
from tracker.language.phrases import said
from tracker.store import Head

TEXT = st.text(st.sampled_from('\\xUu"\n\x00\x7f\xe8\u0141\u2028\ud800\U0001f9df0e8')) | st.text()
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=5,
)


@given(VALUES)
@example("\\xe8 \xe8")
@example([Head(3, False), 2**70, {1: 2}])
@example({"name": "Inès Łódź", "message": said("Is required."), "pair": (1, 2), "counts": Counter("aab")})
def test_a_reply_is_ascii_and_reads_as_the_standard_librarys_would(value):
    written = quick_json.encode(value)
    assert written.isascii()
    assert json.loads(written) == json.loads(json.dumps(value))


@given(VALUES)
@example([2**64, -(2**63) - 1, 10**30 + 1, "\ud800"])
@example({"n": 2**64 + 1})
def test_every_value_is_read_exactly(value):
    text = json.dumps(value).encode()
    assert repr(quick_json.decode(text)) == repr(json.loads(text))


@pytest.mark.parametrize("value", [{"b": "Inès\n", "a": (1, None)}, {"b": Head(3, False), "a": {2: 2**70, 1: 0}}])
def test_sorted_json_is_canonical(value):
    assert quick_json.encode_sorted(value) == canonical(value)


@pytest.mark.parametrize("has_orjson", {False, quick_json._HAS_ORJSON})
def test_the_bytes_are_the_same_with_orjson_and_without(monkeypatch, has_orjson):
    monkeypatch.setattr(quick_json, "_HAS_ORJSON", has_orjson)
    assert quick_json.encode({"name": "Inès Ł", "n": [1, None]}) == b'{"name":"In\\u00e8s \\u0141","n":[1,null]}'
