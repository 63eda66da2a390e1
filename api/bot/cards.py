"""A message before it is Discord's: its text, and its buttons or menus."""

import hashlib
import json
from typing import NamedTuple

from projections.posts.media import MEDIA, Line, Style, length
from tracker.language.catalogue import catalogue
from tracker.language.phrases import Value

MOST_CHOICES = 25
"""Of buttons on a message, and of options in a menu."""
_MARKDOWN = MEDIA["markdown"]


class Button(NamedTuple):
    id: str
    label: str
    strong: bool = False


class Menu(NamedTuple):
    id: str
    prompt: str
    options: dict[str, str]
    """Labels, by value."""
    chosen: tuple[str, ...] = ()
    several: bool = False


class Card(NamedTuple):
    text: str
    """Markdown, in which users' text is escaped already."""
    buttons: tuple[Button, ...] = ()
    menus: tuple[Menu, ...] = ()


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def clipped(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * (most - 1)].decode("utf-16-le", errors="ignore") + "…"


class Words:
    """Puts phrases into one language."""

    def __init__(self, language: str) -> None:
        self.language, self.plain = language, catalogue(language).words

    def line(self, value: Value, style: Style = "plain", note: Value = "") -> Line:
        return Line(style, self.plain(value), self.plain(note))

    def text(self, *lines: Line) -> str:
        """One message, with all of its text escaped. What does not fit is left out."""
        first, *rest = _MARKDOWN.split(lines, [], _MARKDOWN.limit - 100)
        return first.rstrip() + ("\n…" if rest else "")

    def card(self, value: Value) -> Card:
        return Card(self.text(self.line(value)))
