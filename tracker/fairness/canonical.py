"""Canonical bytes: JSON with sorted keys, no spaces and non-ASCII text left as it is, in UTF-8.

The writers trust their input, since the rules validate every value on entry.
"""

import json
import json.encoder
from collections.abc import Callable, Iterable, Mapping
from json.encoder import encode_basestring

_Encoder = Callable[[object, int], Iterable[str]]


def _as_dict(value: object) -> dict[object, object]:
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} has no canonical form")


def _build_encoder() -> _Encoder:
    # json.dumps builds its C encoder anew for every call, which costs more than encoding a small event.
    make = getattr(json.encoder, "c_make_encoder", None)
    if make is not None:
        encoder: _Encoder = make(None, _as_dict, encode_basestring, None, ":", ",", True, False, False)
        return encoder
    plain = json.JSONEncoder(
        sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False, default=_as_dict
    )
    return lambda value, _depth: plain.iterencode(value)


_encode = _build_encoder()
_join = "".join


def canonical(value: object) -> bytes:
    return _join(_encode(value, 0)).encode()


def event_line(n: int, fight: int | None, kind: str, data: Mapping[str, object]) -> bytes:
    body = _join(_encode(data, 0))
    if fight is None:
        return f'{{"data":{body},"kind":{encode_basestring(kind)},"n":{n}}}'.encode()
    return f'{{"data":{body},"fight":{fight},"kind":{encode_basestring(kind)},"n":{n}}}'.encode()


def withheld_line(n: int, leaf: bytes) -> bytes:
    """What stands in a file for an event that its reader may not see."""
    return f'{{"n":{n},"withheld":"{leaf.hex()}"}}'.encode()
