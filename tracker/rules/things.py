"""The names of things that are carried, and how they are written where only ASCII may stand."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from tracker.language.phrases import say
from tracker.rules.refusal import Malformed
from tracker.rules.values import Typed

_NOT_ASCII = re.compile("[^\x00-\x7f]")
_ESCAPE = re.compile(r"\\u\{((?:10|[0-9a-f])?[0-9a-f]{1,4})\}")


@dataclass(frozen=True)
class ThingName(Typed):
    """The server composes its accents before the rules see it, since they use no Unicode tables."""

    def check(self, value: str) -> None:
        super().check(value)
        if escape := _ESCAPE.search(value):
            raise Malformed(say("Must not hold {text}.", text=escape[0]))


Thing = Annotated[str, ThingName(100)]


class ByThing:
    """Marks an object whose keys are, from version 2 on, any `Thing`. The log's keys are ASCII, so it escapes them."""


def escaped(by_thing: dict[str, Any]) -> dict[str, Any]:
    """`Œuf` is written `\\u{152}uf`."""
    if "".join(by_thing).isascii():
        return dict(by_thing)
    return {_NOT_ASCII.sub(lambda one: f"\\u{{{ord(one[0]):x}}}", name): value for name, value in by_thing.items()}


def unescaped(by_key: dict[str, Any]) -> dict[str, Any]:
    if "\\" not in "".join(by_key):
        return dict(by_key)
    return {_ESCAPE.sub(lambda one: chr(int(one[1], 16)), key): value for key, value in by_key.items()}


def folded(name: str) -> bytes:
    """The same for two names of one thing. Only ASCII is folded: Python's Unicode tables differ between versions."""
    return b" ".join(name.encode().replace(b"_", b" ").lower().split())
