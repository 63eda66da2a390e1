"""The lines of a file as people really save it: zipped, gzipped or not, with a BOM, CRLF, blank lines, or in UTF-16.

The file may come from a cheat, so no step holds more than one bounded line, and padding is refused early.
"""

import codecs
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Protocol

from tracker.language.phrases import said

MAX_LINE = 8 * 2**20
"""The longest that the rules allow is an import of a thousand d20 characters who each carry all that they can."""
MAX_EXPANSION = 400
"""Logs shrink about tenfold under gzip, and a bomb a thousandfold."""

MAX_ZIP = 256 * 2**20
"""A zip is read from its end, so it is first copied whole."""

_CHUNK = 2**16
_ENDINGS = (".jsonl", ".jsonl.gz", ".jsonl.txt", ".json")
_FREE_EXPANSION = 32 * 2**20
_FREE_BLANK_LINES = 100_000
_BLANK_LINES_EACH = 8


class Unreadable(Exception):
    """Not a readable file of ours. The message is a sentence for a player, and accuses nobody."""


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_lines(stream: Readable) -> Iterator[list[bytes]]:
    """The lines that are not blank, as UTF-8 without their endings, some at a time. Only LF ends a line."""
    start, chunks = _peek(iter(lambda: stream.read(_CHUNK), b""))
    if start.startswith(b"PK\x03"):
        start, chunks = _peek(_unzip(chunks))
    if start.startswith(b"\x1f\x8b"):
        start, chunks = _peek(_gunzip(chunks))
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        start, chunks = _peek(_from_utf16(chunks))
    if start.startswith(codecs.BOM_UTF8):
        chunks = chain([next(chunks).removeprefix(codecs.BOM_UTF8)], chunks)
    return _split(chunks)


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    start = b""
    for chunk in chunks:
        start += chunk
        if len(start) >= len(codecs.BOM_UTF8):
            break
    return start, chain([start], chunks)


def _unzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    # Few files are zipped, and these imports would slow every start.
    import tempfile
    import zipfile

    with tempfile.SpooledTemporaryFile(MAX_LINE) as copy:
        for chunk in chunks:
            copy.write(chunk)
            if copy.tell() > MAX_ZIP:
                raise Unreadable(said("A zip can be {most} MB at most. Unpack it first.", most=MAX_ZIP // 2**20))
        packed = copy.tell()
        try:
            with zipfile.ZipFile(copy) as archive:
                entry = archive.getinfo(_the_log_among(archive.namelist()))
                # The other methods cannot be unpacked a bounded piece at a time.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError
                with archive.open(entry) as member:
                    # A gzip within has its own allowance, which must not multiply with this one.
                    is_gzip = member.peek(2).startswith(b"\x1f\x8b")  # type: ignore[attr-defined]
                    _insist_on_no_bomb(entry.file_size * (MAX_EXPANSION // 2 if is_gzip else 1), packed)
                    yield from iter(partial(member.read, _CHUNK), b"")
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
            raise Unreadable(
                said("The zip is damaged, locked, or packed in an unusual way. Unpack it first.")
            ) from None


def _the_log_among(names: list[str]) -> str:
    files = [name for name in names if not name.endswith("/") and not name.rpartition("/")[2].startswith(".")]
    logs = [name for name in files if name.lower().endswith(_ENDINGS)] or files
    if len(logs) != 1:
        raise Unreadable(
            said("This is not a proof or an export: it is a zip, but not of one such file. Unpack it first.")
        )
    return logs[0]


def _insist_on_no_bomb(unpacked: int, packed: int) -> None:
    if unpacked > _FREE_EXPANSION + MAX_EXPANSION * packed:
        raise Unreadable(
            said("The file unpacks to over {most} times its size, which no real log does.", most=MAX_EXPANSION)
        )


def _gunzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    member = zlib.decompressobj(wbits=31)
    packed = unpacked = 0
    for chunk in chunks:
        while chunk:
            if member.eof:
                member = zlib.decompressobj(wbits=31)
            try:
                plain = member.decompress(chunk, _CHUNK)
            except zlib.error:
                raise Unreadable(said("The file's gzip compression is damaged. Download it again.")) from None
            rest = member.unused_data if member.eof else member.unconsumed_tail
            packed += len(chunk) - len(rest)
            unpacked += len(plain)
            _insist_on_no_bomb(unpacked, packed)
            yield plain
            chunk = rest
    if not member.eof:
        raise Unreadable(said("The file is cut off in the middle of its gzip compression. Download it again."))


def _from_utf16(chunks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, "utf-16"):
            yield text.encode()
    except UnicodeError:
        raise Unreadable(
            said("The file begins as UTF-16 text, but is damaged or cut off. Download it again.")
        ) from None


def _split(chunks: Iterator[bytes]) -> Iterator[list[bytes]]:
    unfinished = bytearray()
    allowance = _FREE_BLANK_LINES
    for chunk in chain(chunks, [b"\n"]):
        pieces = chunk.split(b"\n")
        unfinished += pieces[0]
        if len(unfinished) > MAX_LINE:
            raise Unreadable(
                said("The file has a line of more than {most} MB, which no real log does.", most=MAX_LINE // 2**20)
            )
        if len(pieces) == 1:
            continue
        pieces[0], unfinished = bytes(unfinished), bytearray(pieces[-1])
        pieces.pop()
        lines = list(filter(None, map(bytes.strip, pieces)))
        allowance += _BLANK_LINES_EACH * len(lines) - (len(pieces) - len(lines))
        if allowance < 0:
            raise Unreadable(said("The file is nearly all blank lines, which no real log is."))
        if lines:
            yield lines


class Joined:
    """A file that is never written: lines without their endings, offered as a stream."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = iter(lines)
        self._rest = b""

    def read(self, size: int, /) -> bytes:
        pieces, length = [self._rest], len(self._rest)
        while length < size and (line := next(self._lines, None)) is not None:
            pieces += (line, b"\n")
            length += len(line) + 1
        joined = b"".join(pieces)
        self._rest = joined[size:]
        return joined[:size]
