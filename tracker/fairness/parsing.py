"""Parses one line of a stranger's file, within limits."""

import json
from typing import Any

MAX_VALUES = 1_000_000
"""In one line, counted by its brackets and commas. Each costs far more memory parsed than written."""


def _not_an_integer(text: str) -> None:
    raise ValueError(f"{text[:20]} is not a whole number")


_decode = json.JSONDecoder(parse_float=_not_an_integer, parse_constant=_not_an_integer).decode


def parse_line(line: bytes) -> dict[str, Any] | None:
    """The JSON object on a line from a stranger's file, or None if it holds anything else."""
    if len(line) > MAX_VALUES and sum(map(line.count, b"[{,")) > MAX_VALUES:
        return None
    try:
        value = _decode(line.decode())
    except (ValueError, RecursionError):
        return None
    return value if type(value) is dict else None
