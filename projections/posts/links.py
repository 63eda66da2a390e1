"""Finds the web addresses in users' text, so that escaping doesn't break them."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

_START = re.compile(r"(?<![\w@/.])(?:https?://[\w-]+[.:]|www\.)\w", re.IGNORECASE)
_BODY = re.compile('[^\\s\x00-\x1f\x7f<>"`«»“”\u200b-\u200f\u202a-\u202e\u2060-\u2069]*')
_OPENERS = {")": "(", "]": "["}
_PUNCTUATION = ".,;:!?*'\u2019…(["
_UNSAFE = re.compile(r"[\[\]\\|]|@(?=everyone|here)", re.IGNORECASE)


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each address starts and ends. The sentence keeps its full stop, and a bracket that it had opened."""
    end = 0
    while found := _START.search(text, end):
        body = _BODY.match(text, found.start())
        assert body
        end = found.start() + len(_balanced(body[0]).rstrip(_PUNCTUATION))
        yield found.start(), end


def _balanced(address: str) -> str:
    depth = dict.fromkeys(_OPENERS.values(), 0)
    for index, character in enumerate(address):
        if character in depth:
            depth[character] += 1
        elif opener := _OPENERS.get(character):
            if not depth[opener]:
                return address[:index]
            depth[opener] -= 1
    return address


def written(text: str, words: Callable[[str], str], link: Callable[[str], str] = str) -> str:
    """Passes each address to `link`, and the rest to `words`.

    In an address, what could be markup or call everyone is percent-encoded, which leads to the same page.
    """
    parts, position = [], 0
    for start, end in spans(text):
        parts += [words(text[position:start]), link(_UNSAFE.sub(lambda found: quote(found[0]), text[start:end]))]
        position = end
    return "".join([*parts, words(text[position:])])
