"""Makes a file's canonical lines again after an editor, a formatter or a forum has rewritten them.

Reading generously is safe, since the lines that come out must still give the signed root.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tracker.fairness.canonical import canonical
from tracker.fairness.lines import MAX_LINE, Unreadable
from tracker.fairness.parsing import parse_line
from tracker.language.phrases import said

_REWRITTEN = {b'": ': b" ", b', "': b" ", b"\\u": b"\\", b"\\/": b"\\"}
"""What other writers of JSON leave in a line, each with its rarest byte, which is much quicker to look for.

Users' text can hold these too, and such a line comes out the same.
"""
_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[{}]')
_INDENT = " \N{NO-BREAK SPACE}>".encode()
_MAX_DEPTH = 64
_FREE_ASIDE = 2**16
"""Bytes between objects, such as a code fence and a few words."""
_ASIDE_EACH = 16


def canonical_blocks(blocks: Iterable[list[bytes]], opening: bytes) -> Iterator[list[bytes]]:
    """`opening` is the first line, which shows how the file was written. An untouched file is only searched."""
    is_one_a_line = parse_line(opening) is not None
    is_rewritten = not is_one_a_line or _canonical(opening) != opening
    for block in blocks if is_one_a_line else _objects(blocks):
        if is_rewritten:
            yield list(map(_canonical, block))
        elif _looks_rewritten(b"\n".join(block)):
            yield [_canonical(line) if _looks_rewritten(line) else line for line in block]
        else:
            yield block


def _looks_rewritten(text: bytes) -> bool:
    return any(rare in text and sign in text for sign, rare in _REWRITTEN.items()) or not _is_utf8(text)


def _is_utf8(text: bytes) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    return True


def _canonical(line: bytes) -> bytes:
    """A line that holds no object is left as it is, for the audit to name."""
    with suppress(UnicodeError, RecursionError):
        fields = parse_line(line if _is_utf8(line) else line.decode("cp1252").encode())
        return line if fields is None else canonical(fields)
    return line


def _objects(blocks: Iterable[list[bytes]]) -> Iterator[list[bytes]]:
    """Each outermost JSON object as one line, whatever stands between them. No JSON string spans two lines."""
    unfinished, depth, allowance = bytearray(), 0, _FREE_ASIDE
    for block in blocks:
        found = []
        for indented in block:
            line, at = indented.lstrip(_INDENT), 0
            allowance -= not line
            while at < len(line) and allowance >= 0:
                start = at if depth else line.find(b"{", at)
                if start < 0:
                    allowance -= len(line) - at
                    break
                allowance -= start - at
                at, depth = _closed(line, start, depth)
                unfinished += line[start:at]
                if not depth:
                    found.append(bytes(unfinished))
                    unfinished.clear()
                    allowance += _ASIDE_EACH
            if allowance < 0 or depth > _MAX_DEPTH:
                yield found
                return
        if len(unfinished) > MAX_LINE:
            raise Unreadable(
                said("The file has an event of more than {most} MB, which no real log does.", most=MAX_LINE // 2**20)
            )
        yield found


def _closed(line: bytes, start: int, depth: int) -> tuple[int, int]:
    """Where the outermost object ends, or else the line, and how many objects are still open there."""
    for token in _TOKEN.finditer(line, start):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if not depth:
            return token.end(), 0
        if depth > _MAX_DEPTH:
            break
    return len(line), depth
