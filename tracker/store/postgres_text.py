"""Keeps any text in a PostgreSQL database whose encoding is not UTF-8, by escaping the characters that it lacks."""

import codecs
import re
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from psycopg.pq import Format

_MARK = "\x1a"
_ESCAPED = re.compile(f"{_MARK}([0-9a-f]{{6}})")
_TAKE_ALL = ("UTF8", "SQL_ASCII")


def adapters_for(connection: psycopg.Connection[Any]) -> AdaptersMap | None:
    """None if the database takes every character. It changes the connection's encoding, so close that afterwards."""
    if connection.info.parameter_status("server_encoding") in _TAKE_ALL:
        return None
    codec = "ascii"
    with suppress(psycopg.NotSupportedError):  # Python lacks a few of PostgreSQL's encodings.
        connection.execute("SELECT set_config('client_encoding', current_setting('server_encoding'), false)")
        codec = connection.info.encoding

    class TextDumper(Dumper):
        def dump(self, obj: str) -> bytes:
            narrow = obj.replace(_MARK, _escaped(_MARK)).encode(codec, "reckon-escape")
            return narrow.decode(codec).encode()

    class BinaryDumper(TextDumper):
        format, oid = Format.BINARY, psycopg.adapters.types["text"].oid

    adapters = AdaptersMap(psycopg.adapters)
    adapters.register_dumper(str, BinaryDumper)
    adapters.register_dumper(str, TextDumper)  # The last one is what a plain %s uses.
    adapters.register_loader("text", _TextLoader)
    adapters.register_loader("text", _BinaryLoader)
    return adapters


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), bytes(data).decode())


class _BinaryLoader(_TextLoader):
    format = Format.BINARY


def _escaped(text: str) -> str:
    return "".join(f"{_MARK}{ord(character):06x}" for character in text)


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _escaped(error.object[error.start : error.end]), error.end


codecs.register_error("reckon-escape", _escape)
