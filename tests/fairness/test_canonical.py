import json
from types import MappingProxyType

from hypothesis import given, settings
from hypothesis import strategies as st

from tracker.fairness.canonical import canonical, event_line, withheld_line

KEYS = st.text("abcdefgh_", min_size=1)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


@settings(derandomize=True, deadline=None)
@given(st.dictionaries(KEYS, VALUES, max_size=4), st.none() | st.integers(1, 99))
def test_the_quick_writer_agrees_with_the_plain_one(data, fight):
    event = {"n": 7, "kind": "example", "data": data} | ({} if fight is None else {"fight": fight})
    plain = json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()
    assert event_line(7, fight, "example", data) == canonical(event) == plain


def test_tuples_and_read_only_mappings_are_written_as_json():
    assert canonical(MappingProxyType({"b": (1, 2), "a": None})) == b'{"a":null,"b":[1,2]}'


def test_a_withheld_line_is_canonical_too():
    assert withheld_line(57, b"\xab" * 32) == canonical({"withheld": "ab" * 32, "n": 57})
