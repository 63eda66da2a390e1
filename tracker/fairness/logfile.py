"""The `reckon-log` file: JSON Lines, optionally gzipped.

{"campaign": id, "fight": number or null, "first": n, "format": "reckon-log/1", "frontier": [hex], "key": hex}
every event from `first` on, as its canonical bytes, or {"n": n, "withheld": leaf hash}
{"checkpoint": signed note, "consistency": proofs for receipts from outside the file, if any were asked for}
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, TypeVar

from tracker.fairness.canonical import canonical
from tracker.fairness.hashing import HASH_SIZE, from_hex
from tracker.fairness.lineage import Lineage
from tracker.fairness.lines import Readable, Unreadable, read_lines
from tracker.fairness.merkle import Frontier
from tracker.fairness.parsing import MAX_VALUES, parse_line
from tracker.fairness.reformatted import canonical_blocks
from tracker.language.phrases import said

__all__ = ["FORMATS", "MAX_VALUES", "Header", "LogFile", "Unreadable", "checkpoint_line", "header_line", "parse_line"]

T = TypeVar("T")

FORMATS = ("reckon-log/1", "reckon-log/2")
"""They are read alike. The second marks a file with events that release 1.0.0 does not know."""
MAX_NUMBER = 2**53 - 1
_DASH = re.compile(r"\n\S{1,3} (?=reckon/)")
"""A note's long dash, as an encoding without one has spelt it."""


def header_line(
    campaign: str,
    key: bytes,
    first: int,
    frontier: Frontier | Sequence[bytes],
    fight: int | None,
    format: str = FORMATS[0],
    lineage: Lineage | None = None,
) -> bytes:
    roots = frontier.roots if isinstance(frontier, Frontier) else frontier
    return canonical(
        {
            "format": format,
            "campaign": campaign,
            "key": key.hex(),
            "first": first,
            "frontier": [root.hex() for root in roots],
            "fight": fight,
            **({"lineage": lineage.dump()} if lineage else {}),
        }
    )


def checkpoint_line(note: str, consistency: dict[str, Any] | None = None) -> bytes:
    return canonical({"checkpoint": note} | ({"consistency": consistency} if consistency else {}))


@dataclass(frozen=True, slots=True)
class Header:
    campaign: str
    key: bytes
    first: int
    frontier: tuple[bytes, ...]
    fight: int | None
    """The fight that this file is the proof of; None in an export."""
    lineage: Lineage = field(default_factory=Lineage)


def _counting_number(value: object) -> int:
    if type(value) is not int or not 1 <= value <= MAX_NUMBER:
        raise ValueError("not a number from 1 up")
    return value


def _parse_header(line: bytes) -> Header:
    fields = parse_line(line) or {}
    found = fields.get("format")
    if found not in FORMATS:
        if isinstance(found, str) and found.startswith("reckon-log/"):
            raise Unreadable(
                said("This file is in the format {found}, which needs a newer release.", found=repr(found[:30]))
            )
        raise Unreadable(said("This is not a proof or an export: its first line is not a reckon-log header."))
    return Header(
        campaign=_field(fields, "campaign", lambda text: from_hex(text, 16).hex()),
        key=_field(fields, "key", lambda text: from_hex(text, HASH_SIZE)),
        first=_field(fields, "first", _counting_number),
        frontier=_field(fields, "frontier", lambda roots: tuple(from_hex(root, HASH_SIZE) for root in roots)),
        fight=_field(fields, "fight", lambda number: None if number is None else _counting_number(number)),
        lineage=_field(fields, "lineage", Lineage.read) if "lineage" in fields else Lineage(),
    )


def _field(fields: dict[str, Any], name: str, read: Callable[[Any], T]) -> T:
    try:
        return read(fields[name])
    except (KeyError, TypeError, ValueError):
        raise Unreadable(said("The file's header is damaged: its {name} is missing or malformed.", name=name)) from None


class LogFile:
    """Reads a file once, from start to end, in bounded memory. Raises Unreadable; checks no hash or signature."""

    def __init__(self, stream: Readable) -> None:
        saved = read_lines(stream)
        if not (start := next(saved, [])):
            raise Unreadable(said("The file is empty."))
        self._blocks = filter(None, canonical_blocks(chain([start], saved), start[0]))
        self._opening = next(self._blocks, [b""])
        self.header = _parse_header(self._opening.pop(0))
        self.note = ""
        """The closing checkpoint, once every line has been read."""
        self.consistency: object = None
        """The consistency proofs on its line, unchecked."""

    def blocks(self) -> Iterator[list[bytes]]:
        """The lines between the header and the checkpoint, some at a time."""
        held: list[bytes] = []
        for block in chain([self._opening], self._blocks):
            # Any line may prove to be the last, so one is always held back.
            lines = held + block
            held = lines[-1:]
            if len(lines) > 1:
                yield lines[:-1]
        closing = parse_line(b"".join(held)) or {}
        note = closing.get("checkpoint")
        if not isinstance(note, str):
            raise Unreadable(said("The file is cut off: its last line is missing. Download it again."))
        self.note, self.consistency = _DASH.sub("\n— ", note), closing.get("consistency")

    def lines(self) -> Iterator[bytes]:
        return chain.from_iterable(self.blocks())
