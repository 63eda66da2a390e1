"""The server's JSON: orjson where it gives the standard library's values, and otherwise the standard library."""

import json
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from tracker.fairness.canonical import canonical

_HAS_ORJSON = find_spec("orjson") is not None  # It has no wheel for some machines.
if _HAS_ORJSON:
    import orjson

_standard = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_LONG_NUMBER = b"0" * 19


def decode(text: bytes) -> Any:
    # orjson would round a whole number past 64 bits.
    if _HAS_ORJSON and _LONG_NUMBER not in text.translate(_AS_ZEROS):
        with suppress(ValueError):
            return orjson.loads(text)
    return json.loads(text)


def encode_sorted(value: object) -> bytes:
    """With sorted keys, and in UTF-8. Not for what is hashed: a float may be spelt otherwise than by `canonical`."""
    if _HAS_ORJSON:
        try:
            return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
        except TypeError:
            pass
    return canonical(value)


def encode(value: object) -> bytes:
    """In ASCII, which no client can read in the wrong character set."""
    return (_HAS_ORJSON and _quickly(value)) or _standard(value).encode()


def _quickly(value: object) -> bytes | None:
    """None for the rare value that only the standard library can write."""
    with suppress(TypeError):  # Such as a named tuple, half a surrogate pair, or a number past 64 bits.
        written = orjson.dumps(value)
        if written.isascii():
            return written
        # Python's escapes are JSON's, but for \x and \U. A backslash of the text's own could be mistaken for them.
        escaped = written.decode().encode("ascii", "backslashreplace")
        if b"\\\\" not in written and b"\\U" not in escaped:
            return escaped.replace(b"\\x", b"\\u00")
    return None
